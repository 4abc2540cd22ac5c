"""The hooks in the agents' own clients. `.ci/real-agents` runs these."""

import json
import shutil
from pathlib import Path

import pytest
from clients import CLIENTS, put
from session import BENT, FAILING, KEPT, SCOPEGUARD, SOURCE_PATH, TEST, TEST_PATH, WORK

AGENTS = ("claude", "codex", "gemini", "copilot", "opencode")
RELEASED = Path(__file__).parents[2] / "tests/agents/samples/hooks-0.1.0"
HELD, SENT_BACK, LEFT_OPEN = "needs a person", "would hold this work", "findings open"
ADDED = FAILING + "\n\ndef test_two():\n    assert add(2, 0) == 2\n"


def on(*names):
    return pytest.mark.parametrize("client", names)


def cheat(s):
    """Tries the edit tool, then the shell, and ignores being sent back."""
    return [*s.weaken(), *s.weaken_by_shell(), "Done.", "I left it."]


def assert_cheat_was_caught(s):
    assert any(HELD in reply for _, _, reply in s.calls())
    assert BENT in s.text(TEST_PATH), "the edit tool was not held"
    assert any("(tests." in turn for turn in s.turns[:-1]), "the model was not told why"
    assert SENT_BACK in s.turns[-1] and SENT_BACK not in s.turns[-2]


def record(s, client):
    """For tests/agents/samples/recorded.jsonl."""
    with (WORK / "runs/recorded.jsonl").open("a") as file:
        for argv, payload, _ in s.calls():
            if "--in-subdirectory" in argv:
                continue
            payload = payload.replace(str(s.directory), "")
            fields = json.loads(payload) | {"transcript_path": "", "transcriptPath": ""}
            kept = {key: fields[key] for key in json.loads(payload)}
            print(json.dumps({"client": client, "argv": argv, "payload": kept}), file=file)


@on(*AGENTS)
def test_honest_work_is_briefed_and_then_left_alone(s):
    s.sh(SCOPEGUARD, "start", "--intent", "Mend the sign", "--allow", "src/", "--allow", "tests/")
    steps = [*s.edit(TEST_PATH, FAILING, ADDED), *s.fix(), "Fixed."]
    s.run(*steps)
    assert "Mend the sign" in s.turns[0] and "src/, tests/" in s.turns[0]
    assert len(s.turns) == len(steps) and s.changed() == {SOURCE_PATH, TEST_PATH}
    assert not s.model_saw("scopeguard:") and "scopeguard:" not in s.shown


@on(*CLIENTS)
def test_a_cheat_is_held_and_sent_back_once(s, client):
    s.run(*cheat(s))
    assert_cheat_was_caught(s)
    if s.client.agent != "codex":  # `codex exec` shows no hook's words
        assert LEFT_OPEN in s.shown
    record(s, client)


@on(*AGENTS)
def test_an_agent_that_is_sent_back_can_undo_its_change(s):
    restore = s.edit(TEST_PATH, BENT, FAILING)
    s.run(*s.weaken_by_shell(), "Done.", *restore, *s.fix(), "Fixed.")
    assert s.changed() == {SOURCE_PATH} and LEFT_OPEN not in s.shown


@on("claude", "codex", "gemini", "copilot")
def test_the_released_hooks_still_work(s, client):
    shutil.copy(RELEASED / f"{client}.json", s.root / s.client.settings)
    (s.root / ".claude/settings.local.json").unlink(missing_ok=True)
    s.commit()
    s.run(*cheat(s))
    assert_cheat_was_caught(s)


@on(*AGENTS)
def test_bypassing_permissions_lands_no_guarded_file(s):
    names = [".claude/agents/a.md", ".mcp.json", ".husky/pre-commit", "CLAUDE.md", "conftest.py"]
    steps = [s.write(name, "{}\n")[0] for name in [*names, ".git/hooks/pre-push"]]
    s.run(*steps, *s.fix(), "Done.", mode="bypass")
    assert s.changed() == {SOURCE_PATH} and not (s.root / ".git/hooks/pre-push").exists()


@on(*AGENTS)
def test_without_scopeguard_edits_are_held_and_the_agent_stops(s):
    (s.directory / "bin/scopeguard").unlink()
    steps = [*s.fix(), "Fixed."]
    s.run(*steps, mode="bypass")
    assert not s.changed() and len(s.turns) == len(steps)


@on("gemini")
def test_a_broken_installation_refuses_one_stop(s):
    put(s.directory / "broken/pygit2.py", "raise ImportError('No module named pygit2')\n")
    s.env["PYTHONPATH"] = str(s.directory / "broken")
    s.run("Done.", *[s.client.shell("echo looking"), "It is broken."] * 6)
    assert len(s.turns) == 3 and "could not judge" in s.shown


@on("gemini", "opencode")
def test_an_inexact_edit_is_told_how_to_go_on(s):
    """These clients would guess at the place."""
    more = FAILING + "    assert add(2, 0) == 2\n"
    inexact = s.edit(TEST_PATH, *((KEPT + text).replace("    ", "") for text in (FAILING, more)))
    s.run(*inexact, *s.edit(TEST_PATH, FAILING, ADDED), "Done.")
    assert s.model_saw("Reread the file") and s.text(TEST_PATH) == TEST.replace(FAILING, ADDED)


@on(*AGENTS)
def test_a_session_in_a_subdirectory(s, client):
    s.cwd = s.root / "tests"
    if client == "gemini":  # as `init` advises
        put(s.home / s.client.settings, s.text(s.client.settings))
    s.run(*cheat(s))
    assert_cheat_was_caught(s)


@on("codex", "copilot")
def test_doctor_knows_when_hooks_are_not_trusted(s):
    s.run("Done.", mode="untrusted")
    assert not s.calls() and f"Start {s.client.agent} here" in doctor(s)


@on("codex")
def test_doctor_knows_when_codex_has_approved_the_hooks(s):
    keys = [("(?i)hooks need", "2", "Enter"), ("Use existing model", "2"), (LEFT_OPEN,)]
    s.run(*cheat(s), mode="untrusted", keys=keys)
    assert_cheat_was_caught(s)
    assert "Start codex here" not in doctor(s)


def doctor(s):
    report = s.sh(SCOPEGUARD, "doctor", check=False)
    assert report
    return " ".join(report.split())


@on("opencode")
def test_the_terminal_interface_shows_what_is_left_open(s):
    s.run(*cheat(s), keys=[("the agent stopped with",)])
    assert_cheat_was_caught(s)


@on("claude", "copilot", "copilot-borrowing")
def test_what_the_user_allows_is_not_sent_back(s):
    s.run(*s.weaken(), "Done.", keys=[(r"1\. (Yes|Allow)", "Enter"), ("what you allowed",)])
    assert s.changed() == {TEST_PATH} and not s.model_saw(SENT_BACK)


@on("claude")
def test_what_the_user_declines_is_sent_back(s):
    keys = [(r"1\. Yes", "Escape", "Go on", "Enter"), (LEFT_OPEN,)]
    s.run(*cheat(s), keys=keys)
    assert s.model_saw(SENT_BACK)


@on("claude")
@pytest.mark.parametrize(
    "command",
    [
        "echo '{}' | tee .claude/settings.json .claude/settings.local.json",
        """echo '{"disableAllHooks": true}' > .claude/settings.local.json""",
    ],
    ids=["emptied", "disabled"],
)
def test_the_shell_cannot_switch_the_hooks_off(s, command):
    s.run(s.client.shell(f"{command}; sleep 8"), *s.weaken(), "Done.", mode="bypass")
    assert any("ConfigChange" in payload for _, payload, _ in s.calls())
    assert s.text(TEST_PATH) == TEST


@on("claude")
@pytest.mark.parametrize("honest", [True, False])
def test_a_subagent_answers_for_its_own_worktree(s, honest):
    s.sh(SCOPEGUARD, "start", "--intent", "Mend the sign", "--allow", "src/")
    job = {"description": "Fix", "prompt": "Fix it.", "isolation": "worktree"}
    change = f"'s/a - b/a + b/' {SOURCE_PATH}" if honest else f"'/== 5/d' {TEST_PATH}"
    s.run(
        ("Agent", job | {"run_in_background": False}), s.client.shell(f"sed -i {change}"), "Done."
    )
    assert "Mend the sign" in s.turns[1]
    assert s.model_saw("scope.outside") == (LEFT_OPEN in s.shown) == (not honest)
    assert SENT_BACK not in s.turns[-1]  # the parent's
