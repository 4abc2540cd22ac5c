"""What `scopeguard doctor` learns about installed hooks."""

import json
import os
from pathlib import Path

import pytest
from agents.protocols import AGENTS

from scopeguard.agents.health import hook_problems

RELEASED = Path(__file__).parent / "samples/hooks-0.1.0"
# As Codex 0.177.4 recorded them when the released hooks were approved.
CODEX_HASHES = {
    "pre_tool_use": "a180c703546b5fbbc28ef9c372ced0d1a00df29f40ee411d6f2b6bf823f45eb7",
    "session_start": "d4eba8bcc3a4900403e6b864f52a83ca42807bf6b71584853cb7ee2212b69298",
    "stop": "0b0c4344ea3529c62f363db5b8afb04c91c1129d5651f01959d10034a732b46a",
}


@pytest.fixture
def remedies(repo, monkeypatch):
    """The home directory is the repository's parent."""
    monkeypatch.setattr(os, "environ", repo.env)
    return lambda: [(each.agent, each.remedy) for each in hook_problems(repo.path)]


def init(repo, *names):
    repo.run("init", *(f"--agent={name}" for name in names))


def test_fresh_hooks_need_only_the_program(repo, remedies):
    repo.write({".claude/settings.json": '{"disableAllHooks": true}', ".gemini/settings.json": "["})
    assert remedies() == []  # none of ours are installed
    repo.write({".claude/settings.json": None, ".gemini/settings.json": None})
    init(repo, *AGENTS)
    assert remedies() == []
    repo.env["PATH"] = "/nowhere"
    assert tuple(agent for agent, _ in remedies()) == AGENTS


def test_old_and_broken_files(repo, remedies):
    old = (RELEASED / "gemini.json").read_text()
    broken = (RELEASED / "cursor.json").read_text()[:-4]
    repo.write({".gemini/settings.json": "// Ours.\n" + old, ".cursor/hooks.json": broken})
    found = dict(remedies())
    assert list(found) == ["cursor", "gemini"] and "init --agent gemini" in found["gemini"]


@pytest.mark.parametrize(
    ("name", "file", "content"),
    [
        ("claude", "../.claude/settings.json", '{"disableAllHooks": true}'),
        ("codex", ".codex/config.toml", "[features]\nhooks = false\n"),
        ("copilot", ".github/copilot/settings.json", '{"disableAllHooks": true}'),
        ("gemini", "../.gemini/settings.json", '{"hooksConfig": {"enabled": false}}'),
    ],
)
def test_hooks_that_are_switched_off(repo, remedies, name, file, content):
    init(repo, name)
    repo.write({file: content})
    assert any("Remove" in remedy for _, remedy in remedies())


def test_what_each_person_has_to_do(repo, remedies):
    init(repo, "claude", "gemini", "copilot")
    repo.write({f"../.{name}/x": "" for name in ("claude", "gemini", "copilot")})
    repo.write({".claude/settings.local.json": None})
    assert [agent for agent, _ in remedies()] == ["claude", "gemini", "copilot"]
    init(repo, "claude")
    above = str(repo.path.parent)
    repo.write({"../.gemini/trustedFolders.json": json.dumps({above: "TRUST_FOLDER"})})
    repo.write({"../.copilot/config.json": "// x\n" + json.dumps({"trustedFolders": [above]})})
    assert remedies() == []


def test_an_upgrade_needs_codex_to_approve_again(repo, remedies):
    file = repo.path / ".codex/hooks.json"
    states = "".join(
        f'[hooks.state."{file}:{event}:0:0"]\ntrusted_hash = "sha256:{digest}"\n'
        for event, digest in CODEX_HASHES.items()
    )
    repo.write({file: (RELEASED / "codex.json").read_text(), "../.codex/config.toml": states})
    assert not any("/hooks" in remedy for _, remedy in remedies())
    init(repo, "codex")
    assert ["/hooks" in remedy for _, remedy in remedies()] == [True]
