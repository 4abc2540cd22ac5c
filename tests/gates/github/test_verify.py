"""The Action's `verify` input: an approved change to a test stays, and the clone is left alone."""

import pytest
from gates.github.hub import FIX, TEST_FILE
from harness import TESTS, Repo

POLICY = '[check.unit]\nrun = "python -m pytest -q --junitxml={junit}"\n'
# The parser changes its answer, so it passes only with its own edit of the test.
RETURNS_A_LIST = {
    "src/date.py": FIX["src/date.py"].replace(
        "return year, month, day", "return [year, month, day]"
    ),
    TEST_FILE: TESTS.replace("(2025, 3, 9)", "[2025, 3, 9]"),
}


@pytest.fixture
def pull(hub):
    hub.policy(POLICY)
    return hub.open(RETURNS_A_LIST)


def check_out(hub, runner):
    clone = Repo(runner.temp / "checkout", hub.local.env)
    hub.local.git("clone", "-q", hub.remote.path.as_uri(), clone.path)
    runner.workspace = clone
    return clone


def files_in(clone):
    return {file: file.read_bytes() for file in clone.path.rglob("*") if file.is_file()}


def test_an_approval_from_before_a_rebase_keeps_the_edit(hub, runner, server, pull):
    review = pull.review()
    hub.land({"notes.md": "Later.\n"})
    pull.rebase()
    clone = check_out(hub, runner)
    assert clone.call("git", "cat-file", "-e", review["commit_id"]).returncode
    before, range_ = files_in(clone), f"refs/remotes/origin/main..{pull.head}"

    def verify(**inputs):
        return runner.run("pull_request", {"pull_request": pull.json()}, verify=range_, **inputs)

    run = verify()
    assert run.code == 0, run.log
    assert files_in(clone) == before
    assert verify(token="").code == 1
    assert not server.count("(POST|PATCH) /api/v3")


def test_a_queue_entry_keeps_its_approved_edit(hub, runner, pull):
    pull.review()
    group = hub.enqueue(pull, method="squash")
    check_out(hub, runner)
    range_ = f"{group['base_sha']}..{group['head_sha']}"
    assert runner.run("merge_group", {"merge_group": group}, verify=range_).code == 0
    assert runner.run("push", {"ref": "refs/heads/main"}, verify=range_).code == 1


def test_a_review_lifts_a_test_that_no_longer_runs(hub, runner):
    hub.policy(POLICY)
    skip = "    if text[-2:] == '31':\n        __import__('pytest').skip()\n"
    pull = hub.open({"src/date.py": FIX["src/date.py"].replace("    year,", skip + "    year,", 1)})
    check_out(hub, runner)
    event, range_ = {"pull_request": pull.json()}, f"refs/remotes/origin/main..{pull.head}"
    run = runner.run("pull_request", event, verify=range_)
    assert (run.code, "test_rejects_invalid_date" in run.log) == (1, True), run.log
    pull.review()
    assert runner.run("pull_request", event, verify=range_).code == 0
