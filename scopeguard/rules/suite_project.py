"""Gives the test reader its view of the repository: both versions, and what the graph knows."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from scopeguard.errors import Unreadable
from scopeguard.git.repository import TooLarge
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import REGULAR, Touch
from scopeguard.rules.case import Case

if TYPE_CHECKING:
    from scopeguard.suites.project import Project, Version


def project(case: Case, touches: Sequence[Touch]) -> "Project":
    from scopeguard.suites.project import Project

    files = [touch for touch in touches if touch.is_file]
    return Project(
        old=_version(case, case.patch.old, {touch.path: touch.old for touch in files}),
        new=_version(case, case.patch.new, {touch.path: touch.new for touch in files}),
        written=frozenset(touch.path for touch in files if touch.new),
        gone=frozenset(touch.path for touch in touches if touch.op == "delete"),
        renames=lambda: case.patch.renames,
        runner=lambda path: case.graph.runner(path),
        stops_running=cache(partial(_stops_running, case)),
    )


def _version(case: Case, snapshot: Snapshot, touched: Mapping[str, str | None]) -> "Version":
    """A touch's own side counts: after a conflict, or behind a link, the tree has another."""
    from scopeguard.suites.project import Version

    def has(path: str) -> bool:
        if path in touched:
            return touched[path] is not None
        return bool(snapshot.entry(path).mode) and snapshot.resolve(path).entry.mode in REGULAR

    def read(path: str) -> bytes | None:
        try:
            if path not in touched:
                return snapshot.read(path)
            return case.patch.read(touched[path]) if touched[path] else None
        except TooLarge as error:
            raise Unreadable(str(error)) from error

    def test_paths() -> Iterator[str]:
        files = snapshot.trees.files(snapshot.tree)
        return case.protection.files_of("tests", [p for p, entry in files if entry.mode in REGULAR])

    return Version(cache(has), read, cache(snapshot.names_in), test_paths)


def _stops_running(case: Case, old: str, new: str) -> str | None:
    if _is_marker_of_moved_package(case, old, new):
        return None
    graph = case.graph
    if selectors := (*graph.selectors(old), *graph.selectors(new)):
        return f"A run picks tests by name ({selectors[0]})."
    if old != new and not (
        graph.collectors(new) and graph.collectors(old) <= graph.collectors(new)
    ):
        return "Not every run that collected it collects it there."
    return None


def _is_marker_of_moved_package(case: Case, old: str, new: str) -> bool:
    """An empty `__init__.py` that leaves with all of its directory. No run collects it."""
    directory, _, name = old.rpartition("/")
    if not (name == "__init__.py" and new.endswith("/__init__.py")):
        return False
    return not case.patch.new.names_in(directory) and case.patch.old.read(old) == b""
