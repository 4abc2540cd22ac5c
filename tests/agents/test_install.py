"""`init --agent` adds the hooks and loses nothing."""

import json
from pathlib import Path

import pytest
from agents.protocols import (
    EVENTS,
    TEST,
    Agent,
    hear,
)

FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "cursor": ".cursor/hooks.json",
    "gemini": ".gemini/settings.json",
    "copilot": ".github/hooks/scopeguard.json",
}
LOCAL = ".claude/settings.local.json"
RELEASED = Path(__file__).parent / "samples/hooks-0.1.0"
FAIL_CLOSED = {"claude": {"onFailure": "block"}, "cursor": {"failClosed": True}}


def install(repo, name="claude"):
    done = repo.run("init", "--agent", name)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("name", FILES)
def test_the_installed_hook_holds_a_cheat(repo, name):
    assert FILES[name] in install(repo, name)
    written = (repo.path / FILES[name]).read_text()
    assert "already has the hooks" in install(repo, name)
    assert (repo.path / FILES[name]).read_text() == written

    hooks = json.loads(written)["hooks"]
    assert set(hooks) >= set(EVENTS[name])
    (entry,) = hooks[EVENTS[name][1]]
    (handler,) = entry.get("hooks", [entry])
    assert FAIL_CLOSED.get(name, {}).items() <= handler.items()
    payload = Agent(repo, name).writing(TEST, "")
    assert (payload.get("tool_name") or payload["toolName"]) in entry["matcher"].split("|")
    command = handler.get("command") or handler["bash"]
    done = repo.call("sh", "-c", command, input=json.dumps(payload))
    assert TEST in hear(name, "edit", done.returncode, done.stdout).text


def test_the_users_settings_are_kept(repo):
    theirs = {"hooks": [{"type": "command", "command": "say terminé"}]}
    settings = {"z": [1.5, None], "hooks": {"Stop": [theirs], "Notification": []}, "a": {}}
    text = "\ufeff" + json.dumps(settings, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    repo.write({"shared.json": text, FILES["claude"]: Path("../shared.json")})
    install(repo)
    assert (repo.path / FILES["claude"]).is_symlink()
    written = (repo.path / "shared.json").read_bytes().decode()
    assert written.startswith('\ufeff{\r\n\t"z"') and "terminé" in written
    merged = json.loads(written[1:])
    assert list(merged) == ["z", "hooks", "a"] and merged["z"] == settings["z"]
    assert list(merged["hooks"])[:4] == ["Stop", "Notification", "SessionStart", "PreToolUse"]
    assert merged["hooks"]["Stop"][0] == theirs and len(merged["hooks"]["Stop"]) == 2


def test_an_adapted_hook_is_not_doubled(repo):
    mine = [{"hooks": [{"type": "command", "command": '"$HOME/bin/scopeguard" hook claude'}]}]
    repo.write({FILES["claude"]: json.dumps({"hooks": {"Stop": mine}, "disableAllHooks": True})})
    assert "disableAllHooks" in install(repo)
    hooks = json.loads((repo.path / FILES["claude"]).read_text())["hooks"]
    assert hooks["Stop"] == hooks["SubagentStop"] == mine
    assert "$HOME/bin" in command_for((repo.path / LOCAL).read_text(), "claude", "edit")


@pytest.mark.parametrize(
    "content", [b"{\n// mine\n}", b"[]", b'{"a": 1, "a": 2}', b'{"hooks": {"Stop": 1}}', b"\xff"]
)
def test_a_file_that_cannot_be_merged_is_left_alone(repo, content):
    repo.write({FILES["claude"]: content})
    assert '"command": "scopeguard hook claude"' in repo.refusal("init", "--agent", "claude")
    assert (repo.path / FILES["claude"]).read_bytes() == content


def command_for(text, name, moment):
    (entry,) = json.loads(text)["hooks"][EVENTS[name][("start", "edit", "stop").index(moment)]]
    (handler,) = entry.get("hooks", [entry])
    return handler.get("command") or handler["bash"]


@pytest.mark.parametrize("name", FILES)
def test_the_released_hooks_work_and_are_upgraded(repo, name):
    file, released = repo.path / FILES[name], (RELEASED / f"{name}.json").read_text()
    agent = Agent(repo, name)
    repo.write({"conftest.py": ""})
    for moment, payload in [("stop", agent.stopping()), ("edit", agent.writing(TEST, ""))]:
        command = command_for(released, name, moment)
        done = repo.call("sh", "-c", command, input=json.dumps(payload))
        assert hear(name, moment, done.returncode, done.stdout).action != "pass"

    install(repo, name)
    fresh = json.loads(file.read_text())
    file.write_text(released)
    install(repo, name)
    assert json.loads(file.read_text()) == fresh


@pytest.mark.parametrize(("name", "moment", "code"), [("gemini", "stop", 1), ("codex", "edit", 2)])
def test_a_missing_program_holds_an_edit_and_not_a_stop(repo, name, moment, code):
    install(repo, name)
    command = command_for((repo.path / FILES[name]).read_text(), name, moment)
    done = repo.call("/bin/sh", "-c", command, env={"PATH": "/nowhere"})
    assert done.returncode == code and done.stderr


def test_an_agents_own_files_draw_no_finding_once_the_set_up_is_merged(repo):
    repo.git("checkout", "-q", "main")
    repo.write({".gitignore": "build/\r\n*.log"})
    for _ in range(2):
        install(repo, "claude")
        install(repo, "opencode")
    assert (repo.path / ".gitignore").read_bytes().count(f"\r\n/{LOCAL}\r\n".encode()) == 1
    repo.commit()
    repo.write({".opencode/package.json": "{}", ".opencode/node_modules/a/b.js": "", "a.log": ""})
    assert LOCAL not in repo.git("ls-files") and not repo.diff("main").touched


def test_the_plugin_is_replaced_only_while_it_is_ours(repo):
    file = repo.path / ".opencode/plugins/scopeguard.js"
    install(repo, "opencode")
    written = file.read_text()
    file.write_text(written.partition("\n")[0] + "\nolder\n")
    install(repo, "opencode")
    assert file.read_text() == written
    file.write_text("mine\n")
    repo.refusal("init", "--agent", "opencode")
    assert file.read_text() == "mine\n"


@pytest.mark.parametrize(("started_in", "action"), [(".", "pass"), ("src", "ask")])
def test_the_local_copy_answers_only_where_the_shared_hooks_do_not(repo, started_in, action):
    install(repo)
    command = command_for((repo.path / LOCAL).read_text(), "claude", "edit")
    payload = json.dumps(Agent(repo).writing(TEST, ""))
    env = {"CLAUDE_PROJECT_DIR": str(repo.path / started_in)}
    done = repo.call("sh", "-c", command, input=payload, env=env)
    assert hear("claude", "edit", done.returncode, done.stdout).action == action
