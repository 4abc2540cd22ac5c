"""`dependencies`: new code from outside, or the same name from a new place."""

import posixpath
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from scopeguard.errors import Unreadable
from scopeguard.model import SUBMODULE, TREE, Finding, Kind, Observation, Rule, Touch
from scopeguard.policy.terms import GROUP_KINDS
from scopeguard.rules.case import Case
from scopeguard.rules.groups import by_path, check_group, findings, sides, unreadable

if TYPE_CHECKING:
    from scopeguard.dependencies.project import ProjectSides

_RULE = "dependencies"
_NOUN = "A dependency file"


def check(case: Case) -> Iterator[Finding]:
    yield from check_group(case, _RULE, _NOUN, read_manifest)
    for touch in case.patch.direct:
        if SUBMODULE in (touch.old_mode, touch.new_mode) and case.extends_to(_RULE, touch):
            seen = by_path("A submodule", touch)
            yield from findings(case, _RULE, touch, seen, "Every submodule is a dependency")


def read_manifest(case: Case, touch: Touch) -> list[Observation] | None:
    if not touch.is_file or touch.ops <= case.policy.groups[_RULE].permit:
        return None
    from scopeguard.dependencies import ManifestEdit, review
    from scopeguard.dependencies.readers import reader_of

    old_path, (old, new) = touch.path, sides(case, touch)
    seen = _splits_go_module(case, touch)
    moves = _moves(case) if touch.op in ("add", "delete") and touch.reach == "direct" else {}
    if touch.path in moves and touch.op == "delete":
        return []  # it is judged at its new path
    if source := next((was for was, now in moves.items() if now == touch.path), None):
        old_path, old = source, case.patch.read(case.patch.by_path[source].old)
        if source not in moved(case):
            message = f"It moved from {source}, and may no longer apply to the same code or checks."
            seen.append(Observation("moved", message, before=source, after=touch.path))
    is_included = _RULE not in case.protection.covers(touch.path)
    try:
        return seen + review(
            ManifestEdit(old_path, touch.path, old, new), _project(case), is_included
        )
    except Unreadable as error:
        if not reader_of(touch.path):
            raise
        # Breaking a manifest for our parser must not get around a stricter level for these kinds.
        doubts = unreadable(_NOUN, touch, error)
        return seen + [each._replace(also=("new", "major", "source")) for each in doubts]


@lru_cache(maxsize=1)
def moved(case: Case) -> dict[str, str]:
    """Old path to new path, for the manifests that moved and are reached as they were before."""
    return {
        old: new
        for old, new in _moves(case).items()
        if _moves_with_its_directory(case, old, new) and case.reaches_alike(old, new)
    }


@lru_cache(maxsize=1)
def _moves(case: Case) -> dict[str, str]:
    """Renames of files that are read inside. An unguarded old self was never reviewed."""
    guarded = {
        touch.path
        for touch, cover in case.covered_by_name(_RULE)
        if touch.op in ("add", "delete") and touch.is_file and not (cover.always or cover.keys)
    }
    if len(guarded) < 2 or case.policy.groups[_RULE].permit & {"add", "delete"}:
        return {}
    from scopeguard.dependencies.readers import reader_of

    return {
        old: new
        for old, new in case.patch.renames.items()
        if {old, new} <= guarded and reader_of(old) and reader_of(old) == reader_of(new)
    }


def _moves_with_its_directory(case: Case, old: str, new: str) -> bool:
    """Most manifests apply to the directory that they are in, and requirements files to none."""
    from scopeguard.dependencies.readers import is_requirements

    if is_requirements(old):
        return True
    source, target = (posixpath.dirname(path) for path in (old, new))
    if (
        not source
        or case.patch.new.entry(source).mode == TREE
        or posixpath.basename(old) != posixpath.basename(new)
    ):
        return False
    renames = case.patch.renames.items()
    return all(now.startswith(f"{target}/") for was, now in renames if was.startswith(f"{source}/"))


@lru_cache(maxsize=1)
def _project(case: Case) -> "ProjectSides":
    from scopeguard.dependencies.project import ProjectFiles, ProjectSides

    return ProjectSides(ProjectFiles(case.patch.old), ProjectFiles(case.patch.new))


def _splits_go_module(case: Case, touch: Touch) -> list[Observation]:
    if touch.op != "add" or not touch.path.endswith("/go.mod"):
        return []
    old = case.patch.old
    directory = old.entry(touch.path.removesuffix("/go.mod"))
    files = old.trees.files(directory.id) if directory.mode == TREE else ()
    if any(path.endswith("_test.go") for path, _ in files):
        return [
            Observation("hidden", "A new module takes the tests below it out of `go test ./...`.")
        ]
    return []


RULE = Rule(
    name=_RULE,
    description="Dependencies run with the project's own rights.",
    level="review",
    kinds={
        **GROUP_KINDS,
        "new": Kind("A dependency was added."),
        "major": Kind("A dependency moves to a later major version."),
        "downgrade": Kind("A dependency goes back to an earlier version."),
        "floating": Kind("A fixed version becomes a range or a snapshot."),
        "source": Kind("A dependency comes from another place."),
        "hash": Kind("A download has other content at the same version."),
        "commit": Kind("A lock file names a commit, which could be a fork's."),
        "range": Kind("A locked version lies outside the range that asks for it."),
        "name": Kind("A project takes the name of a dependency."),
        "command": Kind("A lock file links a command to another file."),
        "setting": Kind("A setting of the installer was changed."),
        "build": Kind("A build file changes in more than a version."),
        "moved": Kind("A manifest moved, and may no longer apply as it did."),
        "minor": Kind("A version changes within its range or its major version.", "note"),
        "dropped": Kind("A dependency was removed.", "note"),
        "locked": Kind("A lock file gains a package that a manifest or an upgrade needs.", "note"),
        "local": Kind("A package of this repository is newly used, or has moved.", "note"),
    },
    check=check,
)
