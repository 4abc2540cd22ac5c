"""Before the agent stops: judge the real diff, and send it back once with each finding."""

import os
from pathlib import Path

from scopeguard.agents import wording
from scopeguard.agents.baseline import session_terms
from scopeguard.agents.blame import worsened
from scopeguard.agents.event import Event
from scopeguard.agents.places import checkouts
from scopeguard.agents.replies import Answer
from scopeguard.agents.session import Memory, Session, fingerprint
from scopeguard.agents.starting_state import starting_patch
from scopeguard.commands.local import Terms, patch_for
from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Patch, Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import reference
from scopeguard.judge import judge
from scopeguard.model import Finding
from scopeguard.policy.started import started_file

DEFAULT_ATTEMPTS = 3


def answer(event: Event) -> Answer:
    roots = checkouts(event.directories) or checkouts([Path.cwd()])
    if not roots:
        return Answer("pass", wording.NO_REPOSITORY)
    answers = []
    for root in roots:
        with Repository(str(root)) as repo:
            action, text = _Stop(Reader(repo), event).answer()
        answers.append(Answer(action, wording.within(root, text) if text and roots[1:] else text))
    held = [each for each in answers if each.action == "refuse"]
    texts = (each.text for each in held or answers if each.text)
    return Answer("refuse" if held else "pass", "\n\n".join(texts))


class _Stop:
    def __init__(self, reader: Reader, event: Event) -> None:
        self._reader, self._event = reader, event
        self._session = Session(reader.repo, event)
        self._memory = self._session.recall()

    def answer(self) -> Answer:
        terms = None
        try:
            terms = session_terms(self._reader, self._memory)
            patch = patch_for(self._reader, terms, None)
            report = judge(patch, terms.policy)
            findings = [finding for finding in report.findings if finding.fails]
            blamed, doubtful = self._apportion(terms, patch, findings)
        except CannotJudge as error:
            if self._send_back(terms, {fingerprint(error.args)}):
                return Answer("refuse", wording.failure(error, "stop"))
            return Answer("pass", wording.failure(error, "other"))
        marks = [_mark(finding) for finding in blamed]
        if unsent := self._send_back(terms, set(marks)):
            fresh = [finding for finding, mark in zip(blamed, marks, strict=True) if mark in unsent]
            return Answer("refuse", wording.sent_back(report, fresh))
        return Answer("pass", wording.left_open(blamed, doubtful, self._task_changed(terms)))

    def _task_changed(self, terms: Terms) -> bool:
        """True once for each change. The agent could have made it, so its user should know."""
        memory, task = self._memory, fingerprint(terms.started) if terms.started else None
        if memory is None or memory.task == task:
            return False
        self._session.remember(memory._replace(task=task))
        return memory.task is not None

    def _apportion(
        self, terms: Terms, patch: Patch, findings: list[Finding]
    ) -> tuple[list[Finding], list[Finding]]:
        """The findings that the agent answers for, and those that it only may have caused."""
        memory, reader = self._memory, self._reader
        if not findings:
            return [], []
        if memory and (start := starting_patch(reader, self._session, memory)):
            blamed = worsened(reader, terms.policy, start, patch, findings)
            if not memory.late:
                return blamed, []
        elif terms.started and len(terms.started.starts) == 1:
            began = started_file(reader.repo.git_dir).stat().st_mtime_ns
            root = reader.repo.require_work_tree()
            blamed = [
                finding
                for finding in findings
                if any(_changed_at(root / cause.path) >= began for cause in finding.causes)
            ]
        else:
            return findings, []
        subjects = {(finding.rule, finding.path) for finding in blamed}
        return blamed, [f for f in findings if (f.rule, f.path) not in subjects]

    def _send_back(self, terms: Terms | None, marks: set[str]) -> set[str]:
        """Which of these to send the agent back with now; none once its attempts are spent."""
        event, head = self._event, reference(self._reader.repo, "HEAD")
        memory = self._memory or Memory(terms.baseline.commit if terms else head, head)
        limit = terms and terms.policy.limits.get("attempts")
        new_turn = memory.continued and not event.continued
        rounds = 0 if new_turn or not marks else memory.rounds
        unsent = marks.difference(memory.sent)
        interrupted = event.fields.get("status") in ("aborted", "error")
        if interrupted or rounds >= (limit.value if limit else DEFAULT_ATTEMPTS):
            unsent = set()
        # A finding that was mended is forgotten, so the same edit is sent back if it returns.
        sent = sorted(marks.intersection(memory.sent) | unsent)
        rounds += bool(unsent)
        self._memory = memory._replace(sent=sent, rounds=rounds, continued=event.continued)
        kept = self._session.remember(self._memory)  # if not, only the agent's own flag ends a loop
        return unsent if kept or not event.continued else set()


def _mark(finding: Finding) -> str:
    """Changes with the file's content. A limit is one finding, however the patch grows."""
    content = [(cause.path, cause.new, cause.new_mode) for cause in finding.causes]
    return fingerprint((finding.rule, finding.path, content if finding.path else finding.basis))


def _changed_at(file: Path) -> int:
    """For a deleted file, when its directory last changed. No program can set a ctime back."""
    return next(p for p in (file, *file.parents) if os.path.lexists(p)).lstat().st_ctime_ns
