"""Judges past commits under one policy, to show what a gate would have stopped."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Reader
from scopeguard.git.revisions import Commit, Revision
from scopeguard.judge import judge
from scopeguard.policy.terms import Policy


class Judged(NamedTuple):
    commit: str
    subject: str
    verdict: str  # or "error", if it could not be judged
    stopped_by: dict[str, list[str]]  # each failing rule's paths
    error: str | None = None


def judge_commit(reader: Reader, policy: Policy, commit: Commit) -> Judged:
    """Against its first parent. Old signatures are left out: the question is who gets asked."""
    subject = commit.message.partition("\n")[0]
    try:
        patch = reader.replacing(Revision(commit.parents[0], commit.parents[0]), commit.id)
        report = judge(patch, policy._replace(signers={}))
    except CannotJudge as error:
        return Judged(commit.id, subject, "error", {}, str(error))
    stopped_by: dict[str, list[str]] = defaultdict(list)
    for rule, path in dict.fromkeys((f.rule, f.path) for f in report.findings if f.fails):
        stopped_by[rule] += [path] if path else []
    return Judged(commit.id, subject, report.verdict, dict(stopped_by))


def without_notes(policy: Policy) -> Policy:
    """Notes stop nothing, so an audit need not work them out."""
    levels = policy.levels
    return policy._replace(levels={k: "off" if v == "note" else v for k, v in levels.items()})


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
