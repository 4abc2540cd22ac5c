"""Judges past commits under one policy, to show what a gate would have stopped."""

import gc
import os
import signal
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import Commit, Revision
from scopeguard.judge import judge
from scopeguard.policy.terms import Policy

_BATCH = 50
_MAX_WORKERS = 8


class Judged(NamedTuple):
    commit: str
    subject: str
    verdict: str  # or "error", if it could not be judged
    stopped_by: dict[str, list[str]]  # each failing rule's paths
    error: str | None = None


def judge_all(reader: Reader, policy: Policy, commits: Sequence[Commit]) -> Iterator[Judged]:
    """In order. A long history is shared out among the processors, in runs of neighbours."""
    # Notes stop nothing, and old signatures are left out: the question is who gets asked.
    levels = {rule: "off" if level == "note" else level for rule, level in policy.levels.items()}
    policy = policy._replace(levels=levels, signers={})
    if len(commits) <= _BATCH:
        yield from (_judge_commit(reader, policy, commit) for commit in commits)
        return
    batches = [commits[start : start + _BATCH] for start in range(0, len(commits), _BATCH)]
    workers = min(len(batches), os.cpu_count() or 1, _MAX_WORKERS)
    pool = ProcessPoolExecutor(workers, initializer=_prepare_worker)
    try:
        for batch in pool.map(partial(_judge_batch, policy), batches):
            yield from batch
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it, once


def _judge_batch(policy: Policy, commits: Sequence[Commit]) -> list[Judged]:
    gc.collect()  # the collector is off, and a worker lives long
    with Repository() as repo:
        reader = Reader(repo)
        return [_judge_commit(reader, policy, commit) for commit in commits]


def _judge_commit(reader: Reader, policy: Policy, commit: Commit) -> Judged:
    subject = commit.message.partition("\n")[0]
    try:
        patch = reader.replacing(Revision(commit.parents[0], commit.parents[0]), commit.id)
        report = judge(patch, policy)
    except CannotJudge as error:
        return Judged(commit.id, subject, "error", {}, str(error))
    stopped_by: dict[str, list[str]] = defaultdict(list)
    for rule, path in dict.fromkeys((f.rule, f.path) for f in report.findings if f.fails):
        stopped_by[rule] += [path] if path else []
    return Judged(commit.id, subject, report.verdict, dict(stopped_by))


def summarise(results: Iterable[Judged]) -> dict[str, Any]:
    """Counts are of commits, the most frequent first."""
    commits = list(results)
    rules = Counter(rule for each in commits for rule in each.stopped_by)
    paths = {
        rule: Counter(path for each in commits for path in each.stopped_by.get(rule, ()))
        for rule in rules
    }
    verdicts = Counter(each.verdict for each in commits)
    return {
        "version": 1,
        "judged": len(commits),
        "verdicts": {v: verdicts[v] for v in ("ready", "needs-approval", "blocked", "error")},
        "rules": {
            rule: {"commits": number, "paths": dict(paths[rule].most_common())}
            for rule, number in rules.most_common()
        },
        "commits": [each._asdict() for each in commits],
    }
