"""Claude Code."""

import os
from collections.abc import Iterable
from pathlib import Path

from scopeguard.agents import wording
from scopeguard.agents.answer import Answer, Reply
from scopeguard.agents.clients.client import Body, Client, HookProblem
from scopeguard.agents.clients.hook_file import Hook, HookFile, JsonObject, read_settings
from scopeguard.agents.event import Event
from scopeguard.errors import CannotJudge

_EDIT_TOOLS = "Write|Edit|MultiEdit|NotebookEdit"
_SHARED = HookFile(
    "claude",
    ".claude/settings.json",
    (
        Hook("SessionStart"),
        # Only an edit fails closed: a stop hook that cannot run would hold the agent for ever.
        Hook("PreToolUse", _EDIT_TOOLS, options={"onFailure": "block"}),
        Hook("PostToolUse", _EDIT_TOOLS),
        Hook("Stop"),
        Hook("SubagentStart"),
        Hook("SubagentStop"),
        Hook("ConfigChange"),
        Hook("SessionEnd", "other"),  # the reason with which `claude -p` ends
    ),
)
# Started in a subdirectory, Claude Code reads this file from the root, and not the shared one.
_LOCAL = _SHARED._replace(
    path=".claude/settings.local.json",
    hooks=tuple(hook._replace(ending=" --in-subdirectory") for hook in _SHARED.hooks),
    upgrades=False,  # a plain command in this file is the user's own
)


class Claude(Client):
    name, title, hook_file = "claude", "Claude Code", _SHARED
    personal_files = (_LOCAL.path,)

    def reply(self, event: Event, answer: Answer) -> Reply:
        if event.moment == "settings" and answer.action == "refuse":
            return Reply("", answer.text, 2)
        if event.moment == "end":  # only a hook that fails is shown then
            return Reply("", answer.text, 1 if answer.text else 0)
        return super().reply(event, answer)

    def body(self, event: Event, answer: Answer) -> Body:
        # In this mode Claude Code drops the question for its own settings, and makes the edit.
        if answer.action == "ask" and event.fields.get("permission_mode") == "bypassPermissions":
            answer = Answer("refuse", f"{answer.text}\n{wording.CANNOT_ASK}")
        return claude_body(event, answer)

    def install(self, root: Path) -> list[str]:
        said = super().install(root)
        program = _SHARED.program_in(_SHARED.read(root) or {})
        try:
            if _LOCAL.install(root, program):
                said.append(f"Copied them to {_LOCAL.path}, for sessions in a subdirectory.")
        except CannotJudge as error:
            said.append(error.args[0])
        return said

    @property
    def home(self) -> Path:
        return Path(os.environ.get("CLAUDE_CONFIG_DIR") or super().home)

    def settings_files(self, root: Path, started_in: Path) -> list[Path]:
        files = [started_in / _SHARED.path, started_in / _LOCAL.path, root / _LOCAL.path]
        return list(dict.fromkeys([self.home / "settings.json", *files]))

    def disabled_by(self, documents: dict[Path, JsonObject]) -> Path | None:
        """The last file that says anything decides."""
        stated = [file for file, document in documents.items() if "disableAllHooks" in document]
        return stated[-1] if stated and documents[stated[-1]]["disableAllHooks"] else None

    def switched_off(self, root: Path) -> Iterable[HookProblem]:
        files = self.settings_files(root, root)
        if file := self.disabled_by({file: read_settings(file) or {} for file in files}):
            problem = f"disableAllHooks is set in {file}, so no hook will run."
            yield self.problem(problem, "Remove it.")

    def personal_problems(self, root: Path) -> Iterable[HookProblem]:
        if not _LOCAL.mentions_us(root):
            problem = "Claude Code runs no hooks when it is started in a subdirectory."
            yield self.problem(problem, self.run_init)


def claude_body(event: Event, answer: Answer) -> Body:
    """Claude Code's form of a reply, on which other agents have built."""
    if answer.action == "pass":  # "allow" would skip the user's own permission prompt
        body: dict[str, object] = {"systemMessage": answer.text} if answer.text else {}
        if answer.briefing:
            name = event.name or "SessionStart"
            context = {"hookEventName": name, "additionalContext": answer.briefing}
            body["hookSpecificOutput"] = context
        return body or None
    if event.moment == "edit":
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **permission(answer)}}
    return {"decision": "block", "reason": answer.text}


def permission(answer: Answer) -> dict[str, str]:
    decision = "ask" if answer.action == "ask" else "deny"
    return {"permissionDecision": decision, "permissionDecisionReason": answer.text}
