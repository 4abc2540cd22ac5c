"""What is to be said of a file as a whole: new, moved, deleted, or with other directives."""

import posixpath
from collections.abc import Iterator

from scopeguard.model import Observation
from scopeguard.suites.changes import Doubt, Removed, Renamed
from scopeguard.suites.describe import note_of_move
from scopeguard.suites.edit import Edit
from scopeguard.suites.languages import language_of
from scopeguard.suites.proofs.fresh_names import module_word
from scopeguard.suites.proofs.moved_test import file_doubts, knows_its_place
from scopeguard.suites.proofs.new_import import module_doubts
from scopeguard.suites.syntax.expressions import outside_functions, spelt
from scopeguard.suites.syntax.words import words_in

_SKIPS = ("disabled", "interference")
_DELETED = Observation("removed", "A test file was removed.")


def of_directives(edit: Edit) -> Iterator[Observation]:
    old, new = edit.old.tree.directives, edit.new.tree.directives
    if old != new:
        before, after = (b" ".join(side).decode(errors="replace") for side in (old, new))
        message = "A directive for the whole file changed."
        yield Observation("disabled", message, before=before, after=after, also=("setup",))


def of_new_name(edit: Edit) -> Iterator[Observation]:
    if hidden := edit.language.hides(edit.new.path, edit.new.tree.text, edit.project.old):
        yield Observation("interference", f"This new file can be loaded in place of {hidden}.")


def new_file_doubts(edit: Edit) -> Iterator[Doubt]:
    """Besides the lint, which covers its code as it does any."""
    file, language, names = edit.new, edit.language, edit.names
    for name in sorted(language.hazards.globals.last_words & file.tree.words):
        for binding in names.declared(file.root, name):
            message = f"The new {name} can steer other files' tests."
            yield Doubt(message, binding.code, ("interference",))
    if posixpath.basename(file.path) == language.package_file:
        for code in outside_functions(file.root, "name"):
            is_hook = code.text in language.hazards.package_wide and names.binding(code)
            if is_hook or code.text in language.tests.skips:
                yield Doubt("This can skip every test in the package.", code, _SKIPS)
    # A hook outside any group runs around every test in the process.
    if not language.hazards.skips_from_hook.last_words.isdisjoint(file.tree.words):
        hooks = (u for u in file.units(file.root) if u.role == "hook" and u.core.role == "call")
        for code in (code for hook in hooks for code in hook.code.search("call")):
            if spelt(code) in language.hazards.skips_from_hook:
                yield Doubt("This hook can skip every test.", code, _SKIPS)
    modules = edit.project.added_modules & file.tree.words if language.imports_run else set()
    for statement in file.units(file.root) if modules else ():
        named = file.split([statement]) if modules & words_in(statement.raw) else []
        for imported in (unit.imported for unit in named if unit.imported):
            if edit.project.added.intersection(edit.project.new.locate(imported, file)):
                yield from module_doubts(imported, edit)


def of_moved_file(edit: Edit) -> Iterator[Observation]:
    reason = next(_against_moving(edit), "")
    renamed = {c.old: c.new for c in edit.changes if isinstance(c, Renamed)}
    gone = {change.old for change in edit.changes if isinstance(change, Removed)}
    now = {test.subject: test for test in edit.new.tests()}
    tests = [test for test in edit.old.tests() if test not in gone]
    for test in tests:
        names = (renamed.get(unit, unit).name for unit in test.lineage())
        twin = now.get(" > ".join(reversed([name for name in names if name])))
        if twin and not reason:
            yield note_of_move(test, twin)
        else:
            message = f"Test {test.subject} is now in {edit.new.path}. {reason}".strip()
            yield Observation("removed", message, test.subject, test.lines)
    if reason and not tests:
        yield Observation("removed", f"This file is now {edit.new.path}. {reason}", also=("setup",))


def _against_moving(edit: Edit) -> Iterator[str]:
    yield from file_doubts(edit.old, edit.new, edit)
    if any(knows_its_place(unit, edit.new) for unit in edit.old.top):
        yield "It finds a snapshot or a file by its own name or place."
    if _may_be_imported(edit) and module_word(edit.old.path) != module_word(edit.new.path):
        yield "Other test files may import it."
    yield from (seen.message for seen in of_new_name(edit))


def _may_be_imported(edit: Edit) -> bool:
    others = edit.project.new.tests_mentioning(module_word(edit.old.path)).keys() - {edit.new.path}
    return bool(others)


def of_deleted_file(edit: Edit, held_tests: bool) -> Iterator[Observation]:
    """Its tests have all moved. What else it held may have mattered too."""
    acts = any(unit.role == "statement" and unit.core.role == "call" for unit in edit.old.top)
    if not held_tests or acts or _may_be_imported(edit):
        yield _DELETED


def of_unread_deletion(path: str) -> list[Observation]:
    """A package's other test files may have used what it held."""
    language = language_of(path)
    return [_DELETED._replace(also=("setup",)) if language and language.package_scope else _DELETED]
