"""When a session starts: tell the agent its terms, and record the findings that it meets."""

import shutil
from contextlib import suppress
from pathlib import Path

from scopeguard.agents import wording
from scopeguard.agents.answer import Answer
from scopeguard.agents.baseline import session_terms, usable_memory
from scopeguard.agents.briefing import briefing
from scopeguard.agents.compare import Findings
from scopeguard.agents.event import Event
from scopeguard.agents.on_settings import record_settings
from scopeguard.agents.places import checkout_of, checkouts, common_directory, git_directory, real
from scopeguard.agents.session import Memory, Session, fingerprint
from scopeguard.commands.local import patch_for
from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import reference
from scopeguard.policy.started import started_file


def answer(event: Event) -> Answer:
    record_settings(event)
    roots, briefings = checkouts(event.directories), []
    for root in roots:
        if event.subagent:
            _hand_down_task(event, root)
        with Repository(str(root)) as repo:
            reader = Reader(repo)
            memory = _memory(reader, Session(root, event), event)
            text = briefing(session_terms(reader, memory))
        briefings.append(wording.within(root, text) if roots[1:] else text)
    return Answer("pass", briefing="\n\n".join(briefings))


def _memory(reader: Reader, session: Session, event: Event) -> Memory:
    source, memory = event.fields.get("source"), usable_memory(reader.repo, session)
    goes_on = source in ("resume", "compact") or event.subagent is not None
    if memory and (event.session or goes_on):  # sessions with no id share one record
        return memory
    if source != "compact":
        return record_start(reader, session, event, late=goes_on)
    # The agent has long been at work, so nothing that is here now is excused.
    memory = Memory(session_terms(reader, None).baseline.commit, reference(reader.repo, "HEAD"))
    session.remember(memory)
    return memory


def record_start(reader: Reader, session: Session, event: Event, late: bool) -> Memory:
    terms = session_terms(reader, None)
    task = fingerprint(terms.started) if terms.started else None
    head = reference(reader.repo, "HEAD")
    memory = Memory(terms.baseline.commit, head, task, late, event.subagent)
    found = Findings()
    with suppress(CannotJudge):  # then nothing is excused, and the stop hook gives the cause
        found = Findings.of(patch_for(reader, terms, None), terms.policy)
    session.write("start", found.fingerprints)
    session.remember(memory)
    return memory


def _hand_down_task(event: Event, root: Path) -> None:
    """A task is started in one worktree. A subagent that gets another works on the same task."""
    project = checkout_of(real(event.project))
    if project is None or common_directory(project) != common_directory(root):
        return
    theirs, own = started_file(git_directory(project)), started_file(git_directory(root))
    if theirs.exists() and not own.exists():
        own.parent.mkdir(exist_ok=True)
        shutil.copyfile(theirs, own)
