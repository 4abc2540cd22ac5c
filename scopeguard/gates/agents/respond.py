"""From a payload to a reply. Whatever goes wrong, the reply neither passes nor traps."""

from importlib import import_module

from scopeguard.errors import CannotJudge
from scopeguard.gates.agents import wording
from scopeguard.gates.agents.event import Event, read_event, unreadable_event
from scopeguard.gates.agents.replies import Answer, Reply, reply

_MODULES = {"start": "at_start", "edit": "before_edit", "stop": "before_stop"}


def respond(hook: str, payload: bytes) -> Reply:
    try:
        event = read_event(hook, payload)
    except CannotJudge as error:
        event = unreadable_event(hook, payload)
        return reply(event, _failed(event, error))
    if event.moment not in _MODULES:
        return reply(event, Answer("pass", wording.NO_SUCH_HOOK))
    try:
        # Imported here, so that a broken installation is answered like any other failure.
        answer = import_module(f"{__package__}.{_MODULES[event.moment]}").answer(event)
    except (Exception, KeyboardInterrupt) as error:
        answer = _failed(event, error)
    return reply(event, answer)


def _failed(event: Event, error: BaseException) -> Answer:
    if event.moment == "start" or (event.moment == "stop" and event.continued):
        return Answer("pass", wording.failure(error, "other"))
    text = wording.failure(error, event.moment)
    return Answer("ask" if event.moment == "edit" else "refuse", text)
