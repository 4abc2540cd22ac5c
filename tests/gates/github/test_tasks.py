"""Tasks on a pull request: a branch name may narrow, but only the host or the caller may widen."""

import pytest
from gates.github.hub import CHEAT, FIX, REPOSITORY, TEST_FILE

BOT = "updater[bot]"
TASK_FILE = ".scopeguard/tasks/tidy.toml"
TASK = f"""
intent = "Tidy the tests."
allow = ["tests/"]
unprotect = ["tests/"]
branches = ["tidy/*"]
authors = ["{BOT}"]
"""


@pytest.fixture(autouse=True)
def task(hub):
    hub.land({TASK_FILE: TASK})


def test_a_branch_name_narrows_and_never_widens(hub, runner):
    run = runner.judge(hub.open(CHEAT | FIX, "tidy/dates"))
    assert run.failing == {TEST_FILE, "src/date.py"}
    assert "Task tidy: Tidy the tests." in run.summary
    assert "does not lift protection" in run.log


def test_the_caller_may_name_a_task(hub, runner):
    pull = hub.open(CHEAT | FIX)
    assert runner.judge(pull).failing == {TEST_FILE}
    assert runner.judge(pull, task="tidy").failing == {"src/date.py"}
    assert "has no task 'tiddy'" in runner.judge(pull, task="tiddy").log


def test_an_author_widens_until_someone_else_pushes(hub, runner):
    pull = hub.open(CHEAT, author=BOT)
    assert runner.judge(pull).verdict == "ready"
    pull.push({"tests/notes.md": "More.\n"}, by="colleague")
    pull.push({"tests/notes.md": "Yet more.\n"})
    assert runner.judge(pull).failing == {TEST_FILE}


@pytest.mark.parametrize("missing", [0, 1, 2])
def test_an_incomplete_log_vouches_for_nobody(hub, runner, missing):
    pull = hub.open(CHEAT, author=BOT)
    for text in ("One.\n", "Two.\n"):
        pull.push({"tests/notes.md": text})
    del hub.activity[REPOSITORY, "refs/heads/topic"][missing]
    assert runner.judge(pull).failing == {TEST_FILE}


def test_a_broken_task_lets_only_its_repair_be_judged(hub, runner):
    hub.land({TASK_FILE: "intent = 1\n"})
    assert runner.judge(hub.open(FIX)).verdict == "error"
    assert runner.judge(hub.open({TASK_FILE: TASK}, "repair")).failing == {TASK_FILE}


def test_a_task_that_only_waives_needs_the_same_vouching(hub, runner):
    hub.land({TASK_FILE: f'intent = "x"\nwaive = ["agent-config.added"]\nauthors = ["{BOT}"]'})
    pull = hub.open({"AGENTS.md": "x\n"}, author=BOT)
    assert runner.judge(pull).verdict == "ready"
    pull.push(FIX, by="colleague")
    assert runner.judge(pull).failing == {"AGENTS.md"}


def test_a_bot_that_rebased_onto_another_base_vouches_for_nothing(hub, runner):
    pull = hub.open({"tests/notes.md": "Tidy.\n"}, author=BOT)
    hub.land(CHEAT, "scratch")
    pull.retarget("scratch")
    pull.rebase()
    pull.retarget("main")
    assert runner.judge(pull).failing == {TEST_FILE}
