"""Audited commits, counted: as JSON, and as lines for people. Counts are of commits."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from scopeguard.commands.audit.advice import suggestions
from scopeguard.commands.audit.history import AuditedCommit
from scopeguard.commands.bots import TASK_NAME, TASK_PATH
from scopeguard.model import count
from scopeguard.policy.terms import POLICY_PATH, Policy

_PATHS_SHOWN = 3
_COMMITS_SHOWN = 5


def summarise(commits: Sequence[AuditedCommit], policy: Policy) -> dict[str, Any]:
    verdicts = Counter(each.verdict for each in commits)
    authors = {
        "people": [c for c in commits if not c.by_bot],
        "bots": [c for c in commits if c.by_bot],
    }
    return {
        "version": 1,
        "judged": len(commits),
        "verdicts": {v: verdicts[v] for v in ("ready", "needs-approval", "blocked", "error")},
        "authors": {
            name: {"commits": len(own), "stopped": sum(bool(each.reasons) for each in own)}
            for name, own in authors.items()
        },
        "rules": _counted(commits, "rule"),
        "kinds": {
            label: {**found, "bots": sum(label in _names(c, "label") for c in authors["bots"])}
            for label, found in _counted(commits, "label").items()
        },
        "tasks": dict(Counter(each.task for each in commits if each.task).most_common()),
        "suggestions": [
            {**relaxation._asdict(), "saves": saves}
            for relaxation, saves in suggestions(commits, policy)
        ],
        "commits": list(map(_commit, commits)),
    }


def _names(commit: AuditedCommit, by: str) -> dict[str, list[str]]:
    """The paths that stopped a commit, under each reason's `rule` or `label`."""
    paths: dict[str, dict[str, None]] = {}
    for reason in commit.reasons:
        paths.setdefault(getattr(reason, by), {}).update({reason.path: None} if reason.path else {})
    return {name: list(found) for name, found in paths.items()}


def _counted(commits: Sequence[AuditedCommit], by: str) -> dict[str, Any]:
    stopped = [_names(each, by) for each in commits]
    return {
        name: {
            "commits": number,
            "paths": dict(Counter(p for each in stopped for p in each.get(name, ())).most_common()),
        }
        for name, number in Counter(name for each in stopped for name in each).most_common()
    }


def _commit(commit: AuditedCommit) -> dict[str, Any]:
    return {
        **commit._asdict(),
        "bot": commit.by_bot,
        "stopped_by": _names(commit, "rule"),
        "reasons": [reason._asdict() for reason in commit.reasons],
    }


def summary_lines(summary: dict[str, Any], origin: str, has_bot_task: bool) -> Iterator[str]:
    total, verdicts = summary["judged"], summary["verdicts"]
    for label, found in summary["kinds"].items():
        bots = f", {found['bots']:,} by bots" if found["bots"] else ""
        yield f"{label}: {_share(found['commits'], total)}{bots}"
        for path, number in islice(found["paths"].items(), _PATHS_SHOWN):
            yield f"  {number:>5,}  {path}"
        if len(found["paths"]) > _PATHS_SHOWN:
            yield f"         and {count(len(found['paths']) - _PATHS_SHOWN, 'other path')}"
    yield from [""] if summary["kinds"] else []
    yield from _recent([each for each in summary["commits"] if each["verdict"] != "ready"])
    yield from _advice(summary, has_bot_task)
    parts = [f"{_share(verdicts['needs-approval'], total)} would have needed approval"]
    parts += [f"{_share(verdicts['blocked'], total)} been blocked"] if verdicts["blocked"] else []
    parts += (
        [f"{_share(verdicts['error'], total)} could not be judged"] if verdicts["error"] else []
    )
    yield f"Of {count(total, 'commit')}, {', '.join(parts)}. Policy: {origin}."
    if summary["authors"]["bots"]["commits"]:
        shares = [
            f"{_share(own['stopped'], own['commits'])} of {own['commits']:,} by {name}"
            for name, own in summary["authors"].items()
        ]
        yield f"Stopped: {'; '.join(shares)}."


def _share(number: int, total: int) -> str:
    return f"{number:,} ({number / max(total, 1):.0%})"


def _recent(stopped: list[dict[str, Any]]) -> Iterator[str]:
    if stopped:
        yield "Most recently stopped:"
        for each in stopped[:_COMMITS_SHOWN]:
            labels = dict.fromkeys(f"{r['rule']}.{r['kind']}" for r in each["reasons"])
            why = each["error"] or ", ".join(labels)
            yield f"  {each['commit'][:7]}  {each['subject'][:60]}  ({why})"
        yield ""


def _advice(summary: dict[str, Any], has_bot_task: bool) -> Iterator[str]:
    for name, saved in summary["tasks"].items():
        task = f"The task {name}"
        if name == TASK_NAME and not has_bot_task:
            task = f"{TASK_PATH}, which `scopeguard init` writes,"
        yield f"{task} would let in {_share(saved, summary['judged'])}."
        yield "  That is an estimate from commits' authors; a gate asks the host who pushed."
        yield ""
    if summary["suggestions"]:
        yield f"These lines in {POLICY_PATH} would save the most approvals, each after those above:"
        for each in summary["suggestions"]:
            yield f"  {each['saves']:>5,}  [{each['table']}] {each['line']}"
            yield f"         {each['gives_up']}"
        yield ""
