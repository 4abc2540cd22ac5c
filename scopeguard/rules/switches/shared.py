"""What the finders of switches have in common."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from scopeguard.git.snapshot import Snapshot
from scopeguard.model import ABSENT, TREE, Observation
from scopeguard.rules.case import Case

Switch = tuple[str, Observation]  # the rule whose judge is hidden, and how


def directory_of(path: str) -> str:
    """With its slash; empty for the root."""
    return path[: path.rfind("/") + 1]


def directories_above(path: str) -> Iterator[str]:
    """The nearest first, and the root last."""
    while path:
        path = directory_of(path.removesuffix("/"))
        yield path


def files_below(side: Snapshot, directory: str) -> list[str]:
    entry = side.entry(directory.removesuffix("/"))
    files = side.trees.files(entry.id, directory) if entry.mode == TREE else ()
    return sorted(path for path, _ in files)


def first_and_others(paths: list[str]) -> str:
    return paths[0] + (f" and {len(paths) - 1:,} more" if paths[1:] else "")


def dependencies_at(case: Case, path: str, is_manifest: Callable[[str], object]) -> set[str]:
    """The outside packages that the baseline's manifests above a path ask for."""
    old, names = case.patch.old, set()
    for directory in directories_above(path):
        for name in filter(is_manifest, old.names_in(directory)):
            names |= _declared(directory + name, old.read(directory + name) or b"")
    return names


@lru_cache(maxsize=64)
def _declared(path: str, data: bytes) -> set[str]:
    from scopeguard.dependencies import declared

    return declared(path, data)


def stands_in(rule: str, name: str) -> Switch:
    return rule, Observation("hidden", f"An import of {name} now finds this file first.", name)


def existed(case: Case, path: str) -> bool:
    return case.patch.old.entry(path).mode != ABSENT


def staying(case: Case, paths: list[str]) -> list[str]:
    return [path for path in paths if existed(case, path) and case.patch.new.entry(path).id]
