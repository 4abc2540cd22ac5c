"""After an edit: if we asked the user about it, they have said yes."""

from scopeguard.agents.answer import PASS, Answer
from scopeguard.agents.event import Event, text_of
from scopeguard.agents.session import Session


def answer(event: Event) -> Answer:
    session = Session.around(event.directories[0], event)
    if session and _succeeded(event):
        session.note_approval()
    return PASS


def _succeeded(event: Event) -> bool:
    """Claude Code has another event for a call that failed. Copilot gives the result."""
    if event.protocol != "copilot":
        return event.protocol == "claude"
    result = event.fields.get("toolResult", event.fields.get("tool_result"))
    return isinstance(result, dict) and text_of(result, "resultType", "result_type") == "success"
