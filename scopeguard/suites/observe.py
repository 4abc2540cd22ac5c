"""One file's edit as observations: each change that no proof settles, the lint, and the notes."""

from collections.abc import Iterable, Iterator, Mapping

from scopeguard.model import Observation
from scopeguard.suites import whole_files
from scopeguard.suites.changes import (
    Added,
    Change,
    Doubt,
    Inserted,
    Modified,
    Moved,
    Removed,
    Renamed,
)
from scopeguard.suites.conditionals import conditional_doubts
from scopeguard.suites.constructs import construct_doubts, constructs
from scopeguard.suites.describe import describe, note_of_move, of_doubt
from scopeguard.suites.edit import Edit
from scopeguard.suites.inline import concerns_tests
from scopeguard.suites.interference import lint
from scopeguard.suites.namesakes import namesake_doubts
from scopeguard.suites.proofs import doubts_about
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.units import Unit


def observe(edit: Edit, moves: Mapping[Removed, Moved], is_source: bool) -> list[Observation]:
    if edit.is_new:
        return [] if is_source else list(_of_new_file(edit))
    changes = edit.changes
    if is_source:
        changes = [change for change in changes if concerns_tests(change, edit)]
    elif edit.is_gone and not edit.language.package_scope:
        changes = [each for each in changes if isinstance(each, Removed) and _runs_tests(each.old)]
    seen: list[Observation] = []
    for change in changes:
        seen += _of_change(
            moves.get(change, change) if isinstance(change, Removed) else change, edit
        )
    if not edit.is_gone:
        new = (change.new for change in changes if isinstance(change, Added | Inserted))
        regions = list(dict.fromkeys(unit.code for unit in new))
        seen += _of_doubts(lint(regions, edit.names, bool(regions) and edit.is_alone), edit)
        with_marks = dict.fromkeys(code for unit in edit.new_units for code in unit.codes)
        titles = (each.new.title for each in changes if isinstance(each, Renamed))
        seen += _of_doubts(_by_shape([*with_marks, *filter(None, titles)], edit), edit)
        seen += whole_files.of_directives(edit)
    if edit.old.path != edit.new.path:
        seen += whole_files.of_moved_file(edit)
    elif edit.is_gone and not is_source and all(each.kind == "moved" for each in seen):
        seen += whole_files.of_deleted_file(edit, held_tests=bool(seen))
    return sorted(seen, key=lambda each: each.new or each.old or (0, 0))


def _of_new_file(edit: Edit) -> Iterator[Observation]:
    yield from whole_files.of_new_name(edit)
    if edit.runs_apart:
        return
    yield from _of_doubts(whole_files.new_file_doubts(edit), edit)
    yield from _of_doubts(lint([edit.new.root], edit.names), edit)
    yield from _of_doubts(_by_shape([edit.new.root], edit), edit)
    for change in edit.changes if edit.language.package_process else ():
        if isinstance(change, Added) and change.new.role not in ("statement", "import"):
            yield from _of_change(change, edit)


def _by_shape(regions: list[Code], edit: Edit) -> Iterator[Doubt]:
    """The part of the lint that needs a language's own query, or other files."""
    if found := constructs(edit.new, regions):
        yield from construct_doubts(found, edit)
        yield from namesake_doubts(found, edit)
    yield from conditional_doubts(edit.names) if regions else ()


def _of_change(change: Change, edit: Edit) -> Iterator[Observation]:
    doubts = doubts_about(change, edit)
    if doubts != []:
        yield from describe(change, edit, doubts or [])
        return
    match change:
        case Moved(old, new, False):
            yield note_of_move(old, new)
        case Renamed(old, new) if old.role == "test" and edit.old.path == edit.new.path:
            yield note_of_move(old, new)
        case Renamed(old, new) if edit.old.path == edit.new.path:
            yield from _notes_of_group(old, new)
        case Modified(old, new) if old.imported and old.raw != new.raw:
            message = f"The import of {old.name} follows a definition that moved."
            yield Observation("followed", message, old.name, old.code.lines, new.code.lines)


def _notes_of_group(old: Unit, new: Unit) -> Iterator[Observation]:
    now = {test.subject.removeprefix(new.subject): test for test in new.tests()}
    for test in old.tests():
        if twin := now.get(test.subject.removeprefix(old.subject)):
            yield note_of_move(test, twin)


def _of_doubts(doubts: Iterable[Doubt], edit: Edit) -> Iterator[Observation]:
    for doubt in doubts:
        unit = edit.new.unit_at(doubt.code) if doubt.code else None
        yield of_doubt(doubt, unit) if unit else Observation(doubt.kinds[0], doubt.message)


def _runs_tests(unit: Unit) -> bool:
    inherits = unit.role == "class" and bool(unit.core.parts("base"))
    return unit.role in ("test", "group") or inherits
