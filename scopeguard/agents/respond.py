"""From a payload to a reply. Whatever goes wrong, the reply neither passes nor traps."""

from contextlib import suppress

from scopeguard.agents import wording
from scopeguard.agents.answer import PASS, Answer, Reply
from scopeguard.agents.clients import CLIENTS
from scopeguard.agents.event import Event, read_event, unreadable_event
from scopeguard.agents.session import Session
from scopeguard.errors import CannotJudge


def respond(
    hook: str, payload: bytes, event_name: str | None = None, in_subdirectory: bool = False
) -> Reply:
    try:
        event = read_event(hook, payload, event_name)
    except CannotJudge as error:
        event = unreadable_event(hook, payload)
        return CLIENTS[hook].reply(event, _failed(event, error))
    try:
        answer = PASS if in_subdirectory and _has_shared_hooks(event) else _answer(event)
    except (Exception, KeyboardInterrupt) as error:
        answer = _failed(event, error)
    return CLIENTS[event.protocol].reply(event, answer)


def _has_shared_hooks(event: Event) -> bool:
    """Whether the agent has read the root's settings. Those that borrow Claude's always do."""
    return event.protocol != event.hook or (event.project / ".git").exists()


def _answer(event: Event) -> Answer:
    """Imported here, so that a broken installation is answered like any other failure."""
    match event.moment:
        case "start":
            from scopeguard.agents.at_start import answer
        case "edit":
            from scopeguard.agents.before_edit import answer
        case "edited":
            from scopeguard.agents.after_edit import answer
        case "stop":
            from scopeguard.agents.before_stop import answer
        case "settings":
            from scopeguard.agents.on_settings import answer
        case "end":
            from scopeguard.agents.at_end import answer
        case _:
            return Answer("pass", wording.NO_SUCH_HOOK)
    return answer(event)


def _failed(event: Event, error: BaseException) -> Answer:
    if event.moment == "edit":
        return Answer("ask", wording.failure(error, "edit"))
    if event.moment in ("unknown", "settings"):
        return Answer("refuse", wording.failure(error, event.moment))
    for_user = wording.failure(error, "other")
    if event.moment == "stop" and _is_first_failure(event, for_user):
        return Answer("refuse", wording.failure(error, "stop"))
    return Answer("pass", for_user)


def _is_first_failure(event: Event, for_user: str) -> bool:
    """A stop that cannot be judged is refused once, so that the agent tells its user."""
    with suppress(OSError, CannotJudge):
        sessions = (Session.around(directory, event) for directory in event.directories)
        if event.fields and (session := next(filter(None, sessions), None)):
            session.write("open", for_user)
            if session.read("failed"):
                return False
            if session.write("failed", True):
                return not event.continued
    return CLIENTS[event.protocol].is_first_stop(event)
