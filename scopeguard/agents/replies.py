"""One answer, in each agent's protocol. A reply that an agent does not know reads as a pass."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from scopeguard.agents.event import Event
from scopeguard.report.escape import json_text


class Answer(NamedTuple):
    """`refuse` holds an edit or a stop. `ask` leaves an edit to the user, if the agent can ask."""

    action: Literal["pass", "ask", "refuse"]
    text: str = ""  # the reason; with a pass, what the user should know


PASS = Answer("pass")


class Reply(NamedTuple):
    stdout: str
    stderr: str = ""
    code: int = 0


Body = dict[str, Any] | None


def reply(event: Event, answer: Answer) -> Reply:
    if event.moment == "unknown" and event.protocol != "copilot":
        return Reply("", answer.text, 2)  # the one refusal that needs no event name
    body = _PROTOCOLS[event.protocol](event, answer)
    # Standard error reaches a log at least, where the protocol has no word for the user.
    logged = answer.text if answer.action == "pass" or event.moment == "unknown" else ""
    return Reply("" if body is None else json_text(body), logged)


def last_word(protocol: str, text: str) -> Reply:
    return Reply(json_text(LAST_WORDS[protocol](text)), text)


def _permission(answer: Answer) -> dict[str, str]:
    decision = "ask" if answer.action == "ask" else "deny"
    return {"permissionDecision": decision, "permissionDecisionReason": answer.text}


def _claude(event: Event, answer: Answer) -> Body:
    if answer.action == "pass":  # "allow" would skip the user's own permission prompt
        return {"systemMessage": answer.text} if answer.text else None
    if event.moment == "edit":
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **_permission(answer)}}
    return {"decision": "block", "reason": answer.text}


def _codex(event: Event, answer: Answer) -> Body:
    """To Codex, "ask" is a failed hook, and the edit goes ahead."""
    return _claude(event, answer._replace(action="refuse") if answer.action == "ask" else answer)


def _cursor(event: Event, answer: Answer) -> Body:
    if answer.action == "pass":  # silence would count as a failure
        return {"permission": "allow"} if event.moment == "edit" else {}
    if event.moment == "edit":
        return {"permission": "deny", "user_message": answer.text, "agent_message": answer.text}
    return {"followup_message": answer.text}


def _gemini(event: Event, answer: Answer) -> Body:
    if answer.action == "pass":
        return {"systemMessage": answer.text} if answer.text else {}
    return {"decision": "deny", "reason": answer.text}


def _copilot(event: Event, answer: Answer) -> Body:
    # Under Claude's event names, the caller may read Claude's reply or Copilot's own.
    borrowed = "hook_event_name" in event.fields
    body = (_claude(event, answer) or {}) if borrowed else {}
    if answer.action == "pass":
        return {"type": "progress", "message": answer.text, **body} if answer.text else None
    if event.moment != "stop":
        body |= _permission(answer)
    if event.moment != "edit":
        body |= {"decision": "block", "reason": answer.text}
    return body


_PROTOCOLS: dict[str, Callable[[Event, Answer], Body]] = {
    "claude": _claude,
    "codex": _codex,
    "cursor": _cursor,
    "gemini": _gemini,
    "copilot": _copilot,
}

# For the agents that never end a loop themselves: a reply that holds an edit, and ends a stop.
LAST_WORDS: dict[str, Callable[[str], Body]] = {
    # At a stop, Codex reports this as a failed hook.
    "codex": lambda text: _codex(Event("codex", "codex", "edit"), Answer("refuse", text)),
    "gemini": lambda text: {
        "decision": "deny",
        "reason": text,
        "continue": False,
        "stopReason": text,
    },
}
