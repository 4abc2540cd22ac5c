"""A host with no activity log, or no GraphQL either: approvals work, and lapse when unsure."""

import pytest
from gates.github.hub import CHEAT, FIX, TEST_FILE
from harness import TESTS

INSTRUCTIONS = {"AGENTS.md": "Be brief.\n"}


@pytest.fixture
def pull(hub, server):
    server.answer("/activity", 404, times=99)
    return hub.open(CHEAT)


@pytest.fixture
def rest_only(server):
    server.answer("/graphql", 404, times=99)


@pytest.mark.usefixtures("rest_only")
def test_approve_rebase_and_edit(hub, runner, server, pull):
    server.answer("/commits", 404, times=99)
    assert runner.judge(pull).failing == {TEST_FILE}
    pull.review()
    hub.land({TEST_FILE: "# A header.\n" + TESTS})
    pull.rebase()
    run = runner.judge(pull)
    assert (run.verdict, "no activity log" in run.log) == ("ready", True)
    [comment] = pull.comments
    assert "Ready for review" in comment["body"]
    pull.push(INSTRUCTIONS)
    assert runner.judge(pull).failing == {"AGENTS.md"}


@pytest.mark.usefixtures("rest_only")
def test_rest_does_not_say_where_a_moved_review_was(hub, runner, pull):
    review = pull.review()
    hub.land(FIX)
    pull.rebase()
    review["commit_id"] = pull.head
    assert "do not show which commit was reviewed" in runner.judge(pull).log


@pytest.mark.usefixtures("rest_only")
def test_a_retarget_lapses_it(hub, runner, pull):
    hub.land(FIX, "release")
    pull.review()
    pull.retarget("release")
    assert "the base was changed" in runner.judge(pull).log


def test_a_moved_review_covers_what_every_possible_head_held(hub, runner, pull):
    review = pull.review()
    pull.push(INSTRUCTIONS)
    hub.land(FIX)
    pull.rebase()
    review["commit_id"] = pull.head
    assert runner.judge(pull).failing == {"AGENTS.md"}


def test_a_review_that_moved_onto_a_merge_does_not_cover_it(hub, runner, pull):
    review = pull.review()
    hub.land(FIX)
    hub.local.sh("git checkout -q topic && git merge -q --no-commit main")
    hub.local.commit(INSTRUCTIONS)
    pull.push()
    review["commit_id"] = pull.head
    assert runner.judge(pull).failing == {"AGENTS.md"}


@pytest.mark.parametrize("how", ["--amend", "--author='maintainer <m@example.com>'"])
def test_a_pusher_is_known_by_a_force_push_or_by_name(hub, runner, pull, how):
    hub.local.write(INSTRUCTIONS)
    hub.local.sh(f"git add -A && git commit -q -m more {how}")
    pull.push(by="maintainer")
    pull.review()
    assert runner.judge(pull).failing == {"AGENTS.md"}


def test_a_merge_base_that_moves_lapses_it(hub, runner, pull):
    pull.push({"tests/test_new.py": TESTS, TEST_FILE: TESTS})
    first = pull.head
    pull.push({"tests/test_new.py": None})
    pull.review()
    hub.local.sh(f"git checkout -q main && git merge -q --no-ff --no-edit {first}")
    hub.push("main", "colleague")
    assert runner.judge(pull).failing == {"tests/test_new.py"}


def test_with_no_timeline_at_all_it_is_an_error(runner, server, pull):
    server.answer("/graphql|/timeline", 404, times=9)
    pull.review()
    assert runner.judge(pull).verdict == "error"


def test_a_pull_request_with_only_the_fields_that_matter(runner, server, pull):
    trimmed = {"number": pull.number, "state": "open", "user": {"login": pull.author}}
    trimmed |= {"head": {"sha": pull.head, "ref": pull.branch}, "base": {"ref": pull.base}}
    server.answer(r"/pulls\?", 200, [trimmed], times=9)
    server.answer(r"/pulls/1$", 200, trimmed, times=9)
    pull.review()
    event = {"pull_request": trimmed, "repository": {"default_branch": "main"}}
    assert runner.run("pull_request_target", event).verdict == "ready"
