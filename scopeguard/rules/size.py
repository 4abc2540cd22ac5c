"""`size`: a patch past `[limits]`."""

from collections.abc import Iterator

from scopeguard.git.blobs import changed_lines
from scopeguard.git.patch import Patch
from scopeguard.git.repository import TooLarge
from scopeguard.git.revisions import tree_of
from scopeguard.model import SUBMODULE, Finding, Kind, Observation, Rule, count
from scopeguard.rules.case import Case

_ENOUGH_LINES = 100_000  # this far past the limit, the exact figure is not worth the wait


def check(case: Case) -> Iterator[Finding]:
    counters = {"files": _files, "lines": _lines, "commits": _commits}
    for name, measure in counters.items():
        limit = case.policy.limits.get(name)
        if limit and (excess := measure(case.patch, limit.value)):
            seen = Observation(name, f"The patch {excess}; the limit is {limit.value:,}.")
            remedy = "Squash its commits" if name == "commits" else "Split it"
            yield case.finding("size", None, seen, remedy, f"Set by limits.{name} ({limit.place})")


def _files(patch: Patch, limit: int) -> str | None:
    if len(patch.direct) <= limit:
        return None
    files = len(patch.direct) - len(patch.renames)
    return f"changes {count(files, 'file')}" if files > limit else None


def _lines(patch: Patch, limit: int) -> str | None:
    targets, total = set(patch.renames.values()), 0
    for touch in patch.direct:
        if touch.path in targets:
            continue
        after = patch.by_path[patch.renames.get(touch.path, touch.path)]
        old = None if touch.old_mode == SUBMODULE else touch.old
        new = None if after.new_mode == SUBMODULE else after.new
        try:
            total += changed_lines(patch.read(old), patch.read(new)) if old != new else 0
        except TooLarge:
            return f"changes {touch.path}, whose lines are too many to count"
        if total > limit + _ENOUGH_LINES:
            return f"changes at least {total:,} lines"
    return f"changes {count(total, 'line')}" if total > limit else None


def _commits(patch: Patch, limit: int) -> str | None:
    """Merges do not count, nor do empty commits such as approvals."""
    if len(patch.commits) <= limit:
        return None
    commits = sum(
        commit.tree != tree_of(patch.repo, next(iter(commit.parents), None))
        for commit in patch.commits
        if len(commit.parents) < 2
    )
    return f"has {count(commits, 'commit')}" if commits > limit else None


RULE = Rule(
    name="size",
    description="A patch that is too large cannot be reviewed with care.",
    level="review",
    kinds={
        "files": Kind("It changes more files than the limit."),
        "lines": Kind("It changes more lines than the limit."),
        "commits": Kind("It has more commits than the limit."),
    },
    check=check,
)
