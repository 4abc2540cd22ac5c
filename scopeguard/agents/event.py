"""What an agent sent to its hook, in one shape for all of them."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from scopeguard.errors import CannotJudge

MAX_PAYLOAD_BYTES = 128 << 20

# "edit" comes before an edit and "edited" after it. "settings" is a change to the agent's own.
# "other" is an event that we have no part in; "unknown" is a payload that cannot be read.
Moment = Literal["start", "edit", "edited", "stop", "settings", "end", "other", "unknown"]

_MOMENTS: dict[str, Moment] = {
    **dict.fromkeys(("sessionstart", "subagentstart"), "start"),
    **dict.fromkeys(("pretooluse", "beforetool"), "edit"),
    **dict.fromkeys(("stop", "subagentstop", "agentstop", "afteragent"), "stop"),
    "posttooluse": "edited",
    "configchange": "settings",
    "sessionend": "end",
}


class Event(NamedTuple):
    hook: str  # the agent named on our command line
    protocol: str  # that of the agent that called, which may have borrowed another's hooks
    moment: Moment
    continued: bool = False  # this stop follows one that a hook refused
    fields: Mapping[str, Any] = {}

    @property
    def session(self) -> str:
        return text_of(self.fields, "conversation_id", "session_id", "sessionId") or ""

    @property
    def name(self) -> str | None:
        return text_of(self.fields, "hook_event_name")

    @property
    def subagent(self) -> str | None:
        return text_of(self.fields, "agent_id")

    @property
    def tool_input(self) -> Any:
        return self.fields.get("tool_input", self.fields.get("toolArgs"))

    @property
    def project(self) -> Path:
        """Where the agent was started, wherever it has gone since."""
        named = os.environ.get(f"{self.protocol.upper()}_PROJECT_DIR")
        return native(named) if named else self.directories[0]

    @property
    def directories(self) -> list[Path]:
        """Where the agent works. Relative paths start from the first."""
        roots = self.fields.get("workspace_roots")
        named = [
            self.fields.get("cwd"),
            *(roots if isinstance(roots, list) else []),
            os.environ.get(f"{self.protocol.upper()}_PROJECT_DIR"),
        ]
        return [native(name) for name in named if isinstance(name, str) and name] or [Path.cwd()]


def text_of(fields: Mapping[str, Any], *spellings: str) -> str | None:
    """The string under whichever of these names the agent uses."""
    return next((fields[name] for name in spellings if isinstance(fields.get(name), str)), None)


def native(name: str) -> Path:
    """Cursor writes a Windows path as /C:/x."""
    return Path(name[1:] if os.name == "nt" and re.match(r"/[A-Za-z]:", name) else name)


def read_event(hook: str, payload: bytes, name: str | None) -> Event:
    """`name` is the event that the command line gives, for a payload that names none."""
    if len(payload) > MAX_PAYLOAD_BYTES:
        raise CannotJudge(f"The hook's input is larger than {MAX_PAYLOAD_BYTES >> 20} MiB.")
    try:
        fields = json.loads(payload)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise CannotJudge("The hook's input is not a JSON object.")
    protocol = _protocol(hook, fields)
    return Event(hook, protocol, _moment(protocol, fields, name), _continued(fields), fields)


def unreadable_event(hook: str, payload: bytes) -> Event:
    """Even a broken payload may show that the agent was sent back already."""
    continued = re.search(rb'"stop_hook_active"\s*:\s*true|"loop_count"\s*:\s*[1-9]', payload)
    return Event(hook, hook, "stop" if continued else "unknown", bool(continued))


def _protocol(hook: str, fields: Mapping[str, Any]) -> str:
    """Cursor and Copilot also run the hooks in Claude's settings, with payloads of their own."""
    if hook == "claude" and ("cursor_version" in fields or "workspace_roots" in fields):
        return "cursor"
    if hook == "claude" and ("timestamp" in fields or "toolName" in fields):
        return "copilot"
    return hook


def _moment(protocol: str, fields: Mapping[str, Any], given: str | None) -> Moment:
    if name := text_of(fields, "hook_event_name", "hookEventName") or given:
        return _MOMENTS.get(name.lower(), "other")
    # Copilot names no event, so in a hook that was set up by hand its fields have to tell.
    if fields.keys() & {"toolResult", "tool_response", "error", "prompt", "reason"}:
        return "other"
    if fields.keys() & {"toolName", "toolArgs", "tool_name", "tool_input"}:
        return "edit"
    if protocol == "copilot" and fields.keys() & {"source", "initialPrompt"}:
        return "start"
    if fields.keys() & {"stopReason", "stop_hook_active", "loop_count"}:
        return "stop"
    if protocol == "copilot" and "sessionId" in fields:
        return "stop"
    raise CannotJudge("The hook's input names no event.")


def _continued(fields: Mapping[str, Any]) -> bool:
    return bool(fields.get("stop_hook_active") or fields.get("loop_count"))
