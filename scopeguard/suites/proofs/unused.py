"""An import or a helper that nothing uses is dropped, and was not there for its effect."""

import posixpath

from scopeguard.suites.changes import Change, Doubt, Removed
from scopeguard.suites.edit import Edit
from scopeguard.suites.names import Binding
from scopeguard.suites.proofs.fresh_names import is_extended, module_word
from scopeguard.suites.proofs.new_import import is_library
from scopeguard.suites.proofs.types import checks_types
from scopeguard.suites.syntax.code import words_in
from scopeguard.suites.syntax.expressions import is_label, outside_functions
from scopeguard.suites.units import Unit

_DEFINITIONS = ("import", "function", "fixture", "class", "group", "variable", "type")


def prove(change: Change, edit: Edit) -> list[Doubt] | None:
    if not isinstance(change, Removed):
        return None
    unit = change.old
    if unit.role not in _DEFINITIONS or (unit.routine and not unit.imported):
        return None
    if unit.core.part("namespace") and unit.body is None:
        return [Doubt("The tests in its files no longer run.", None, ("removed",))]
    if unit.role == "group":
        # Its tests are changes of their own. Those that it inherits are not.
        bases = [edit.old_names.resolve(base).path for base in unit.core.parts("base")]
        own = any(path.partition(".")[0] not in edit.language.tests.signs for path in bases)
        if own and not any(unit.tests()):
            return [Doubt("It may have run the tests of its base class.", None, ("removed",))]
        if own or is_extended(unit, edit) or _has_opaque_members(unit):
            return [Doubt("Other tests may have run through it.", None, ("removed",))]
        return []
    bindings = edit.old_names.bound_by(unit)
    if not bindings or any(_is_needed(binding, unit, edit) for binding in bindings):
        return None
    return None if _has_effect(unit, edit) else []


def _has_opaque_members(group: Unit) -> bool:
    """Such as `it_behaves_like`, or a helper that declares tests."""
    inside = group.descendants(into_routines=False)
    return any(unit.role == "statement" and unit.core.role == "call" for unit in inside)


def _is_needed(binding: Binding, unit: Unit, edit: Edit) -> bool:
    language, name = edit.language, binding.name
    if name in language.reserved or name in language.tests.fixtures or name in language.inherited:
        return True
    again = [each.imported for each in edit.new.top if each.imported and each.name == name]
    if binding.imported and again and all(each.path == binding.imported.path for each in again):
        return False  # it was imported twice
    for code in edit.names.mentions(name, edit.new.root):
        if code.role == "string":
            is_use = code.unquoted == name or bool(code.node.named_child_count > 3)
        elif binding.scope.role == "class" or unit.role == "fixture":
            is_use = True
        else:
            found = edit.names.lookup(code)
            is_local = bool(found) and found[0].scope.enclosing("function", "class") is not None
            is_local = is_local or bool(found and found[0].scope.role == "function")
            in_import = code.enclosing("import") is not None and not found
            is_use = not is_label(code) and not is_local and not in_import
        if is_use:
            return True
    owner = unit.parent.core if unit.parent else None
    is_member = owner is not None and owner.role == "class" and not owner.part("namespace")
    if (
        is_member
        and unit.parent
        and (unit.parent.core.parts("base") or unit.parent.role != "group")
    ):
        return True  # a base class, or whoever uses the class, may look for it
    return _is_needed_elsewhere(name, unit, edit)


def _is_needed_elsewhere(name: str, unit: Unit, edit: Edit) -> bool:
    language, path = edit.language, edit.old.path
    if unit.imported and not language.open_functions:
        return False
    if unit.role == "fixture" and unit.marks:
        shared = edit.project.new.files_above(edit.old)
        if any(name in words_in(edit.project.new.read(each) or b"") for each in shared):
            return True
    directory, module = posixpath.dirname(path), module_word(path).encode()
    for other, text in edit.project.new.tests_mentioning(name).items():
        if other == edit.new.path:
            continue
        beside = posixpath.dirname(other) == directory
        if language.package_scope and beside:
            return not _is_defined_alike(unit, edit)
        if module in text or path.endswith(language.fixture_file or "\0"):
            return True
    return False


def _is_defined_alike(unit: Unit, edit: Edit) -> bool:
    """In another file of the same package."""
    directory = posixpath.dirname(edit.old.path)
    for path in edit.project.new.tests_mentioning(unit.name):
        file = edit.project.new.open(path) if posixpath.dirname(path) == directory else None
        if file and any(
            e.name == unit.name and e.fingerprint == unit.fingerprint for e in file.top
        ):
            return True
    return False


def _has_effect(unit: Unit, edit: Edit) -> bool:
    language = edit.language
    if unit.imported:
        return _import_has_effect(unit, edit)
    if unit.role == "type" and checks_types(edit.old):
        return True
    if unit.core.parts("base") or unit.core.part("owner"):
        return True  # it may hold its base's tests, or be found through its type
    for mark in unit.marks:
        path = edit.old_names.resolve(mark).path
        if path not in language.marks and path not in language.tests.marks:
            return True
    calls = (code for code in outside_functions(unit.code) if code.role == "call")
    paths = (edit.old_names.resolve(call).path for call in calls)
    return any(path not in language.pure and path not in language.tests.pure for path in paths)


def _import_has_effect(unit: Unit, edit: Edit) -> bool:
    """One that the old code never used was there for something else: a test, a fixture, a patch."""
    imported, language = unit.imported, edit.language
    assert imported is not None
    if imported.only_type or is_library(imported, edit.old):
        return imported.module == "__future__"
    if not language.imports_run:
        # Rust imports a trait for its methods, and never names it again.
        return False
    tests = language.tests
    if language.open_functions and (imported.name in tests.test_names or "Test" in imported.name):
        return True
    for path in edit.project.old.locate(imported, edit.old)[:1]:
        if b"autouse" in (edit.project.old.read(path) or b""):
            return True
    if any(each.imported and each.imported.module == imported.module for each in edit.new.top):
        return False
    mentions = edit.old_names.mentions(imported.name, edit.old.root)
    if any(not unit.code.holds(code) for code in mentions):
        return False
    paths = edit.project.old.locate(imported, edit.old)[:1]
    module = edit.project.old.open(paths[0]) if paths else None
    if module is None:
        return True
    return any(
        each.role not in (*_DEFINITIONS, "docstring", "script") or bool(each.marks)
        for each in module.top
    ) or any(module.tree.write_targets(each.code) for each in module.top if each.role == "variable")
