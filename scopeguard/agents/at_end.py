"""When a session ends: repeat what was left open, since `claude -p` has shown none of it."""

from scopeguard.agents.answer import Answer
from scopeguard.agents.event import Event
from scopeguard.agents.session import Session


def answer(event: Event) -> Answer:
    session = Session.around(event.directories[0], event)
    texts = session.read_in_every_worktree("open") if session and event.protocol == "claude" else []
    return Answer("pass", "\n\n".join(text for text in texts if text and isinstance(text, str)))
