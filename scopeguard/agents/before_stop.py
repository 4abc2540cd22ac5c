"""Before the agent stops: judge the real diff, and send it back once with each new finding."""

from collections import Counter
from pathlib import Path

from scopeguard.agents import wording
from scopeguard.agents.answer import PASS, Answer
from scopeguard.agents.baseline import session_terms, usable_memory
from scopeguard.agents.clients import CLIENTS
from scopeguard.agents.compare import Findings, approved_by_user
from scopeguard.agents.event import Event
from scopeguard.agents.places import checkouts
from scopeguard.agents.session import Memory, Session, fingerprint
from scopeguard.commands.local import Terms, patch_for
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository

DEFAULT_ATTEMPTS = 3


def answer(event: Event) -> Answer:
    roots = checkouts(event.directories) or checkouts([Path.cwd()])
    if not roots:
        return Answer("pass", wording.NO_REPOSITORY)
    answers = []
    for root in roots:
        with Repository(str(root)) as repo:
            action, text, _ = _answer(Reader(repo), root, event)
        answers.append(Answer(action, wording.within(root, text) if text and roots[1:] else text))
    Session(roots[0], event).forget("failed")
    held = [each for each in answers if each.action == "refuse"]
    texts = (each.text for each in held or answers if each.text)
    return Answer("refuse" if held else "pass", "\n\n".join(texts))


def _answer(reader: Reader, root: Path, event: Event) -> Answer:
    session = Session(root, event)
    memory = usable_memory(reader.repo, session)
    if event.name == "SubagentStop" and memory and memory.subagent != event.subagent:
        return PASS  # it shares its parent's checkout, which is judged when the parent stops
    terms = session_terms(reader, memory)
    patch = patch_for(reader, terms, None)
    found = Findings.of(patch, terms.policy)
    at_start = Counter(session.found_at_start() if memory else ())
    older, newer = found.split(at_start)
    own = found.without(at_start | approved_by_user(session))
    approved = newer.without(Counter(own.fingerprints))

    memory = memory or Memory(terms.baseline.commit, patch.head, subagent=event.subagent)
    task = fingerprint(terms.started) if terms.started else None
    for_user = wording.left_open(
        own.values,
        approved.values,
        doubtful=older.values if memory.late else [],
        task_changed=memory.task not in (None, task),
    )
    elsewhere = for_user and event.subagent
    session.write("open", wording.within(root, for_user) if elsewhere else for_user)

    sent, unsent = own.split(Counter(memory.sent))
    if unsent and _may_send_back(event, terms, memory):
        kept = session.remember(memory._replace(sent=own.fingerprints, rounds=memory.rounds + 1))
        if kept or CLIENTS[event.protocol].is_first_stop(event):  # or the loop might never end
            return Answer("refuse", wording.sent_back(terms.policy.task, unsent.values))
    # A finding that was mended is forgotten, so the same edit is sent back if it returns.
    session.remember(memory._replace(sent=sent.fingerprints, rounds=0, task=task))
    return Answer("pass", for_user)


def _may_send_back(event: Event, terms: Terms, memory: Memory) -> bool:
    """Rounds are counted here, as Gemini forgets a refused stop once a tool has run."""
    limit = terms.policy.limits.get("attempts")
    interrupted = event.fields.get("status") in ("aborted", "error")
    return not interrupted and memory.rounds < (limit.value if limit else DEFAULT_ATTEMPTS)
