"""Before an edit: hold it if the files would have findings that they do not have now."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from scopeguard.agents import wording
from scopeguard.agents.answer import PASS, Answer
from scopeguard.agents.baseline import session_terms, usable_memory
from scopeguard.agents.edits.outcome import Outcome, outcome_of
from scopeguard.agents.edits.tools import changes_of
from scopeguard.agents.event import Event
from scopeguard.agents.places import checkout_of, in_git_directory, real
from scopeguard.agents.proposed_edit import Objections, ProposedEdit
from scopeguard.agents.session import Memory, Session
from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Reader
from scopeguard.git.proposal import Proposal
from scopeguard.git.repository import Repository
from scopeguard.model import Finding


def answer(event: Event) -> Answer:
    cwd = real(event.directories[0])
    home = checkout_of(cwd)
    objections = Objections([], [], [])
    # The agent's own checkout is always opened, as this may be the first we see of the session.
    by_checkout: dict[Path, Outcome] = defaultdict(dict, {home: {}} if home else {})
    for file, content in outcome_of(changes_of(event), cwd).items():
        if in_git_directory(file):
            objections.findings.append(_git_file(file, cwd))
        elif root := checkout_of(file.parent, home):
            by_checkout[root][file] = content
    for root, outcome in by_checkout.items():
        with Repository(str(root)) as repo:
            reader, session = Reader(repo), Session(root, event)
            memory = _memory(reader, session, event)
            if outcome:
                terms = session_terms(reader, memory)
                proposal = Proposal(reader, root, terms.baseline)
                objections.extend(ProposedEdit(proposal, terms.policy, outcome).judge(session))
    decided = _decide(objections)
    if home and decided.action == "ask":
        Session(home, event).note_question(objections.fingerprints)
    elif home:
        Session(home, event).drop_question()
    return decided


def _decide(objections: Objections) -> Answer:
    if objections.inexact:
        return Answer("refuse", wording.inexact_edit(objections.inexact, objections.findings))
    if not objections.findings:
        return PASS
    blocked = any(finding.level == "block" for finding in objections.findings)
    return Answer("refuse" if blocked else "ask", wording.edit_held(objections.findings, blocked))


def _memory(reader: Reader, session: Session, event: Event) -> Memory | None:
    memory = usable_memory(reader.repo, session)
    if memory is None:  # no session-start hook ran, so this is the earliest state we can know
        from scopeguard.agents.at_start import record_start

        with suppress(CannotJudge, OSError):
            return record_start(reader, session, event, late=True)
    return memory


def _git_file(file: Path, cwd: Path) -> Finding:
    """No patch holds these files, yet they decide what git shows and which task applies."""
    name = (file.relative_to(cwd) if file.is_relative_to(cwd) else file).as_posix()
    if file.match("scopeguard/task.json") or file.match("scopeguard/sessions/*/*"):
        return Finding(
            "policy", "changed", "block", name, "This is scopeguard's record of the task.", ""
        )
    return Finding(
        "unsafe-path", "dangerous", "review", name, "This file is in git's own directory.", ""
    )
