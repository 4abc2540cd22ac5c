"""Judges past commits under one policy."""

import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import parent_process
from multiprocessing.util import Finalize
from typing import NamedTuple

from scopeguard.commands.bots import is_bot
from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import Commit, Revision, read_commit
from scopeguard.judge import judge
from scopeguard.policy.terms import Policy, Task

_ALONE = 50  # commits that are not worth a second process
_BATCH = 25
_MAX_WORKERS = 8


class Reason(NamedTuple):
    """A finding that stops a commit."""

    rule: str
    kind: str
    path: str | None
    subject: str
    message: str

    @property
    def label(self) -> str:
        return f"{self.rule}.{self.kind}"


class AuditedCommit(NamedTuple):
    commit: str
    subject: str
    author: str
    verdict: str  # or "error", if it could not be judged
    reasons: tuple[Reason, ...] = ()
    error: str | None = None
    task: str | None = None  # one that would have let it in, going by its author

    @property
    def by_bot(self) -> bool:
        return is_bot(self.author)


def judge_all(
    reader: Reader, policy: Policy, tasks: Sequence[Task], commits: Sequence[Commit]
) -> Iterator[AuditedCommit]:
    """In order. A long history is shared out among the processors, in runs of neighbours."""
    # Notes stop nothing, and old signatures are left out: the question is who gets asked.
    levels = {rule: "off" if level == "note" else level for rule, level in policy.levels.items()}
    policy = policy._replace(levels=levels, signers={})
    if len(commits) <= _ALONE:
        yield from (_judge_commit(reader, policy, tasks, commit) for commit in commits)
        return
    batches = [commits[start : start + _BATCH] for start in range(0, len(commits), _BATCH)]
    workers = min(len(batches), os.cpu_count() or 1, _MAX_WORKERS)
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(policy, tasks))
    try:
        for batch in pool.map(_judge_batch, batches):
            yield from batch
    finally:
        pool.shutdown(cancel_futures=True)


_judge_in_worker: "partial[AuditedCommit]"


def _start_worker(policy: Policy, tasks: Sequence[Task]) -> None:
    """One reader serves all of a worker's commits, since neighbours share most of their files."""
    global _judge_in_worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it, once
    threading.Thread(target=_end_with_parent, daemon=True).start()
    repo = Repository()
    Finalize(None, repo.close, exitpriority=0)
    _judge_in_worker = partial(_judge_commit, Reader(repo), policy, tasks)


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _judge_batch(commits: Sequence[Commit]) -> list[AuditedCommit]:
    return list(map(_judge_in_worker, commits))


def _judge_commit(
    reader: Reader, policy: Policy, tasks: Sequence[Task], commit: Commit
) -> AuditedCommit:
    audited = AuditedCommit(commit.id, commit.message.partition("\n")[0], commit.author, "error")
    try:
        # A merge is the work of whoever wrote its branch.
        if len(commit.parents) > 1:
            audited = audited._replace(author=read_commit(reader.repo, commit.parents[1]).author)
        patch = reader.replacing(Revision(commit.parents[0], commit.parents[0]), commit.id)
        report = judge(patch, policy, excerpts=False)
        admitting = (
            task.brief.name
            for task in (tasks if report.verdict != "ready" else ())
            if audited.author.lower() in (author.lstrip("@").lower() for author in task.authors)
            and judge(patch, policy.under(task, may_widen=True), excerpts=False).verdict == "ready"
        )
        task = next(admitting, None)
    except CannotJudge as error:
        return audited._replace(error=str(error))
    reasons = (
        Reason(f.rule, f.kind, f.path, f.subject, f.message) for f in report.findings if f.fails
    )
    return audited._replace(verdict=report.verdict, reasons=tuple(reasons), task=task)
