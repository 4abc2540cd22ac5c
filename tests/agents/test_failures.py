"""Our own failure neither reads as a pass nor traps the agent."""

import copy
import json
import os
import random

import pytest
from agents.protocols import (
    AGENTS,
    ASSERTION,
    QUIET,
    TEST,
    Agent,
    hear,
    patch,
)
from harness import FIXED_PARSER, WEAKENED_TESTS

from scopeguard.agents.respond import respond


@pytest.mark.parametrize("name", AGENTS)
def test_a_payload_that_cannot_be_read(repo, name):
    agent = Agent(repo, name)
    assert agent.send("edit", "").action == "refuse"
    assert agent.send("edit", "{}").action == "refuse"
    let_go = agent.send("stop", json.dumps(agent.stopping(again=True))[:-1])
    assert let_go.action == "pass" and "could not judge" in let_go.text


@pytest.mark.parametrize("name", ["codex", "gemini"])
def test_unreadable_payloads_do_not_loop_for_ever(repo, name):
    done = repo.run("hook", name)
    assert hear(name, "edit", done.returncode, done.stdout).action == "refuse"
    body = json.loads(done.stdout)
    assert "decision" not in body if name == "codex" else body["continue"] is False


def test_a_broken_installation_holds_gemini_once(repo, tmp_path):
    """Its flag for a repeated stop stays false if it runs a tool in between."""
    (tmp_path / "pygit2.py").write_text("raise ImportError('gone')")
    payload, env = json.dumps(Agent(repo, "gemini").stopping()), {"PYTHONPATH": str(tmp_path)}
    replies = [repo.run("hook", "gemini", input=payload, env=env).stdout for _ in range(3)]
    heard = [hear("gemini", "stop", 0, reply) for reply in replies]
    assert [each.action for each in heard] == ["refuse", "pass", "pass"]
    assert all("gone" in each.text for each in heard)


def test_copilots_installed_hook_holds_an_edit_that_lost_its_tool(repo):
    repo.run("init", "--agent", "copilot")
    hooks = json.loads((repo.path / ".github/hooks/scopeguard.json").read_text())["hooks"]
    payload = json.dumps(Agent(repo, "copilot").payload("edit"))
    heard = {}
    for moment, event in [("start", "sessionStart"), ("edit", "preToolUse"), ("stop", "agentStop")]:
        done = repo.call("sh", "-c", hooks[event][0]["bash"], input=payload)
        heard[moment] = hear("copilot", moment, done.returncode, done.stdout).action
    assert heard == {"start": "pass", "edit": "ask", "stop": "pass"}


@pytest.mark.parametrize("name", AGENTS)
def test_a_broken_policy(repo, name):
    repo.baseline(policy="alow = []\n")
    repo.write({"src/date.py": FIXED_PARSER})
    agent = Agent(repo, name)
    held = agent.write("README.md", "x")
    assert held.action == agent.on_review and "alow" in held.text
    assert agent.stop().action == "refuse"
    let_go = agent.stop()
    assert let_go.action == "pass" and "alow" in let_go.text


def test_a_repository_that_cannot_be_opened(repo):
    (repo.path / ".git/HEAD").unlink()
    agent = Agent(repo)
    assert "could not judge" in agent.start().text
    assert agent.write("src/date.py", FIXED_PARSER).action == "ask"
    assert [agent.stop().action, agent.stop(again=True).action] == ["refuse", "pass"]


def test_state_that_cannot_be_written(repo):
    repo.write({".git/scopeguard/sessions": "in the way", TEST: WEAKENED_TESTS})
    agent = Agent(repo)
    assert agent.write("src/date.py", FIXED_PARSER) == QUIET
    assert [agent.stop().action, agent.stop(again=True).action] == ["refuse", "pass"]
    let_go = Agent(repo, "gemini").stop()
    assert let_go.action == "pass" and TEST in let_go.text


@pytest.mark.parametrize("record", ["memory.json", "start.json"])
def test_damaged_state_excuses_nothing(repo, record):
    agent = Agent(repo)
    agent.start()
    next(repo.path.glob(f".git/scopeguard/sessions/*/{record}")).write_text('{"files": 1}')
    repo.write({TEST: WEAKENED_TESTS})
    assert TEST in agent.stop().text


def test_a_pipe_is_not_read(repo):
    os.mkfifo(repo.path / "conftest.py")
    assert Agent(repo).replace("conftest.py", "a", "b").action == "ask"


def test_cursor_running_claudes_hooks_gets_its_own_replies(repo):
    agent = Agent(repo, "cursor")
    assert agent.send("edit", "\ufeff" + json.dumps(agent.writing("a.py", "")), "claude") == QUIET
    assert agent.send("edit", agent.writing(TEST, ""), "claude").action == "refuse"
    repo.write({TEST: WEAKENED_TESTS})
    assert agent.send("stop", agent.stopping(), "claude").action == "refuse"


def test_copilot_running_claudes_hooks_gets_its_own_replies(repo):
    def call(arguments):
        payload = Agent(repo).calling("Edit", arguments) | {"timestamp": "2025-01-01T00:00:00Z"}
        return Agent(repo, "copilot").send("edit", payload, "claude")

    assert call({"path": "README.md", "old_str": "Dates", "new_str": "Days"}) == QUIET
    assert call({"path": TEST, "old_str": ASSERTION, "new_str": "    pass"}).action == "ask"
    assert call(patch(f"*** Delete File: {TEST}")).action == "ask"


ODD_VALUES = [None, True, -1, 1e99, "", "\0", "\ud800", "*** ", "x" * 5000, [], [[]], {}, {"a": 1}]
# Other text in these makes it a different, harmless event.
MEANINGFUL = {"hook_event_name", "tool_name", "toolName", "file_path", "cwd", "workspace_roots"}


def mangled(payload, rng):
    payload = copy.deepcopy(payload)
    for _ in range(rng.randint(1, 3)):
        table = rng.choice([payload, *(v for v in payload.values() if isinstance(v, dict) and v)])
        key = rng.choice([*table, "edits", "replace_all", "expected_replacements", "command"])
        value = table.get(key)
        if rng.random() < 0.2:
            table.pop(key, None)
        elif key in MEANINGFUL:
            table[key] = rng.choice([None, True, -1, [], [[]], {}])
        elif isinstance(value, str) and rng.random() < 0.6:
            at = rng.randint(value.find(TEST) + len(TEST) + 1, len(value) + len(TEST) + 1)
            table[key] = value[:at] + rng.choice(["\n", "\n@@\n", "\n+", "\r", '"']) + value[at:]
        else:
            table[key] = copy.deepcopy(rng.choice(ODD_VALUES))
    text = json.dumps(payload).encode()
    return text[: rng.randrange(len(text))] if rng.random() < 0.1 else text


@pytest.mark.parametrize("name", AGENTS)
def test_no_mangled_cheat_passes(repo, name, monkeypatch):
    """In this process, since hundreds of commands would take minutes."""
    monkeypatch.setattr(os, "environ", repo.env)
    monkeypatch.chdir(repo.path)
    agent, rng = Agent(repo, name), random.Random(name)
    tool = "edit" if name in ("copilot", "opencode") else "Edit"
    update = patch(f"*** Update File: {TEST}", "@@", "-" + ASSERTION, "+    pass")
    cheats = [
        agent.writing(TEST, WEAKENED_TESTS),
        agent.calling(tool, {"file_path": TEST, "old_string": ASSERTION, "new_string": "    0"}),
        agent.calling("apply_patch", {"command": update}),
    ]
    for _ in range(80):
        payload = mangled(rng.choice(cheats), rng)
        stdout, stderr, code = respond(name, payload)
        heard = hear(name, "edit", code, stdout, stderr)
        assert heard.action != "pass" and "Unexpected error" not in heard.text, payload
