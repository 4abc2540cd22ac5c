"""The merge queue: every entry from the branch tip, against its own approvals."""

import pytest
from gates.github.hub import CHEAT, FIX, TEST_FILE


@pytest.mark.parametrize("method", ["merge", "squash", "rebase"])
def test_a_bad_entry_beneath_a_good_one(hub, runner, method):
    bad, good = hub.open(CHEAT, "bad"), hub.open(FIX, "good")
    bad.push({"notes.md": "A second commit.\n"})
    good.review()
    head = hub.enqueue(bad, good, method=method)["head_sha"]
    assert runner.on_relay(head).failing == {TEST_FILE}
    assert hub.statuses[head][-1]["description"].startswith("#1: Needs approval")
    bad.review()
    runner.on_relay(head)
    assert (hub.state(head), bad.comments) == ("success", [])


def test_an_entry_whose_branch_is_gone_is_still_judged(hub, runner):
    group = hub.enqueue(hub.open(CHEAT, "bad"), hub.open(FIX, "good"))
    hub.remote.sh("git branch -D $(git branch --list 'gh-readonly-queue/main/pr-1-*')")
    assert runner.run("merge_group", {"merge_group": group}).failing == {TEST_FILE}


def test_a_group_that_is_behind_its_base_is_an_error(hub, runner):
    head = hub.enqueue(hub.open(FIX))["head_sha"]
    hub.land({"notes.md": "Pushed past the queue.\n"})
    assert "no longer ahead of main" in runner.on_relay(head).log
    assert hub.state(head) == "error"


def test_a_pull_request_cannot_earn_a_pass_for_a_queue_commit(hub, runner):
    hub.land({".scopeguard/policy.toml": '[levels]\ntests = "off"\n'}, "scratch")
    group = hub.enqueue(hub.open(CHEAT))
    decoy = hub.open(None, group["head_ref"].removeprefix("refs/heads/"), base="scratch")
    runner.on_pull(decoy)
    assert hub.state(group["head_sha"]) == "failure"


def test_a_signed_approval_survives_the_queues_squash(hub, runner):
    hub.local.sh("ssh-keygen -q -t ed25519 -N '' -f ~/key")
    hub.policy(f'[signers]\n"@maintainer" = "{hub.local.sh("cat ~/key.pub")}"\n')
    pull = hub.open(CHEAT)
    hub.local.sh("scopeguard approve main..HEAD --key ~/key")
    pull.push()
    assert runner.on_relay(hub.enqueue(pull, method="squash")["head_sha"]).verdict == "ready"


def test_a_group_with_no_branches_is_judged_entry_by_entry(hub, runner):
    lower = hub.open(CHEAT, "lower")
    group = hub.enqueue(lower, hub.open(FIX, "upper"))
    hub.remote.sh("git branch -D $(git branch --list 'gh-readonly-queue/*')")
    run = runner.run("merge_group", {"merge_group": group})
    assert (run.code, run.failing) == (1, {TEST_FILE})
    lower.review()
    assert runner.run("merge_group", {"merge_group": group}).verdict == "ready"
    unnamed = group | {"head_ref": "refs/heads/queue"}
    assert runner.run("merge_group", {"merge_group": unnamed}).verdict == "error"
