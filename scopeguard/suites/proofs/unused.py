"""An import or a helper that nothing uses is dropped, and was not there for its effect."""

import posixpath

from scopeguard.suites.changes import Change, Doubt, Removed
from scopeguard.suites.edit import Edit
from scopeguard.suites.language import Import
from scopeguard.suites.names import Names
from scopeguard.suites.project import Version
from scopeguard.suites.proofs.followed_import import defined
from scopeguard.suites.proofs.fresh_names import is_extended, module_word
from scopeguard.suites.proofs.new_import import MAX_MODULES
from scopeguard.suites.proofs.types import checks_types
from scopeguard.suites.scopes import Binding
from scopeguard.suites.surroundings import PASSIVE
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import is_label, outside_functions, unwrapped
from scopeguard.suites.syntax.words import words_in
from scopeguard.suites.units import Unit


def prove(change: Change, edit: Edit) -> list[Doubt] | None:
    if not isinstance(change, Removed):
        return None
    unit = change.old
    if unit.role not in (*PASSIVE, "group") or (unit.routine and not unit.imported):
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
    if edit.language.reflection.last_words & edit.new.tree.words:
        return None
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
    again = [each.imported for each in edit.names.declared(edit.new.root, name)]
    if binding.imported and again and not edit.has_wildcard:
        return not all(each and each.path == binding.imported.path for each in again)
    for code in edit.names.mentions(name, edit.new.root):
        if code.role == "string":
            is_use = code.unquoted == name or "{" in code.text
        elif binding.scope.role == "class" or unit.role == "fixture" or _may_ask_for_it(code, edit):
            is_use = True
        else:
            found = edit.names.lookup(code)
            is_local = bool(found) and found[0].scope.depth > binding.scope.depth
            in_import = code.enclosing("import") is not None and not found
            is_use = not is_label(code) and not is_local and not in_import
        if is_use:
            return True
    owner = unit.parent if unit.is_member else None
    if owner and (owner.core.parts("base") or owner.role != "group"):
        return True  # a base class, or whoever uses the class, may look for it
    return _is_needed_elsewhere(name, unit, edit)


def _may_ask_for_it(code: Code, edit: Edit) -> bool:
    """A parameter asks for the fixture of its name, which may have been imported."""
    binding = edit.names.binding(code) if edit.language.fixture_file else None
    return binding is not None and binding.binder.role == "parameters"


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
    if unit.imported:
        return _import_has_effect(unit.imported, unit, edit)
    if unit.role == "type" and checks_types(edit.old):
        return True
    if unit.core.parts("base") or unit.core.part("owner"):
        return True  # it may hold its base's tests, or be found through its type
    # Another name for a class of tests runs them.
    is_alias = any(
        unwrapped(v).role in ("name", "member", "index") for v in unit.core.parts("value")
    )
    return (is_alias and edit.language.open_functions) or _acts(unit, edit.old_names)


def _acts(unit: Unit, names: Names) -> bool:
    """Whether a definition does more, as its file loads, than bind a name."""
    language = names.language
    marks = (names.resolve(mark).path for mark in unit.marks)
    if any(path not in language.marks and path not in language.tests.marks for path in marks):
        return True
    for call in outside_functions(unit.code, "call"):
        path = names.resolve(call).path
        if path and path not in language.pure and path not in language.tests.pure:
            return True
    return unit.role == "variable" and bool(names.tree.write_targets(unit.code))


def _import_has_effect(imported: Import, unit: Unit, edit: Edit) -> bool:
    language, baseline = edit.language, edit.project.old
    if imported.only_type or language.is_library(imported) or not language.imports_run:
        return imported.module == "__future__"
    paths = baseline.locate(imported, edit.old)
    if language.open_functions and _may_be_collected(imported, edit):
        return True
    if any(not unit.code.holds(c) for c in edit.old_names.mentions(imported.name, edit.old.root)):
        return False  # it was there for a use, whose removal is judged by itself
    still = [each.imported for each in edit.new.top if each.imported]
    if not paths:
        return all(each.module != imported.module for each in still)
    if paths[0] in baseline.test_code:
        return True
    is_loaded = any(paths[0] in edit.project.new.locate(each, edit.new) for each in still)
    return not is_loaded and not _is_inert(paths[0], baseline, set())


def _may_be_collected(imported: Import, edit: Edit) -> bool:
    """A runner takes an imported test, class of tests or automatic fixture for the file's own."""
    tests, baseline = edit.language.tests, edit.project.old
    if imported.name in tests.test_names or "Test" in imported.name:
        return True
    paths = baseline.locate(imported, edit.old)[:1]
    if not paths or not imported.member:
        return bool(imported.member) and edit.old.tree.text.count(imported.name.encode()) == 1
    definition = defined(imported, edit.old, baseline)
    if definition is None:
        return module_word(paths[0]) != imported.member
    is_heir = bool(definition.core.parts("base")) and b"test" in definition.file.tree.text.lower()
    return definition.role in ("test", "group", "hook") or is_heir


def _is_inert(path: str, baseline: Version, seen: set[str]) -> bool:
    """Whether loading a module, and those that it loads, only binds names."""
    if path in seen:
        return True
    seen.add(path)
    module = baseline.open(path) if len(seen) < MAX_MODULES else None
    if module is None:
        return False
    names = Names(module)
    for unit in module.top:
        if unit.imported and not module.language.is_library(unit.imported):
            paths = baseline.locate(unit.imported, module)
            if not paths or not _is_inert(paths[0], baseline, seen):
                return False
        elif unit.role not in (*PASSIVE, "docstring") or (not unit.imported and _acts(unit, names)):
            return False
    return True
