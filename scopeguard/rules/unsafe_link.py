"""`unsafe-link`: a new or changed link that leads where no review can follow."""

from collections.abc import Iterator

from scopeguard.git.snapshot import MAX_HOPS
from scopeguard.model import Finding, Kind, Observation, Rule
from scopeguard.rules.case import Case

_FAULTS = {
    "outside": "leads out of the repository",
    "git": "leads into .git",
    "root": "names the repository's root, and so gives every file a second name",
    "loop": f"loops, or passes through more than {MAX_HOPS} links",
}


def check(case: Case) -> Iterator[Finding]:
    patch = case.patch
    for path, _ in patch.links:
        if not (end := patch.new.resolve(path)).fault:
            continue
        # An old link can turn unsafe through a new one on its way.
        changed = next((patch.by_path[link] for link in end.links if link in patch.by_path), None)
        if changed and (changed.path == path or not patch.new.resolve(changed.path).fault):
            subject = "The link" if changed.path == path else f"Through this link, {path}"
            yield case.finding(
                "unsafe-link",
                changed,
                Observation(end.fault, f"{subject} {_FAULTS[end.fault]}.", path),
                "Point it at a path inside the repository",
                basis=f"It points at {patch.read(changed.new)[:200].decode(errors='replace')}",
            )


RULE = Rule(
    name="unsafe-link",
    description="A link can lead where no review follows.",
    level="review",
    kinds={
        "outside": Kind("It leads out of the repository."),
        "git": Kind("It leads into .git."),
        "root": Kind("It names the repository's root."),
        "loop": Kind("It never ends."),
    },
    check=check,
)
