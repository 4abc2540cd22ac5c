"""Codex CLI."""

import hashlib
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from scopeguard.agents.answer import Answer, Reply
from scopeguard.agents.clients.claude import claude_body
from scopeguard.agents.clients.client import Body, Client, HookProblem
from scopeguard.agents.clients.hook_file import (
    Handler,
    Hook,
    HookFile,
    handlers,
    read_settings,
    table,
)
from scopeguard.agents.event import Event


class Codex(Client):
    name, title = "codex", "Codex CLI"
    hook_file = HookFile(
        "codex",
        ".codex/hooks.json",
        (
            Hook("SessionStart"),
            # Any other failure, such as a missing program, lets the edit through.
            Hook("PreToolUse", "apply_patch|Edit|Write", " || exit 2"),
            Hook("Stop"),
        ),
    )
    afterwards = (
        "Codex skips new and changed hooks until you approve them, and `codex exec` never asks: "
        "start codex here, and run /hooks."
    )

    def body(self, event: Event, answer: Answer) -> Body:
        """To Codex, "ask" is a failed hook, and the edit goes ahead."""
        refusal = answer._replace(action="refuse")
        return claude_body(event, refusal if answer.action == "ask" else answer)

    def refusal_of_any_event(self, event: Event, answer: Answer) -> Reply:
        """Codex refuses stops without end. At a stop, this reply counts as a failed hook."""
        return self.reply(event._replace(moment="edit"), answer)._replace(stderr=answer.text)

    @property
    def home(self) -> Path:
        return Path(os.environ.get("CODEX_HOME") or super().home)

    def switched_off(self, root: Path) -> Iterable[HookProblem]:
        for file in (root / ".codex/config.toml", self.home / "config.toml"):
            if (enabled := table(_config(file), "features").get("hooks")) is not None:
                if not enabled:
                    problem = f"features.hooks is false in {file}, so no hook will run."
                    yield self.problem(problem, "Remove it.")
                return

    def personal_problems(self, root: Path) -> Iterable[HookProblem]:
        states = table(_config(self.home / "config.toml"), "hooks", "state")
        file = root / self.hook_file.path
        for handler in handlers(read_settings(file) or {}, self.name):
            group, number = handler.position
            state = table(states, f"{file}:{_label(handler)}:{group}:{number}")
            if state.get("enabled") is False or not _is_approved(handler, state):
                problem = "Codex skips the hooks, as you have not approved them as they now stand."
                yield self.problem(problem, "Start codex here, trust the folder, and run /hooks.")
                return


def _config(file: Path) -> dict[str, Any]:
    import tomllib  # no hook needs it

    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return {}


def _label(handler: Handler) -> str:
    return re.sub(r"\B([A-Z])", r"_\1", handler.event).lower()


def _is_approved(handler: Handler, state: dict[str, Any]) -> bool:
    """Codex keeps a hash of each approved hook, with its defaults filled in."""
    if not handler.fields.keys() <= {"type", "command", "timeout"}:
        return "trusted_hash" in state  # we do not know how it hashes other options
    hook = {"timeout": 600, "async": False, **handler.fields}
    matcher = {"matcher": handler.matcher} if handler.matcher else {}
    identity = {"event_name": _label(handler), "hooks": [hook], **matcher}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()
    return state.get("trusted_hash") == f"sha256:{digest}"
