"""Gemini CLI."""

import os
from collections.abc import Iterable
from pathlib import Path

from scopeguard.agents.answer import Answer, Reply
from scopeguard.agents.clients.claude import claude_body
from scopeguard.agents.clients.client import Body, Client, HookProblem
from scopeguard.agents.clients.hook_file import Hook, HookFile, handlers, read_settings, table
from scopeguard.agents.event import Event
from scopeguard.report.escape import json_text


class Gemini(Client):
    name, title = "gemini", "Gemini CLI"
    hook_file = HookFile(
        "gemini",
        ".gemini/settings.json",
        (
            Hook("SessionStart"),
            Hook("BeforeTool", "write_file|replace"),
            # Gemini reads any exit code above 1, such as a missing program's, as a refused stop.
            Hook("AfterAgent", ending=" || exit 1"),
        ),
        comments=True,
    )
    afterwards = (
        "Gemini CLI runs these only in a trusted folder, and only when started in its root. "
        "For sessions in a subdirectory, copy them to ~/.gemini/settings.json."
    )

    def body(self, event: Event, answer: Answer) -> Body:
        if answer.action == "pass":
            return claude_body(event, answer) or {}
        return {"decision": "deny", "reason": answer.text}

    def refusal_of_any_event(self, event: Event, answer: Answer) -> Reply:
        """Gemini refuses stops without end, so this also ends the turn."""
        text = answer.text
        body = {"decision": "deny", "reason": text, "continue": False, "stopReason": text}
        return Reply(json_text(body), text)

    def is_first_stop(self, event: Event) -> bool:
        """Its flag is cleared by any tool call, and so shows nothing."""
        return False

    @property
    def home(self) -> Path:
        return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini"

    def switched_off(self, root: Path) -> Iterable[HookProblem]:
        own = root / self.hook_file.path
        commands = [each.command for each in handlers(self.hook_file.read(root) or {}, self.name)]
        for file in (own, self.home / "settings.json"):
            config = table(read_settings(file, comments=True) or {}, "hooksConfig")
            disabled = config.get("disabled")
            named = isinstance(disabled, list) and any(each in disabled for each in commands)
            if named or config.get("enabled") is False:
                yield self.problem(f"hooksConfig in {file} switches the hooks off.", "Remove that.")

    def personal_problems(self, root: Path) -> Iterable[HookProblem]:
        settings = read_settings(self.home / "settings.json", comments=True) or {}
        trust = table(settings, "security", "folderTrust")
        rules = read_settings(self.home / "trustedFolders.json")
        if trust.get("enabled") is False or os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
            return
        if rules is not None and not _is_trusted(root, rules):
            problem = "Gemini CLI runs no hooks here, as you have not trusted this folder."
            yield self.problem(problem, "Start gemini here, and trust it.")


def _is_trusted(root: Path, rules: dict[str, object]) -> bool:
    """The rule with the longest path decides."""
    for path in sorted(rules, key=len, reverse=True):
        folder = Path(path).parent if rules[path] == "TRUST_PARENT" else Path(path)
        if root.is_relative_to(folder):
            return rules[path] != "DO_NOT_TRUST"
    return False
