"""Every test file of a patch, read together, since a test may leave one file for another."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from scopeguard.errors import Unreadable
from scopeguard.model import Observation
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
from scopeguard.suites.describe import describe, note_of_move, of_doubt
from scopeguard.suites.edit import Edit
from scopeguard.suites.inline import concerns_tests
from scopeguard.suites.interference import Lint, watched_words
from scopeguard.suites.languages import language_of
from scopeguard.suites.match import find_moves
from scopeguard.suites.new_file import new_file_doubts
from scopeguard.suites.project import Project
from scopeguard.suites.proofs import doubts_about
from scopeguard.suites.proofs.fresh_names import module_word
from scopeguard.suites.proofs.moved_test import file_doubts, knows_its_place
from scopeguard.suites.syntax.code import Code, words_in
from scopeguard.suites.syntax.parsing import too_deep
from scopeguard.suites.units import SuiteFile, Unit


class Reading(NamedTuple):
    """Both are by path. A moved file's observations stand under its old path."""

    observations: dict[str, list[Observation]]
    unreadable: dict[str, Unreadable]
    moved_to: dict[str, str]


def review(paths: Collection[str], sources: Collection[str], project: Project) -> Reading:
    """`paths` are test files in known languages; `sources` are other files that hold tests."""
    return _Review(paths, sources, project).run()


class _Review:
    def __init__(self, paths: Collection[str], sources: Collection[str], project: Project) -> None:
        self.project, self.sources = project, set(sources)
        self.paths = [*paths, *sources]
        self.reading = Reading(defaultdict(list), {}, self._moved_files())
        self.edits: dict[str, Edit] = {}
        self.moves: dict[Removed, Moved] = {}

    def _moved_files(self) -> dict[str, str]:
        known = set(self.paths)
        renames = self.project.renames() if not known.isdisjoint(self.project.gone) else {}
        return {
            old: new
            for old, new in renames.items()
            if {old, new} <= known
            and language_of(old) is language_of(new)
            and (old in self.sources) == (new in self.sources)
        }

    def run(self) -> Reading:
        targets = set(self.reading.moved_to.values())
        for path in self.paths:
            if path not in targets:
                self._attempt(path, self._open)
        changed = [edit for edit in self.edits.values() if not edit.is_new]
        removed = [c for edit in changed for c in edit.changes if isinstance(c, Removed)]
        if any(change.old.role == "test" for change in removed):
            self._attempt_moves(removed)
        for path in self.edits:
            self._attempt(path, self._judge)
        return self.reading

    def _attempt(self, path: str, step: Callable[[str], None]) -> None:
        try:
            step(path)
        except Unreadable as error:
            self.reading.unreadable[path] = error
        except RecursionError:
            self.reading.unreadable[path] = too_deep()

    def _attempt_moves(self, removed: list[Removed]) -> None:
        arrivals: list[Unit] = []

        def gather(path: str) -> None:
            added = (c.new for c in self.edits[path].changes if isinstance(c, Added))
            tests = [test for unit in added for test in unit.tests()]
            arrivals.extend(test for test in tests if test.unnamed)

        for path in self.edits:
            self._attempt(path, gather)
        self.moves = find_moves(removed, arrivals)

    def _open(self, path: str) -> None:
        language = language_of(path)
        assert language is not None
        project, absent = self.project, SuiteFile(path, None, language)
        try:
            new = project.new.open(self.reading.moved_to.get(path, path))
        except Unreadable:
            if project.old.has(path) or not self._cannot_interfere(Edit(absent, absent, project)):
                raise
            return
        try:
            old = project.old.open(path, similar=new)
        except Unreadable as error:
            raise Unreadable(f"in its old version, {error}") from error
        edit = Edit(old or absent, new or absent, project)
        if not edit.is_new:
            for change in edit.changes:
                if isinstance(change, Removed):
                    _ = change.old.unnamed  # so that what is too deep fails here, for this file
        self.edits[path] = edit

    def _cannot_interfere(self, edit: Edit) -> bool:
        """Whether a new file runs in a process that holds no old tests."""
        if edit.language.package_scope and not edit.language.separate_methods:
            beside = self.project.old.names_in(posixpath.dirname(edit.new.path))
            return not any(re.search(r"_test\.\w+$", name) for name in beside)
        return edit.is_alone

    def _judge(self, path: str) -> None:
        edit, seen = self.edits[path], self.reading.observations[path]
        if edit.is_new:
            seen += self._new_file(edit) if path not in self.sources else ()
            return
        changes = [c for c in edit.changes if path not in self.sources or concerns_tests(c, edit)]
        if edit.is_gone and not edit.language.package_scope and path not in self.sources:
            changes = [c for c in changes if isinstance(c, Removed) and _runs_tests(c.old)]
        for change in changes:
            seen += self._change(change, edit)
        if not edit.is_gone:
            seen += _directives(edit)
            units = [c.new for c in changes if isinstance(c, Added | Inserted)]
            seen += _lint([unit.code for unit in units if not unit.imported], edit)
        if edit.old.path != edit.new.path:
            seen += _moved_file(edit)
        elif edit.is_gone and path not in self.sources and all(o.kind == "moved" for o in seen):
            seen += _deleted_file(edit, held_tests=bool(seen))
        seen.sort(key=lambda each: each.new or each.old or (0, 0))

    def _change(self, change: Change, edit: Edit) -> Iterator[Observation]:
        change = self.moves.get(change, change) if isinstance(change, Removed) else change
        doubts = doubts_about(change, edit)
        if doubts != []:
            yield from describe(change, edit, doubts or [])
        elif isinstance(change, Renamed) or (isinstance(change, Moved) and not change.reordered):
            if edit.old.path == edit.new.path or isinstance(change, Moved):
                yield from _notes(change, edit)
        elif (
            isinstance(change, Modified)
            and change.old.imported
            and change.old.raw != change.new.raw
        ):
            message = f"The import of {change.old.name} follows a definition that moved."
            lines = (change.old.code.lines, change.new.code.lines)
            yield Observation("followed", message, change.old.name, *lines)

    def _new_file(self, edit: Edit) -> Iterator[Observation]:
        file = edit.new
        if hidden := edit.language.hides(file.path, file.tree.text, self.project.old):
            yield Observation("interference", f"This new file can be loaded in place of {hidden}.")
        if self._cannot_interfere(edit):
            return
        for doubt in new_file_doubts(edit):
            yield from _about(doubt, file)
        yield from _lint([file.root], edit)
        if edit.language.package_scope and not edit.language.separate_methods:
            for change in edit.changes:
                if isinstance(change, Added) and change.new.role not in ("statement", "import"):
                    yield from self._change(change, edit)


def _runs_tests(unit: Unit) -> bool:
    return unit.role in ("test", "group") or (
        unit.role == "class" and bool(unit.core.parts("base"))
    )


def _about(doubt: Doubt, file: SuiteFile) -> Iterator[Observation]:
    unit = file.unit_at(doubt.code) if doubt.code else None
    yield of_doubt(doubt, unit) if unit else Observation(doubt.kinds[0], doubt.message)


def _lint(regions: list[Code], edit: Edit) -> Iterator[Observation]:
    lint = Lint(edit.names, not edit.is_new and edit.is_alone) if regions else None
    for region in regions:
        assert lint is not None
        for doubt in lint.check(region):
            yield from _about(doubt, edit.new)
    watched = watched_words(edit.language)
    for statement in edit.new.damaged:
        if edit.names.is_new(statement) and any(region.holds(statement) for region in regions):
            in_routine = statement.enclosing("function") is not None
            if not in_routine or not watched.isdisjoint(words_in(statement.raw)):
                doubt = Doubt("This new code does not parse.", statement, ("unread",))
                yield from _about(doubt, edit.new)


def _notes(change: Moved | Renamed, edit: Edit) -> Iterator[Observation]:
    """A note for each test whose full name has changed."""
    now = {(test.name, test.unnamed): test for test in change.new.tests()}
    by_name = {test.name: test for test in change.new.tests()}
    for test in change.old.tests():
        twin = change.new if test is change.old else now.get((test.name, test.unnamed))
        if twin := twin or by_name.get(test.name):
            yield note_of_move(test, twin)


def _directives(edit: Edit) -> Iterator[Observation]:
    old, new = edit.old.tree.directives, edit.new.tree.directives
    if old != new:
        before, after = (b" ".join(side).decode(errors="replace") for side in (old, new))
        message = "A directive for the whole file changed."
        yield Observation("disabled", message, before=before, after=after, also=("setup",))


def _moved_file(edit: Edit) -> Iterator[Observation]:
    reason = next(file_doubts(edit.old, edit.new, edit), None)
    if reason is None and any(knows_its_place(unit, edit.new) for unit in edit.old.top):
        reason = "It finds a snapshot or a file by its own name or place."
    if reason is None and _is_imported(edit):
        reason = "Other test files may import it."
    if reason is None and (
        hidden := edit.language.hides(edit.new.path, edit.new.tree.text, edit.project.old)
    ):
        reason = f"It can be loaded in place of {hidden}."
    renamed = {c.old: c.new for c in edit.changes if isinstance(c, Renamed)}
    gone = {change.old for change in edit.changes if isinstance(change, Removed)}
    now = {test.subject: test for test in edit.new.tests()}
    tests = [test for test in edit.old.tests() if test not in gone]
    for test in tests:
        names = (renamed.get(unit, unit).name for unit in test.lineage())
        twin = now.get(" > ".join(reversed([name for name in names if name])))
        if twin and reason is None:
            yield note_of_move(test, twin)
        else:
            message = f"Test {test.subject} is now in {edit.new.path}. {reason or ''}".strip()
            yield Observation("removed", message, test.subject, test.lines)
    if reason and not tests:
        yield Observation("setup", f"This file is now {edit.new.path}. {reason}", also=("removed",))


def _is_imported(edit: Edit) -> bool:
    """By the name that it no longer has."""
    word = module_word(edit.old.path)
    others = edit.project.new.tests_mentioning(word)
    return any(path != edit.new.path for path in others) and not any(edit.old.tests())


def _deleted_file(edit: Edit, held_tests: bool) -> Iterator[Observation]:
    """Its tests have all moved. What else it held may have mattered too."""
    opaque = (
        unit for unit in edit.old.top if unit.role == "statement" and unit.core.role == "call"
    )
    if (
        not held_tests
        or any(opaque)
        or (
            edit.project.new.tests_mentioning(module_word(edit.old.path))
            and (any(unit.role in ("function", "class", "fixture") for unit in edit.old.top))
        )
    ):
        yield Observation("removed", "A test file was removed.")
