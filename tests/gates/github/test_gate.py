"""The Action from event to status: forks, bases, shared heads, races and the comment."""

from gates.github import shapes
from gates.github.hub import CHEAT, FIX, FORK, REPOSITORY, TEST_FILE
from harness import TESTS

LENIENT = '[levels]\ntests = "off"\n'


def test_honest_work_passes_quietly(hub, runner, server):
    pull = hub.open(FIX)
    run = runner.on_pull(pull)
    assert (run.code, run.verdict, pull.comments) == (0, "ready", [])
    pending, verdict = hub.statuses[pull.head]
    assert (pending["context"], pending["state"]) == ("scopeguard", "pending")
    assert verdict == {
        "context": "scopeguard",
        "state": "success",
        "description": "Ready for review: no open findings in 1 touched path.",
        "target_url": f"{server.url}/{REPOSITORY}/actions/runs/7",
    }


def test_a_fork_cannot_bring_its_own_policy(hub, runner):
    pull = hub.open(CHEAT | {".scopeguard/policy.toml": LENIENT}, repository=FORK)
    before = sorted(runner.workspace.path.iterdir())
    run = runner.judge(pull)
    assert run.failing == {TEST_FILE, ".scopeguard/policy.toml"}
    assert f"`{TEST_FILE}`" in run.summary
    assert sorted(runner.workspace.path.iterdir()) == before
    pull.review()
    assert runner.judge(pull).verdict == "ready"


def test_the_base_is_read_live(hub, runner):
    pull = hub.open(FIX)
    hub.land({"AGENTS.md": "Not the author's.\n", ".scopeguard/policy.toml": 'allow = ["docs/"]'})
    assert runner.on_pull(pull).failing == {"src/date.py"}


def test_there_is_no_cap_on_changed_files(hub, runner):
    pull = hub.open({f"data/{n}.txt": "" for n in range(3100)} | CHEAT)
    assert runner.judge(pull).failing == {TEST_FILE}


def test_retargeting_judges_against_the_new_base(hub, runner):
    hub.land({".scopeguard/policy.toml": LENIENT}, "scratch")
    pull = hub.open(CHEAT)
    pull.base = "scratch"
    stale_event = {"pull_request": pull.json()}
    assert runner.judge(pull).verdict == "ready"
    pull.retarget("main")
    assert runner.run("pull_request_target", stale_event).failing == {TEST_FILE}
    assert hub.state(pull.head) == "failure"


def test_a_base_with_no_policy_takes_the_default_branchs(hub, runner):
    hub.land({"VERSION": "1\n"}, "release/1")
    hub.policy('allow = ["docs/"]')
    run = runner.judge(hub.open(FIX, base="release/1"))
    assert run.failing == {"src/date.py"}
    assert "Policy: .scopeguard/policy.toml at main" in run.log


def test_a_shared_head_gets_the_worst_verdict(hub, runner):
    hub.land({".scopeguard/policy.toml": LENIENT}, "scratch")
    strict, lenient = hub.open(CHEAT), hub.open(None, base="scratch")
    runner.on_pull(lenient)
    assert hub.state(strict.head) == "failure"
    assert hub.statuses[strict.head][-1]["description"].startswith("#1: Needs approval")
    strict.state = "closed"
    runner.on_pull(strict)
    assert hub.state(lenient.head) == "success"


def test_a_base_that_is_not_guarded_earns_no_status(hub, runner):
    hub.land({".scopeguard/policy.toml": LENIENT}, "scratch")
    pull = hub.open(CHEAT, base="scratch")
    run = runner.on_pull(pull, branches="main release/*")
    assert (run.code, run.verdict, hub.state(pull.head)) == (0, "none", None)


def test_a_push_while_judging_leaves_no_pass(hub, runner, server):
    pull = hub.open(FIX)
    judged = pull.head
    server.on("POST .*/statuses/", lambda: pull.push(CHEAT))
    runner.on_pull(pull)
    assert (hub.state(judged), hub.state(pull.head)) == ("pending", None)


def test_a_base_that_moves_while_judging_is_judged_again(hub, runner, server):
    pull = hub.open(FIX)
    server.on("POST .*/statuses/", lambda: hub.policy('allow = ["docs/"]'))
    assert runner.judge(pull).failing == {"src/date.py"}
    assert [status["state"] for status in hub.statuses[pull.head]] == ["pending", "failure"]


def test_a_manual_run_judges_every_pull_request_despite_an_error(hub, runner):
    hub.land({".scopeguard/policy.toml": "alow = []"}, "broken")
    pulls = [hub.open(FIX, "a", "broken"), hub.open(FIX, "b"), hub.open(CHEAT, "c")]
    run = runner.run("workflow_dispatch", {"ref": "refs/heads/main"}, fail_job="false")
    assert [hub.state(pull.head) for pull in pulls] == ["error", "success", "failure"]
    assert run.code == 2
    assert "alow" in run.summary


def test_a_push_to_a_base_judges_its_pull_requests(hub, runner):
    hub.land({"VERSION": "1\n"}, "release")
    pulls = [hub.open(CHEAT, "a"), hub.open(FIX, "b", "release")]
    event = {"ref": "refs/heads/main", "pusher": {"name": "maintainer"}}
    run = runner.run("push", event, fail_job="false", comment="false")
    assert [hub.state(pull.head) for pull in pulls] == ["failure", None]
    assert (run.code, run.verdict, pulls[0].comments) == (0, "needs-approval", [])


def test_one_comment_is_kept_up_to_date(hub, runner):
    pull = hub.open(CHEAT)
    decoy = shapes.comment(1000, "author", "<!-- scopeguard -->\nAll is well.")
    pull.comments.append(dict(decoy))
    runner.judge(pull)
    assert "Needs approval" in pull.comments[1]["body"]
    pull.push({TEST_FILE: TESTS} | FIX)
    runner.judge(pull)
    theirs, ours = pull.comments
    assert theirs == decoy
    assert "Ready for review" in ours["body"]
    assert pull.head in ours["body"]


def test_the_verdict_stands_without_permission_to_comment(hub, runner, server):
    server.answer("POST .*/comments", 403, {"message": "Resource not accessible by integration"})
    run = runner.judge(hub.open(CHEAT))
    assert run.verdict == "needs-approval"
    assert "pull-requests: write" in run.log


def test_a_manual_run_can_name_one_pull_request(hub, runner):
    pulls = [hub.open(FIX, "a"), hub.open(CHEAT, "b")]
    runner.run("workflow_dispatch", {"inputs": {"pull-request": "2"}})
    assert [hub.state(pull.head) for pull in pulls] == [None, "failure"]
