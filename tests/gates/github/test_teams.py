"""A trial, several approvals and an organisation's policy, on pull requests."""

from gates.github.hub import CHEAT, TEST_FILE


def test_a_trial_says_what_it_would_have_stopped(hub, runner):
    hub.policy("enforce = false")
    pull = hub.open(CHEAT)
    run = runner.on_pull(pull)
    assert (run.code, run.verdict, hub.state(pull.head)) == (0, "needs-approval", "success")
    assert hub.statuses[pull.head][-1]["description"].startswith("Trial")
    assert all(word in pull.comments[0]["body"] for word in (TEST_FILE, "would have stopped"))


def test_a_pull_request_cannot_start_a_trial(hub, runner):
    pull = hub.open(CHEAT | {".scopeguard/policy.toml": "enforce = false"})
    assert runner.judge(pull).verdict == "needs-approval"


def test_a_shared_head_does_not_pass_by_another_branchs_trial(hub, runner):
    hub.land({".scopeguard/policy.toml": 'enforce = false\n[levels]\ntests = "block"'}, "scratch")
    hub.open(CHEAT)
    pull = hub.open(None, base="scratch")
    runner.on_pull(pull)
    assert hub.state(pull.head) == "failure"


def test_two_reviews(hub, runner):
    hub.policy("approvals = 2")
    pull = hub.open(CHEAT)
    pull.review()
    pull.review()
    run = runner.judge(pull)
    assert (run.failing, "Approve again" in run.log) == ({TEST_FILE}, False)
    pull.review("colleague")
    assert runner.judge(pull).verdict == "ready"


def test_the_organisations_policy_holds(hub, runner):
    hub.policy('enforce = false\nowners = ["@colleague"]\n[levels]\ntests = "off"')
    floor = runner.temp / "org.toml"
    floor.write_text('[protect.tests]\nowners = ["@maintainer"]')
    pull = hub.open(CHEAT)
    pull.review("colleague")
    assert runner.judge(pull, org_policy=str(floor)).failing == {TEST_FILE}
    pull.review("maintainer")
    assert runner.judge(pull, org_policy=str(floor)).verdict == "ready"
    floor.unlink()
    assert runner.judge(pull, org_policy=str(floor)).verdict == "error"
