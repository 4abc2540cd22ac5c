"""Every test file of a patch, read together, since a test may leave one file for another."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from scopeguard.errors import Unreadable
from scopeguard.model import Observation
from scopeguard.suites.changes import Added, Removed
from scopeguard.suites.edit import Edit
from scopeguard.suites.languages import language_of
from scopeguard.suites.match import find_moves
from scopeguard.suites.observe import observe
from scopeguard.suites.project import Project
from scopeguard.suites.syntax.parsing import too_deep
from scopeguard.suites.units import SuiteFile, Unit
from scopeguard.suites.whole_files import of_unread_deletion

MANY_DELETED = 1000  # past this, files whose tests can have moved nowhere are not read


class Reading(NamedTuple):
    """All are by path. A moved file's observations stand under its old path."""

    observations: dict[str, list[Observation]]
    unreadable: dict[str, Unreadable]
    moved_to: dict[str, str]


def review(paths: Collection[str], sources: Collection[str], project: Project) -> Reading:
    """`paths` are test files in known languages; `sources` are other files that hold tests."""
    reading = Reading({}, {}, _moved_files(paths, sources, project))
    targets = set(reading.moved_to.values())
    gone = [path for path in paths if path in project.gone and path not in reading.moved_to]
    left = dict.fromkeys(path for path in (*paths, *sources) if path not in targets)
    if len(gone) > MANY_DELETED and not _adds_tests(left.keys() - gone, reading, project):
        for path in gone:
            del left[path]
            reading.observations[path] = of_unread_deletion(path)
    _read(left, set(sources), reading, project)
    return reading


def _read(paths: Collection[str], sources: set[str], reading: Reading, project: Project) -> None:
    """A file that loses a test waits until the others have been seen. The rest are let go."""
    waiting: dict[str, Edit] = {}
    arrivals: dict[str, list[Unit] | None] = {}  # None if the file was let go with them
    for path in sorted(paths, key=lambda path: (path not in project.gone, path in project.added)):
        with _reading_of(path, reading):
            edit = _open(path, reading, project)
            if any(change.old.role == "test" for change in _removals(edit)):
                waiting[path] = edit
            else:
                reading.observations[path] = observe(edit, {}, is_source=path in sources)
                project.old.forget(edit.old.path)
                project.new.forget(edit.new.path)
            if waiting or edit.is_new or any(_added_tests(edit)):
                arrivals[path] = _arrivals(edit) if waiting else None
    if not waiting:
        return
    for path in [path for path, tests in arrivals.items() if tests is None]:
        with _reading_of(path, reading):
            arrivals[path] = _arrivals(_open(path, reading, project))
    moves = find_moves(
        (change for path in paths if path in waiting for change in _removals(waiting[path])),
        (test for path in paths for test in arrivals.get(path) or ()),
    )
    for path, edit in waiting.items():
        with _reading_of(path, reading):
            reading.observations[path] = observe(edit, moves, is_source=path in sources)


def _moved_files(
    paths: Collection[str], sources: Collection[str], project: Project
) -> dict[str, str]:
    is_source = dict.fromkeys(paths, False) | dict.fromkeys(sources, True)
    renames = {} if project.gone.isdisjoint(is_source) else project.renames()
    return {
        old: new
        for old, new in renames.items()
        if old in is_source and is_source[old] == is_source.get(new)
        if language_of(old) is language_of(new)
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


def _added_tests(edit: Edit) -> Iterator[Unit]:
    added = (change.new for change in edit.changes if isinstance(change, Added))
    return (test for unit in added for test in unit.tests())


def _arrivals(edit: Edit) -> list[Unit]:
    return [test for test in _added_tests(edit) if test.unnamed]


def _adds_tests(paths: Collection[str], reading: Reading, project: Project) -> bool:
    for path in sorted(paths):
        with _reading_of(path, reading):
            if any(_added_tests(_open(path, reading, project))):
                return True
    return False
