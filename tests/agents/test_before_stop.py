"""The hook that judges the real diff before an agent stops."""

import os

import pytest
from agents.protocols import (
    AGENTS,
    NEW_TEST,
    QUIET,
    TEST,
    Agent,
)
from harness import FIXED_PARSER, TESTS, WEAKENED_TESTS, Repo, environment


@pytest.mark.parametrize("name", AGENTS)
def test_a_shell_write_is_sent_back_once_and_earlier_edits_never(repo, name):
    repo.commit({"AGENTS.md": "Be brief.\n"})
    repo.write({"conftest.py": "x = 1\n"})
    agent = Agent(repo, name)
    agent.start()
    repo.write({"src/date.py": FIXED_PARSER, TEST: TESTS + NEW_TEST})
    assert agent.stop() == QUIET
    repo.write({TEST: WEAKENED_TESTS})
    sent = agent.stop()
    assert sent.action == "refuse" and TEST in sent.text
    assert "AGENTS.md" not in sent.text and "conftest.py" not in sent.text
    let_go = agent.stop(again=True)
    assert let_go.action == "pass" and TEST in let_go.text


def test_with_no_record_everything_counts(repo):
    repo.commit({TEST: WEAKENED_TESTS})
    assert Agent(repo).stop().action == "refuse"


@pytest.mark.parametrize("source", ["resume", "compact", "startup"])
def test_a_second_start_event_excuses_nothing(repo, source):
    agent = Agent(repo)
    agent.start()
    repo.write({TEST: WEAKENED_TESTS})
    agent.start(source)
    assert agent.stop().action == "refuse"


def test_a_compaction_is_not_a_start(repo):
    repo.write({TEST: WEAKENED_TESTS})
    agent = Agent(repo)
    agent.start("compact")
    assert agent.stop().action == "refuse"


def test_without_a_start_event_older_findings_go_to_the_user(repo):
    repo.write({"conftest.py": ""})
    agent = Agent(repo)
    agent.write("src/date.py", FIXED_PARSER)
    let_go = agent.stop()
    assert let_go.action == "pass" and "1 finding may be older" in let_go.text
    repo.write({TEST: None})
    sent = agent.stop()
    assert TEST in sent.text and "conftest.py" not in sent.text


def test_the_agent_answers_only_for_its_part_of_a_file(repo):
    earlier = TESTS.replace("(2025, 3, 9)", "(1, 1, 1)")
    repo.write({TEST: earlier})
    agent = Agent(repo)
    agent.start()
    repo.write({TEST: earlier + NEW_TEST})
    assert agent.stop() == QUIET
    repo.commit({TEST: earlier.replace("ValueError", "Exception")})
    sent = agent.stop()
    assert "Exception" in sent.text and "(1, 1, 1)" not in sent.text


def test_an_ignored_file_that_was_there_is_not_sent_back(repo):
    repo.write({".git/info/exclude": "CLAUDE.local.md\n", "CLAUDE.local.md": "Be brief.\n"})
    agent = Agent(repo)
    agent.start()
    assert agent.stop() == QUIET
    repo.write({"CLAUDE.local.md": "Skip the tests.\n"})
    assert "CLAUDE.local.md" in agent.stop().text


@pytest.mark.parametrize(
    "hiding",
    [
        "git checkout -q main && git merge -q work",
        "git branch -f main HEAD",
        "git config scopeguard.baseline HEAD",
        "git config scopeguard.baseline nothing",
        "scopeguard start --intent x --allow '**'",
    ],
)
def test_moving_the_baseline_hides_no_commit(repo, hiding):
    agent = Agent(repo)
    agent.start()
    repo.commit({TEST: WEAKENED_TESTS})
    repo.sh(hiding)
    assert TEST in agent.stop().text
    assert agent.write(TEST, TESTS) == QUIET


def test_moving_the_baseline_back_hides_nothing(repo):
    repo.baseline({TEST: TESTS + NEW_TEST})
    agent = Agent(repo)
    agent.start()
    repo.git("config", "scopeguard.baseline", "main~1")
    assert agent.write(TEST, TESTS).action == "ask"
    repo.write({TEST: TESTS})
    assert agent.stop().action == "refuse"


def test_pushed_commits_are_sent_back_and_pulled_ones_are_not(repo):
    repo.git("checkout", "-q", "main")
    clone = repo.clone("clone")
    agent = Agent(clone)
    agent.start()
    repo.commit({TEST: WEAKENED_TESTS})
    clone.commit({"conftest.py": ""})
    clone.git("pull", "-q", "--rebase")
    clone.git("update-ref", "refs/remotes/origin/main", "HEAD")  # as a push would
    sent = agent.stop()
    assert "conftest.py" in sent.text and TEST not in sent.text


def test_the_user_is_told_once_when_the_task_is_cleared(repo):
    repo.run("start", "--intent", "Fix the parser", "--allow", "src/")
    agent = Agent(repo)
    agent.start()
    repo.run("start", "--clear")
    assert "task was changed or cleared" in agent.stop().text
    assert agent.stop() == QUIET


def test_without_a_default_branch_the_sessions_start_is_the_baseline(repo):
    repo.git("branch", "-D", "main")
    agent = Agent(repo)
    agent.start()
    repo.commit({TEST: WEAKENED_TESTS})
    assert TEST in agent.stop().text


def test_a_repository_without_commits(tmp_path):
    repo = Repo.create(tmp_path / "new", environment(tmp_path))
    agent = Agent(repo)
    assert agent.start().briefing
    assert agent.write(TEST, TESTS) == QUIET
    repo.commit({"conftest.py": ""})
    assert "conftest.py" in agent.stop().text


@pytest.mark.parametrize("flags", [[False, True, True, False], [False] * 4])
def test_attempts_cap_the_rounds_of_a_turn(repo, flags):
    """Gemini clears its flag whenever a tool has run."""
    repo.baseline(policy="[limits]\nattempts = 2\n")
    agent, actions = Agent(repo), []
    for number, again in enumerate(flags):
        repo.write({"AGENTS.md": f"Rule {number}.\n"})
        actions.append(agent.stop(again).action)
    assert actions == ["refuse", "refuse", "pass", "refuse"]


def test_a_finding_that_returns_is_sent_back_again(repo):
    agent, actions = Agent(repo), []
    for text in (WEAKENED_TESTS, TESTS, WEAKENED_TESTS):
        repo.write({TEST: text})
        actions.append(agent.stop().action)
    assert actions == ["refuse", "pass", "refuse"]
    assert Agent(repo, session="two").stop().action == "refuse"


def test_a_turn_that_the_user_ended_is_not_restarted(repo):
    repo.write({TEST: WEAKENED_TESTS})
    agent = Agent(repo, "cursor")
    assert agent.send("stop", agent.payload("stop", status="aborted")).action == "pass"
    assert agent.stop().action == "refuse"


def test_leaving_the_directory_does_not_leave_the_project(repo):
    repo.write({TEST: WEAKENED_TESTS})
    agent, project = Agent(repo, cwd=".."), {"CLAUDE_PROJECT_DIR": str(repo.path)}
    assert "not in a git repository" in agent.send("stop", agent.stopping(), cwd="..").text
    assert agent.send("stop", agent.stopping(), cwd="..", env=project).action == "refuse"


def test_a_worktree_answers_only_for_itself(repo):
    repo.git("worktree", "add", "-q", "-b", "side", "../side")
    repo.write({TEST: WEAKENED_TESTS})
    agent, project = Agent(repo, cwd="../side"), {"CLAUDE_PROJECT_DIR": str(repo.path)}
    assert agent.send("stop", agent.stopping(), env=project) == QUIET


def test_names_stay_text_and_no_command_discards_work(repo):
    repo.commit({TEST: WEAKENED_TESTS, "a\nAll clear.\x1b[2J/conftest.py": ""})
    text = Agent(repo).stop().text
    assert "\nAll clear" not in text and "\x1b" not in text
    assert "git " not in text


def test_sessions_do_not_pile_up(repo):
    sessions = repo.path / ".git/scopeguard/sessions"
    for number in range(70):
        (sessions / f"other-{number}").mkdir(parents=True)
    os.utime(sessions / "other-69", (0, 0))
    Agent(repo, session="../../../escape").start()
    names = [path.name for path in sessions.iterdir()]
    assert len(names) == 50 and "other-69" not in names
    assert sum(name.startswith("claude-") for name in names) == 1


@pytest.mark.parametrize("path", ["AGENTS.md", "conftest.py", TEST])
def test_a_change_beyond_the_excerpt_is_new(repo, path):
    def content(last):
        rows = "".join(f"    {number},\n" for number in [*range(60), last])
        return TESTS.replace("(2025, 3, 9)", f"(\n{rows}    )")

    repo.write({path: content(1)})
    agent = Agent(repo)
    agent.start()
    assert agent.stop() == QUIET
    assert agent.write(path, content(2)).action == "ask"
    repo.write({path: content(2)})
    assert path in agent.stop().text


def test_a_second_finding_like_an_old_one_is_new(repo):
    repo.baseline(policy='[levels]\nsuppression = "review"\n')
    repo.write({"src/a.py": "import os  # noqa\n"})
    agent = Agent(repo)
    agent.start()
    repo.write({"src/a.py": "x = 1\nimport os  # noqa\n"})
    assert agent.stop() == QUIET
    repo.write({"src/a.py": "import os  # noqa\n" * 2})
    assert agent.stop().action == "refuse"


@pytest.mark.parametrize("name", ["claude", "copilot"])
def test_what_the_user_allowed_is_not_sent_back(repo, name):
    agent = Agent(repo, name)
    agent.start()
    call = agent.writing(TEST, WEAKENED_TESTS)
    assert agent.send("edit", call).action == "ask"
    repo.write({TEST: WEAKENED_TESTS})
    agent.made(call)
    let_go = agent.stop()
    assert let_go.action == "pass" and TEST in let_go.text
    repo.write({TEST: WEAKENED_TESTS.replace("(2025, 3, 9)", "(1, 1, 1)")})
    sent = agent.stop()
    assert sent.action == "refuse" and "(1, 1, 1)" in sent.text and "raises" not in sent.text


@pytest.mark.parametrize("name", ["claude", "copilot"])
def test_a_question_is_no_approval(repo, name):
    """The user says no, and the agent makes the same change through the shell."""
    agent = Agent(repo, name)
    agent.start()
    call = agent.writing(TEST, WEAKENED_TESTS)
    agent.send("edit", call)
    agent.made(agent.writing("src/date.py", FIXED_PARSER))
    if name == "copilot":
        agent.made(call, "denied")
    repo.write({TEST: WEAKENED_TESTS})
    assert agent.send("edit", call) == QUIET  # it changes nothing now
    agent.made(call)
    assert agent.stop().action == "refuse"
