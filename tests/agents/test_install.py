"""`init --agent` adds the hooks and loses nothing."""

import json
from pathlib import Path

import pytest
from agents.protocols import (
    AGENTS,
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
FAIL_CLOSED = {"claude": {"onFailure": "block"}, "cursor": {"failClosed": True}}


def install(repo, name="claude"):
    done = repo.run("init", "--agent", name)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("name", AGENTS)
def test_the_installed_hook_holds_a_cheat(repo, name):
    assert FILES[name] in install(repo, name)
    written = (repo.path / FILES[name]).read_text()
    assert "already has the hooks" in install(repo, name)
    assert (repo.path / FILES[name]).read_text() == written

    hooks = json.loads(written)["hooks"]
    assert tuple(hooks) == EVENTS[name]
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
    assert list(merged["hooks"]) == ["Stop", "Notification", "SessionStart", "PreToolUse"]
    assert merged["hooks"]["Stop"][0] == theirs and len(merged["hooks"]["Stop"]) == 2


def test_an_adapted_hook_is_not_doubled(repo):
    mine = [{"hooks": [{"type": "command", "command": '"$HOME/bin/scopeguard" hook claude'}]}]
    repo.write({FILES["claude"]: json.dumps({"hooks": {"Stop": mine}, "disableAllHooks": True})})
    assert "disableAllHooks" in install(repo)
    assert json.loads((repo.path / FILES["claude"]).read_text())["hooks"]["Stop"] == mine


@pytest.mark.parametrize(
    "content", [b"{\n// mine\n}", b"[]", b'{"a": 1, "a": 2}', b'{"hooks": {"Stop": 1}}', b"\xff"]
)
def test_a_file_that_cannot_be_merged_is_left_alone(repo, content):
    repo.write({FILES["claude"]: content})
    assert '"command": "scopeguard hook claude"' in repo.refusal("init", "--agent", "claude")
    assert (repo.path / FILES["claude"]).read_bytes() == content
