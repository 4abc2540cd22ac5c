"""When a session starts: record what is there, so that the agent is not blamed for it."""

from scopeguard.agents.baseline import session_terms
from scopeguard.agents.event import Event
from scopeguard.agents.places import checkouts
from scopeguard.agents.replies import PASS, Answer
from scopeguard.agents.session import Memory, Session
from scopeguard.agents.starting_state import record_start
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import reference


def answer(event: Event) -> Answer:
    source = event.fields.get("source")
    for root in checkouts(event.directories):
        with Repository(str(root)) as repo:
            reader, session = Reader(repo), Session(repo, event)
            # Sessions without an id share one record, which each new one replaces.
            if session.recall() and (event.session or source in ("resume", "compact")):
                continue
            if source == "compact":  # the agent has long been at work; nothing here is excused
                baseline = session_terms(reader, None).baseline
                session.remember(Memory(baseline.commit, reference(repo, "HEAD")))
            else:
                record_start(reader, session, late=source == "resume")
    return PASS
