"""In a stack, the trunk's policy and owners judge every layer."""

from gates.github.hub import CHEAT, TEST_FILE

OWNERS = ".github/CODEOWNERS"
LENIENT = {".scopeguard/policy.toml": '[levels]\ntests = "off"\n'}


def stack(hub, lower):
    pulls = hub.open(lower, "lower"), hub.open(CHEAT, "upper", base="lower")
    for pull in pulls:
        pull.trunk = "main"
    return pulls


def test_an_unmerged_layer_has_no_say(hub, runner):
    hub.land({OWNERS: "* @maintainer\n"})
    _, upper = stack(hub, LENIENT | {OWNERS: "* @colleague\n"})
    upper.review("colleague")
    assert runner.judge(upper, branches="main").failing == {TEST_FILE}
    upper.reviews.clear()
    upper.review("maintainer")
    assert runner.judge(upper).verdict == "ready"


def test_a_push_to_the_trunk_judges_every_layer(hub, runner):
    pulls = stack(hub, {"notes.md": "x\n"})
    runner.run("push", {"ref": "refs/heads/main", "pusher": {"name": "maintainer"}})
    assert [hub.state(pull.head) for pull in pulls] == ["success", "failure"]


def test_a_chosen_trunk_does_not_stand_in_for_a_guarded_base(hub, runner):
    hub.land(LENIENT, "scratch")
    pull = hub.open(CHEAT)
    pull.trunk = "scratch"
    assert runner.judge(pull).failing == {TEST_FILE}
