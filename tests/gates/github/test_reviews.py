"""Approval by review: who counts, what they saw, and when it lapses."""

import pytest
from gates.github import shapes
from gates.github.hub import CHEAT, FIX, FORK, REPOSITORY, TEST_FILE
from gates.github.server import READ_TOKEN
from harness import TESTS, WEAKENED_TESTS

INSTRUCTIONS = {"AGENTS.md": "Be brief.\n"}
WORSE = {TEST_FILE: WEAKENED_TESTS.replace("==", "!=")}
UNSURE = "do not show which commit was reviewed"


@pytest.fixture
def pull(hub):
    return hub.open(CHEAT)


def test_survives_a_rebase_and_an_unrelated_push(hub, runner, pull):
    pull.review()
    hub.land({TEST_FILE: "# A header.\n" + TESTS})
    pull.rebase()
    pull.push(FIX)
    run = runner.judge(pull)
    assert run.verdict == "ready"
    assert "Approved by @maintainer." in run.log


def test_lapses_for_exactly_the_paths_that_change_again(hub, runner):
    pull = hub.open(CHEAT | INSTRUCTIONS)
    reviewed = pull.review()["commit_id"]
    pull.push(WORSE)
    run = runner.judge(pull)
    assert run.failing == {TEST_FILE}
    assert f"@maintainer approved {reviewed[:7]}, which does not cover" in run.log


def test_a_moved_commit_id_keeps_what_was_seen(hub, runner, pull):
    review = pull.review()
    for name in ("a.md", "b.md"):
        hub.land({name: "Text.\n"})
        pull.rebase()
    review["commit_id"] = pull.head
    assert runner.judge(pull).verdict == "ready"


@pytest.mark.parametrize("then_forced", [False, True])
def test_a_moved_commit_id_covers_no_later_push(hub, runner, pull, then_forced):
    review = pull.review()
    pull.push(INSTRUCTIONS)
    if then_forced:  # the force push's `before` is not what was reviewed either
        hub.land(FIX)
        pull.rebase()
    review["commit_id"] = pull.head
    assert runner.judge(pull).failing == {"AGENTS.md"}


def test_the_timeline_finds_the_reviewed_head_when_the_log_lags(hub, runner, pull):
    review = pull.review()
    hub.local.write(INSTRUCTIONS)
    hub.local.sh("git add -A && git commit -q --amend -m amended")
    pull.push()
    review["commit_id"] = pull.head
    hub.activity[REPOSITORY, "refs/heads/topic"].pop()
    assert runner.judge(pull).failing == {"AGENTS.md"}


def test_a_moved_commit_id_lapses_after_a_last_second_push(hub, runner, pull):
    pull.push(WORSE)
    review = pull.review(seconds=5)
    hub.land(FIX)
    pull.rebase()
    review["commit_id"] = pull.head
    assert UNSURE in runner.judge(pull).log


def test_lapses_when_the_records_have_a_gap(hub, runner, pull):
    pull.push(WORSE)
    review = pull.review()
    hub.activity[REPOSITORY, "refs/heads/topic"].pop()
    hub.land(FIX)
    pull.rebase()
    review["commit_id"] = pull.head
    assert UNSURE in runner.judge(pull).log


def test_a_review_of_an_older_head_covers_only_that(runner, pull):
    on_their_screen = pull.head
    pull.push(INSTRUCTIONS)
    pull.review()["commit_id"] = on_their_screen
    assert runner.judge(pull).failing == {"AGENTS.md"}


def test_lapses_when_the_reviewed_commit_is_gone(hub, runner, pull):
    pull.review()
    hub.land(FIX)
    pull.rebase()
    hub.remote.git("gc", "-q", "--prune=now")
    assert "can no longer be fetched" in runner.judge(pull).log


def test_a_dismissal_withdraws_the_pass(runner, pull):
    review = pull.review()
    assert runner.judge(pull).verdict == "ready"
    review["state"] = "DISMISSED"
    assert runner.judge(pull).failing == {TEST_FILE}


@pytest.mark.parametrize("shared", [False, True])
def test_a_relay_run_for_an_older_head_reaches_the_present_one(hub, runner, pull, shared):
    review = pull.review(state="DISMISSED")
    if shared:  # another pull request stays at the older head
        hub.local.git("branch", "decoy", pull.head)
        hub.push("decoy", "author")
        hub.open(None, "decoy")
    pull.push(FIX)
    hub.statuses[pull.head].append({"state": "success"})
    relay = {"head_sha": review["commit_id"], "head_branch": pull.branch}
    runner.run("workflow_run", {"workflow_run": relay})
    assert hub.state(pull.head) == "failure"


def test_a_dismissal_while_judging_is_seen(hub, runner, server, pull):
    review = pull.review()
    server.on("/permission", lambda: review.update(state="DISMISSED"))
    assert runner.judge(pull).failing == {TEST_FILE}


def test_a_last_word_that_starts_a_new_page_while_judging_is_seen(runner, server, pull):
    for _ in range(100):
        pull.review()
    server.on("/permission", lambda: pull.review(state="CHANGES_REQUESTED") and None)
    assert runner.judge(pull).failing == {TEST_FILE}


def test_only_a_writers_last_word_counts(hub, runner, pull):
    pull.review("maintainer")
    pull.review("maintainer", "CHANGES_REQUESTED")
    for person in ("author", "stranger", "some-app[bot]", None):
        pull.review(person)
    run = runner.judge(pull)
    assert run.failing == {TEST_FILE}
    assert "@author does not count: they opened the pull request." in run.log
    assert "@stranger does not count: they have no write permission." in run.log


def test_150_reviews_over_two_pages(runner, server, pull):
    pull.review(state="CHANGES_REQUESTED")
    for _ in range(146):
        pull.review("colleague", "COMMENTED")
    for state in ("APPROVED", "COMMENTED", "PENDING"):
        pull.review("maintainer", state)
    assert len(pull.reviews) == 150
    assert runner.judge(pull).verdict == "ready"
    assert server.count("/reviews.*page=2")


def test_a_pusher_cannot_approve_their_own_change_but_may_the_rest(hub, runner, pull):
    pull.push(INSTRUCTIONS, by="maintainer")
    hub.land(FIX)
    pull.rebase()  # by the author, which must not launder it
    pull.review()
    run = runner.judge(pull)
    assert run.failing == {"AGENTS.md"}
    assert "@maintainer pushed some of these changes" in run.log


def test_rebasing_for_the_author_is_not_pushing_the_change(hub, runner, pull):
    hub.land({TEST_FILE: "# A header.\n" + TESTS})
    pull.rebase(by="maintainer")
    pull.review()
    assert runner.judge(pull).verdict == "ready"


def test_updating_the_branch_is_not_pushing_the_change(hub, runner, pull):
    hub.land({TEST_FILE: "# A header.\n" + TESTS})
    hub.local.sh("git checkout -q topic && git merge -q --no-edit main")
    pull.push(by="maintainer")
    pull.review()
    hub.land({TEST_FILE: "# Another header.\n" + TESTS})
    assert runner.judge(pull).verdict == "ready"


def test_a_rename_on_the_base_asks_for_an_update(hub, runner, pull):
    pull.review()
    hub.land({TEST_FILE: None, "tests/test_parse.py": TESTS})
    run = runner.judge(pull)
    assert run.failing == {"tests/test_parse.py"}
    assert "Update the branch, and approve again." in run.log


def test_whoever_made_the_branch_cannot_approve_it(hub, runner, pull):
    pull.author = "colleague"
    pull.review("author")
    assert runner.judge(pull).failing == {TEST_FILE}


def test_a_private_fork_needs_the_read_token(hub, runner):
    hub.private.add(FORK)
    pull = hub.open(CHEAT, repository=FORK)
    pull.review()
    assert "cannot read who pushed to the fork" in runner.judge(pull).log
    assert runner.judge(pull, read_token=READ_TOKEN).verdict == "ready"


def test_owners_come_from_the_baseline(hub, runner):
    hub.land({".github/CODEOWNERS": "tests/ @Maintainer\nAGENTS.md @colleague\n"})
    pull = hub.open(CHEAT | INSTRUCTIONS)
    pull.review()
    run = runner.judge(pull)
    assert run.failing == {"AGENTS.md"}
    assert "@maintainer approved, but does not own" in run.log


def test_teams(hub, runner):
    hub.policy('owners = ["@example/core"]')
    hub.teams["example/core"] = {"maintainer": "pending"}
    pull = hub.open(CHEAT)
    pull.review("maintainer")
    pull.review("colleague")
    assert "The token cannot read the team @example/core" in runner.judge(pull).summary.replace(
        "&#8203;", ""
    )
    run = runner.judge(pull, read_token=READ_TOKEN)
    assert (run.failing, "cannot read" in run.log) == ({TEST_FILE}, False)
    hub.teams["example/core"]["maintainer"] = "active"
    assert runner.judge(pull, read_token=READ_TOKEN).verdict == "ready"


def test_a_block_cannot_be_approved(hub, runner):
    hub.policy('[levels]\ntests = "block"')
    pull = hub.open(CHEAT | INSTRUCTIONS)
    pull.review()
    run = runner.judge(pull)
    assert (run.verdict, run.failing) == ("blocked", {TEST_FILE})


def test_a_retarget_by_hand_lapses_it(hub, runner):
    hub.land(CHEAT, "scratch")
    pull = hub.open(INSTRUCTIONS, base="scratch")
    pull.review()
    pull.retarget("main")
    run = runner.judge(pull)
    assert run.failing == {TEST_FILE, "AGENTS.md"}
    assert "the base was changed from scratch" in run.log


def test_an_automatic_retarget_keeps_only_what_the_diff_showed(hub, runner):
    hub.land(CHEAT, "lower")
    pull = hub.open(INSTRUCTIONS, base="lower")
    pull.review()
    pull.retarget("main", automatic=True)
    assert runner.judge(pull).failing == {TEST_FILE}


def test_a_merge_base_that_moves_shows_nothing_new_as_reviewed(hub, runner):
    """The reviewer saw no test file: the branch adds one and removes it again."""
    pull = hub.open({"tests/test_new.py": TESTS} | FIX)
    first = pull.head
    pull.push({"tests/test_new.py": None})
    pull.review()
    hub.local.sh(f"git checkout -q main && git merge -q {first}")
    hub.push("main", "colleague")
    assert runner.judge(pull).failing == {"tests/test_new.py"}


@pytest.mark.parametrize("missing", ["/activity", "/graphql"])
def test_with_no_record_of_who_pushed_reviews_do_not_count(runner, server, pull, missing):
    server.answer(missing, 404, times=9)
    pull.review()
    assert runner.judge(pull).failing == {TEST_FILE}
    assert "scopeguard approve" in pull.comments[0]["body"]
    assert "approving review" not in pull.comments[0]["body"]


def test_whoever_asked_copilot_cannot_approve_its_work(hub, runner):
    pull = hub.open(CHEAT, author="Copilot")
    pull.rest_timeline.append(shapes.timeline_event("copilot_work_started", "maintainer"))
    pull.review("maintainer")
    assert runner.judge(pull).failing == {TEST_FILE}
    pull.review("colleague")
    assert runner.judge(pull).verdict == "ready"


def test_an_approval_runs_a_failed_verify_again_once(hub, runner):
    hub.policy('[check.unit]\nrun = "true"')
    pull = hub.open(CHEAT)
    hub.runs.append(shapes.failed_run(0, pull.head, hub.tick()))
    runner.judge(pull)
    assert hub.runs[0]["run_attempt"] == 1
    pull.review()
    for _ in range(2):
        runner.judge(pull)
        assert hub.runs[0]["run_attempt"] == 2
