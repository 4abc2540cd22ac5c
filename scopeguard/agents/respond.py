"""From a payload to a reply. Whatever goes wrong, the reply neither passes nor traps."""

from contextlib import suppress
from importlib import import_module

from scopeguard.agents import wording
from scopeguard.agents.event import Event, read_event, unreadable_event
from scopeguard.agents.replies import LAST_WORDS, Answer, Reply, last_word, reply
from scopeguard.errors import CannotJudge

_MODULES = {"start": "at_start", "edit": "before_edit", "stop": "before_stop"}
MAX_BLIND_REFUSALS = 8  # as many as the agents that have a cap of their own allow


def respond(hook: str, payload: bytes, event_name: str | None = None) -> Reply:
    try:
        event = read_event(hook, payload, event_name)
    except CannotJudge as error:
        event = unreadable_event(hook, payload)
        answer = _failed(event, error)
        if event.moment == "unknown" and hook in LAST_WORDS and not _may_refuse_again(event):
            return last_word(hook, answer.text)
        return reply(event, answer)
    if event.moment not in _MODULES:
        return reply(event, Answer("pass", wording.NO_SUCH_HOOK))
    try:
        # Imported here, so that a broken installation is answered like any other failure.
        answer = import_module(f"{__package__}.{_MODULES[event.moment]}").answer(event)
    except (Exception, KeyboardInterrupt) as error:
        answer = _failed(event, error)
    return reply(event, answer)


def _may_refuse_again(event: Event) -> bool:
    """Counts unreadable payloads. Each may be a stop, which a refusal would only bring back."""
    with suppress(Exception):  # with no count, there is no knowing that the loop will end
        from scopeguard.agents.session import Session
        from scopeguard.git.repository import Repository

        with Repository() as repo:
            session = Session(repo, event)
            count = ((session.read("unreadable") or 0) + 1) % (MAX_BLIND_REFUSALS + 1)
            return session.write("unreadable", count) and count > 0
    return False


def _failed(event: Event, error: BaseException) -> Answer:
    if event.moment == "start" or (event.moment == "stop" and event.continued):
        return Answer("pass", wording.failure(error, "other"))
    text = wording.failure(error, event.moment)
    return Answer("ask" if event.moment == "edit" else "refuse", text)
