"""Every test file of a patch, read together, since a test may leave one file for another."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from scopeguard.errors import Unreadable
from scopeguard.model import Observation
from scopeguard.suites.changes import Added, Moved, Removed
from scopeguard.suites.edit import Edit
from scopeguard.suites.languages import language_of
from scopeguard.suites.match import find_moves
from scopeguard.suites.observe import observe
from scopeguard.suites.project import Project
from scopeguard.suites.syntax.parsing import too_deep
from scopeguard.suites.units import SuiteFile, Unit


class Reading(NamedTuple):
    """All are by path. A moved file's observations stand under its old path."""

    observations: dict[str, list[Observation]]
    unreadable: dict[str, Unreadable]
    moved_to: dict[str, str]


def review(paths: Collection[str], sources: Collection[str], project: Project) -> Reading:
    """`paths` are test files in known languages; `sources` are other files that hold tests."""
    reading = Reading({}, {}, _moved_files(paths, sources, project))
    targets = set(reading.moved_to.values())
    everything = [path for path in (*paths, *sources) if path not in targets]
    # A file that loses a test waits until the others have been seen. The rest are let go at once.
    waiting: dict[str, Edit] = {}
    for path in everything:
        with _reading_of(path, reading):
            edit = _open(path, reading, project)
            if any(change.old.role == "test" for change in _removals(edit)):
                waiting[path] = edit
                continue
            reading.observations[path] = observe(edit, {}, is_source=path in sources)
            project.old.forget(edit.old.path)
            project.new.forget(edit.new.path)
    moves = _moves(everything, waiting, reading, project) if waiting else {}
    for path, edit in waiting.items():
        with _reading_of(path, reading):
            reading.observations[path] = observe(edit, moves, is_source=path in sources)
    return reading


def _moved_files(
    paths: Collection[str], sources: Collection[str], project: Project
) -> dict[str, str]:
    sorts = {path: (language_of(path), path in sources) for path in (*paths, *sources)}
    renames = {} if project.gone.isdisjoint(sorts) else project.renames()
    return {
        old: new for old, new in renames.items() if old in sorts and sorts[old] == sorts.get(new)
    }


@contextmanager
def _reading_of(path: str, reading: Reading) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        reading.unreadable[path] = error
    except RecursionError:
        reading.unreadable[path] = too_deep()


def _open(path: str, reading: Reading, project: Project) -> Edit:
    language = language_of(path)
    assert language is not None
    absent = SuiteFile(path, None, language)
    try:
        new = project.new.open(reading.moved_to.get(path, path))
    except Unreadable:
        unread = Edit(absent, absent, project)
        if project.old.has(path) or not unread.runs_apart:
            raise
        return unread  # whatever it holds, it reaches no old test
    try:
        old = project.old.open(path, similar=new)
    except Unreadable as error:
        raise Unreadable(f"in its old version, {error}") from error
    return Edit(old or absent, new or absent, project)


def _removals(edit: Edit) -> list[Removed]:
    """Each with its fingerprint taken, so that one that is too deep fails with its own file."""
    changes = [] if edit.is_new else edit.changes
    return [change for change in changes if isinstance(change, Removed) and change.old.unnamed]


def _moves(
    paths: list[str], waiting: dict[str, Edit], reading: Reading, project: Project
) -> dict[Removed, Moved]:
    arrivals: list[Unit] = []
    for path in (path for path in paths if path not in reading.unreadable):
        with _reading_of(path, reading):
            edit = waiting.get(path) or _open(path, reading, project)
            added = (change.new for change in edit.changes if isinstance(change, Added))
            arrivals += [test for unit in added for test in unit.tests() if test.unnamed]
    return find_moves((each for edit in waiting.values() for each in _removals(edit)), arrivals)
