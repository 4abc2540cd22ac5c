"""GitHub Copilot: its CLI and its cloud agent."""

import os
from collections.abc import Iterable
from pathlib import Path

from scopeguard.agents.answer import Answer, Reply
from scopeguard.agents.clients.claude import claude_body, permission
from scopeguard.agents.clients.client import Body, Client, HookProblem
from scopeguard.agents.clients.hook_file import Hook, HookFile, read_settings
from scopeguard.agents.event import Event
from scopeguard.report.escape import json_text

_EDIT_TOOLS = "create|edit|str_replace_editor|apply_patch"


def _hook(event: str, matcher: str = "") -> Hook:
    """Copilot's payloads do not say which event they are for."""
    return Hook(event, matcher, f" --event {event}")


class Copilot(Client):
    name, title = "copilot", "GitHub Copilot"
    hook_file = HookFile(
        "copilot",
        ".github/hooks/scopeguard.json",
        (
            _hook("sessionStart"),
            _hook("preToolUse", _EDIT_TOOLS),
            _hook("postToolUse", _EDIT_TOOLS),
            _hook("agentStop"),
        ),
        nested=False,
        common={"type": "command", "timeoutSec": 120},  # a time-out lets the action through
        command_keys=("bash", "powershell"),
    )
    afterwards = (
        "Copilot CLI runs these only in a trusted folder. The cloud agent reads them from the "
        "default branch, and needs scopeguard installed by "
        ".github/workflows/copilot-setup-steps.yml."
    )

    def body(self, event: Event, answer: Answer) -> Body:
        # Under Claude's event names, the caller may read Claude's reply or Copilot's own.
        body = (claude_body(event, answer) or {}) if event.name else {}
        if answer.briefing:
            return body | {"additionalContext": answer.briefing}
        if answer.action == "pass":
            return {"type": "progress", "message": answer.text, **body} if answer.text else None
        if event.moment != "stop":
            body |= permission(answer)
        if event.moment != "edit":
            body |= {"decision": "block", "reason": answer.text}
        return body

    def refusal_of_any_event(self, event: Event, answer: Answer) -> Reply:
        """No exit code holds a stop, so this has the words for both events."""
        return Reply(json_text(self.body(event, answer)), answer.text)

    @property
    def home(self) -> Path:
        return Path(os.environ.get("COPILOT_HOME") or super().home)

    def switched_off(self, root: Path) -> Iterable[HookProblem]:
        shared = root / ".github/copilot"
        files = [root / self.hook_file.path, shared / "settings.json"]
        for file in (*files, shared / "settings.local.json", self.home / "settings.json"):
            if (read_settings(file) or {}).get("disableAllHooks"):
                problem = f"disableAllHooks is set in {file}, so no hook will run."
                yield self.problem(problem, "Remove it.")

    def personal_problems(self, root: Path) -> Iterable[HookProblem]:
        config = read_settings(self.home / "config.json", comments=True)
        folders = (config or {}).get("trustedFolders")
        listed = folders if isinstance(folders, list) else []
        if config is not None and not any(root.is_relative_to(str(each)) for each in listed):
            problem = "Copilot CLI runs no hooks here, as you have not trusted this folder."
            yield self.problem(problem, "Start copilot here, and have it remember the folder.")
