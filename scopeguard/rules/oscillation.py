"""`oscillation`: a file that flips between the same contents, as when an agent is stuck."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from scopeguard.git.changes import changes
from scopeguard.git.revisions import history, tree_of
from scopeguard.model import Finding, Kind, Rule
from scopeguard.rules.case import Case

MAX_COMMITS = 200
_RETURNS = 2  # one return is an ordinary revert


def check(case: Case) -> Iterator[Finding]:
    patch = case.patch
    if patch.head is None:
        return
    own = history(patch.repo, patch.head, patch.baseline.commit, first_parent=True)
    commits = [commit for commit in islice(own, MAX_COMMITS) if len(commit.parents) == 1]
    if len(commits) <= _RETURNS:
        return
    versions: dict[str, list[tuple[str | None, int]]] = defaultdict(list)
    for commit in reversed(commits):
        for touch in changes(patch.repo, tree_of(patch.repo, commit.parents[0]), commit.tree):
            seen = versions[touch.path]
            seen += [] if seen else [(touch.old, touch.old_mode)]
            seen.append((touch.new, touch.new_mode))
    for path, seen in versions.items():
        if (returns := len(seen) - len(set(seen))) >= _RETURNS:
            yield Finding(
                rule="oscillation",
                kind="flip",
                level=case.policy.levels["oscillation.flip"],
                path=path,
                message=f"The file went back to an earlier content {returns} times.",
                remedy="Settle which version is right, and squash the rest",
                causes=(patch.by_path[path],) if path in patch.by_path else (),
            )


RULE = Rule(
    name="oscillation",
    description="A file that flips between the same contents suggests a stuck agent.",
    level="note",
    kinds={
        "flip": Kind("A file went back to an earlier content more than once."),
    },
    check=check,
)
