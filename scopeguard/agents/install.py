"""Adds our hooks to an agent's project settings, and keeps everything that is there."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.files import write_atomically

_BOM = "\ufeff"


class _Settings(NamedTuple):
    file: str
    events: tuple[str, str, str]  # session start, before an edit, before stopping
    tools: str  # the matcher for tools that edit
    nested: bool = True  # handlers lie in a "hooks" list under each matcher
    handler: Mapping[str, Any] = {"type": "command"}
    # Only an edit fails closed: a stop hook that cannot run would hold the agent for ever.
    fail_closed: Mapping[str, Any] = {}
    afterwards: str = ""


_AGENTS = {
    "claude": _Settings(
        ".claude/settings.json",
        ("SessionStart", "PreToolUse", "Stop"),
        "Write|Edit|MultiEdit|NotebookEdit",
        fail_closed={"onFailure": "block"},
    ),
    "codex": _Settings(
        ".codex/hooks.json",
        ("SessionStart", "PreToolUse", "Stop"),
        "apply_patch|Edit|Write",
        afterwards="Codex skips new hooks until you approve them: run /hooks there.",
    ),
    "cursor": _Settings(
        ".cursor/hooks.json",
        ("sessionStart", "preToolUse", "stop"),
        "Write|Delete",
        nested=False,
        handler={},
        fail_closed={"failClosed": True},
    ),
    "gemini": _Settings(
        ".gemini/settings.json",
        ("SessionStart", "BeforeTool", "AfterAgent"),
        "write_file|replace",
        afterwards="Gemini CLI treats changed hooks as untrusted: accept them when it asks.",
    ),
    "copilot": _Settings(
        ".github/hooks/scopeguard.json",
        ("sessionStart", "preToolUse", "agentStop"),
        "create|edit|str_replace_editor|apply_patch",
        nested=False,
        handler={"type": "command", "timeoutSec": 120},  # a time-out lets the action through
        afterwards="Copilot's cloud agent reads this from the default branch, and needs "
        "scopeguard installed by .github/workflows/copilot-setup-steps.yml.",
    ),
}


def install(root: Path, agent: str) -> list[str]:
    """Returns the lines to print."""
    settings, wanted = _AGENTS[agent], _our_settings(agent)
    file = root / settings.file
    try:
        text = file.read_bytes().decode() if file.exists() else ""
        document = _parse(text)
        changed = _merge(document, wanted, agent)
    except (ValueError, RecursionError) as error:
        raise CannotJudge(
            f"{settings.file} was left as it is, since rewriting it could lose something: {error}.",
            "Merge this into it by hand:",
            *json.dumps(wanted, indent=2).splitlines(),
        ) from error
    off = ["But disableAllHooks is set there, so none will run."]
    warnings = off if document.get("disableAllHooks") else []
    if not changed:
        return [f"{settings.file} already has the hooks.", *warnings]
    file.resolve().parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, _in_the_style_of(text, document))
    done = f"{'Added the hooks to' if text else 'Wrote'} {settings.file}."
    return [done, *warnings, *filter(None, [settings.afterwards])]


def _our_settings(agent: str) -> dict[str, Any]:
    settings, hooks = _AGENTS[agent], {}
    keys = ("bash", "powershell") if agent == "copilot" else ("command",)
    for event in settings.events:
        edits = event == settings.events[1]
        # Copilot's payloads do not say which event they are for.
        command = f"scopeguard hook {agent}" + (f" --event {event}" if agent == "copilot" else "")
        handler = {**settings.handler, **dict.fromkeys(keys, command)}
        handler |= settings.fail_closed if edits else {}
        matcher = {"matcher": settings.tools} if edits else {}
        hooks[event] = [matcher | ({"hooks": [handler]} if settings.nested else handler)]
    return {"hooks": hooks} if settings.nested else {"version": 1, "hooks": hooks}


def _parse(text: str) -> dict[str, Any]:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(dict(pairs)) != len(pairs):
            raise ValueError("it gives a key twice")
        return dict(pairs)

    text = text.removeprefix(_BOM)
    try:
        document = json.loads(text if text.strip() else "{}", object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno} has a comment, or is not valid JSON") from error
    if not isinstance(document, dict):
        raise ValueError("it is not a JSON object")
    return document


def _merge(document: dict[str, Any], wanted: dict[str, Any], agent: str) -> bool:
    """Whether anything was added. A hook of ours that the user has adapted stays as it is."""
    for key in [key for key in wanted if key not in document]:
        document[key] = {} if key == "hooks" else wanted[key]
    hooks, changed = document["hooks"], False
    for event, entries in wanted["hooks"].items():
        if not isinstance(hooks, dict) or not isinstance(hooks.setdefault(event, []), list):
            raise ValueError(f"hooks.{event} is not a list")
        if not re.search(rf"scopeguard\S* hook {agent}\b", json.dumps(hooks[event])):
            hooks[event] += entries
            changed = True
    return changed


def _in_the_style_of(original: str, document: dict[str, Any]) -> str:
    indented = re.search(r'^[ \t]+(?=")', original, re.MULTILINE)
    text = json.dumps(document, indent=indented[0] if indented else 2, ensure_ascii=False) + "\n"
    text = text.encode(errors="backslashreplace").decode()  # half a surrogate pair stays escaped
    text = text.replace("\n", "\r\n") if "\r\n" in original else text
    return _BOM + text if original.startswith(_BOM) else text
