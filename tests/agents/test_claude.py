"""The events that only Claude Code has: subagents, changed settings and a session's end."""

import json

import pytest
from agents.protocols import QUIET, TEST, Agent
from harness import FIXED_PARSER, WEAKENED_TESTS

SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
TREE = ".claude/worktrees/job"


def event(repo, name, cwd=".", **fields):
    payload = {"hook_event_name": name, "session_id": "one", "cwd": str(repo.path / cwd), **fields}
    env = {"CLAUDE_PROJECT_DIR": str(repo.path)}
    return repo.run("hook", "claude", input=json.dumps(payload), env=env)


def test_a_subagent_answers_for_its_own_worktree_under_the_same_task(repo):
    repo.run("start", "--intent", "Fix the sign", "--allow", "src/")
    parent = Agent(repo)
    parent.start()
    repo.git("worktree", "add", "-q", "-b", "job", TREE)
    assert "Fix the sign" in event(repo, "SubagentStart", TREE, agent_id="a").stdout
    repo.write({f"{TREE}/src/date.py": FIXED_PARSER})
    assert event(repo, "SubagentStop", TREE, agent_id="a").stdout == ""
    repo.write({f"{TREE}/{TEST}": WEAKENED_TESTS})
    sent = json.loads(event(repo, "SubagentStop", TREE, agent_id="a").stdout)
    assert sent["decision"] == "block" and "scope.outside" in sent["reason"]
    assert parent.stop() == QUIET
    assert TREE in event(repo, "SessionEnd").stderr


def test_a_subagent_is_not_sent_back_with_its_parents_findings(repo):
    parent = Agent(repo)
    parent.start()
    repo.write({TEST: WEAKENED_TESTS})
    event(repo, "SubagentStart", agent_id="a")
    assert event(repo, "SubagentStop", agent_id="a").stdout == ""
    assert parent.stop().action == "refuse"


def test_what_is_left_open_is_repeated_at_the_end(repo):
    agent = Agent(repo)
    repo.write({TEST: WEAKENED_TESTS})
    agent.stop()
    agent.stop(again=True)
    done = event(repo, "SessionEnd")
    assert done.returncode == 1 and TEST in done.stderr
    repo.git("checkout", TEST)
    agent.stop()
    done = event(repo, "SessionEnd")
    assert (done.returncode, done.stderr) == (0, "")


def merged(text, **more):
    return json.dumps(json.loads(text) | more)


@pytest.mark.parametrize("on_record", [True, False])
def test_settings_that_drop_the_hooks_are_not_taken_in(repo, on_record):
    repo.run("init", "--agent", "claude")
    shared, local = ((repo.path / file).read_text() for file in (SHARED, LOCAL))
    refused = [
        {SHARED: "{}"},
        {LOCAL: merged(local, disableAllHooks=True)},
        {SHARED: merged(shared, disableAllHooks=True)},
    ]
    if on_record:
        event(repo, "SessionStart", source="startup")
        refused += [
            {SHARED: None},
            {SHARED: "// a comment\n" + shared},
            {SHARED: shared.replace("hook claude", "hook claude >/dev/null")},
            {SHARED: shared.replace("Write|", "")},
            {LOCAL: merged(local, env={"PATH": "/elsewhere"})},
        ]
    for files in refused:
        repo.write({SHARED: shared, LOCAL: local} | files)
        event(repo, "SessionStart", source="compact")
        assert event(repo, "ConfigChange").returncode == 2, files
    allowed = merged(local, permissions={"allow": ["Bash(ls)"]}, env={"DEBUG": "1"})
    repo.write({SHARED: shared, LOCAL: allowed})
    assert event(repo, "ConfigChange").returncode == 0
