"""Whether a new name leaves every old name meaning what it did."""

import posixpath
import re
from collections.abc import Iterator

from scopeguard.suites.changes import Doubt
from scopeguard.suites.edit import Edit
from scopeguard.suites.scopes import Binding
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import call_of, last_word
from scopeguard.suites.syntax.words import words_in
from scopeguard.suites.tables import provides_rows
from scopeguard.suites.units import Unit

_KINDS = ("interference",)


def name_doubts(unit: Unit, edit: Edit, is_fixture: bool = False) -> Iterator[Doubt]:
    language = edit.language
    for binding in edit.names.bound_by(unit):
        name = binding.name
        if name == "_" and language.package_scope:
            continue
        is_title = unit.core.part("test") is not None  # and so no name to the runner
        if not is_title and (name in language.reserved or name in language.tests.hook_names):
            kinds: tuple[str, ...] = ("interference", "disabled")
            yield Doubt(f"The new {name} means something to the runner.", binding.code, kinds)
        elif rival := _rival(binding, edit):
            holder = edit.new.unit_at(rival.code)
            if holder and holder.role in ("test", "group"):
                message = f"The new {name} takes the place of an old {holder.role}."
                yield Doubt(message, binding.code, ("removed", "interference"))
            else:
                yield Doubt(f"The new {name} replaces an old one.", binding.code, _KINDS)
        elif _is_used_by_old_code(binding, unit, edit):
            yield Doubt(f"The new {name} hides one that old code uses.", binding.code, _KINDS)
        elif (is_fixture or unit.role == "fixture") and _is_requested(name, edit):
            yield Doubt(f"The new {name} hides a fixture of that name.", binding.code, _KINDS)
        elif binding.scope.role == "class" and _may_override(binding, unit, edit):
            kinds = ("interference", "removed") if unit.role == "test" else _KINDS
            yield Doubt(f"The new {name} can override an inherited one.", binding.code, kinds)
        elif unit.is_member and unit.role != "test" and _is_used_by_heirs(binding, edit):
            yield Doubt(f"In subclasses, the new {name} hides another.", binding.code, _KINDS)
        elif binding.scope.parent is None and _meets_a_wildcard(name, edit):
            yield Doubt(f"Through `import *`, the new {name} hides another.", binding.code, _KINDS)


def _old_namesakes(binding: Binding, edit: Edit) -> list[Binding]:
    others = edit.names.declared(binding.scope, binding.name)
    return [b for b in others if b.code is not binding.code and not edit.names.is_new_binding(b)]


def _rival(binding: Binding, edit: Edit) -> Binding | None:
    for other in _old_namesakes(binding, edit):
        same = binding.imported and other.imported and binding.imported.path == other.imported.path
        if not same and _clash(binding, other.code, edit):
            return other
    return None


def _clash(binding: Binding, other: Code, edit: Edit) -> bool:
    if binding.binder.part("owner"):
        return False  # a method of a type; see `new_declaration`
    if not edit.language.separate_methods:
        return True
    is_method = bool(
        call_of(other) or (other.parent and other.parent.role in ("function", "member"))
    )
    return is_method or binding.binder.role != "function"


def _is_used_by_old_code(binding: Binding, unit: Unit, edit: Edit) -> bool:
    names = edit.names
    words = words_in(binding.name.encode())
    if not all(names.is_old_word(word) and edit.old.tree.offsets(word) for word in words):
        return False  # whatever uses it has changed, and is judged for that
    if _old_namesakes(binding, edit):
        return False  # the same import once more, or a name of another sort
    uses = names.uses(binding, new=False)
    is_member = binding.scope.role == "class" and not binding.scope.part("namespace")
    if is_member and unit.role != "test":
        mentions = names.mentions(binding.name, edit.new.root, new=False)
        uses = (code for code in mentions if _may_mean_member(code, binding, edit))
    return any(code is not binding.code and _clash(binding, code, edit) for code in uses)


def _may_mean_member(code: Code, member: Binding, edit: Edit) -> bool:
    if code.role == "string":
        return code.unquoted == member.name
    owner = code.parent.part("object") if code.parent else None
    if owner and owner is not code:
        return owner.text in edit.language.selves or owner.text[:1].isupper()
    found = edit.names.lookup(code)
    return member.scope.holds(code) and (not found or found[0].scope is member.scope)


def _is_requested(name: str, edit: Edit) -> bool:
    """Tests and fixtures ask for a fixture by a parameter, or by a string."""
    language, baseline = edit.language, edit.project.old
    if name in language.tests.fixtures:
        return True
    for code in edit.names.mentions(name, edit.new.root, new=False):
        binding = edit.names.binding(code)
        if (
            code.unquoted == name
            if code.role == "string"
            else (binding and binding.binder.role == "parameters")
        ):
            return True
    shared = [p for p in baseline.files_above(edit.new) if p.endswith(language.fixture_file)]
    if any(
        name in words_in(baseline.read(path) or b"") for path in shared if path != edit.new.path
    ):
        return True
    file_name = posixpath.basename(edit.new.path)
    inherits = any(unit.core.parts("base") for unit in edit.new.units(edit.new.root))
    if file_name != language.fixture_file and not (inherits and _has_own_bases(edit)):
        return False
    asks = re.compile(rb"""[(,]\s*%b\s*[,):]|["']%b["']|def %b\(""" % ((name.encode(),) * 3))
    others = baseline.tests_mentioning(name)
    return any(asks.search(text) for path, text in others.items() if path != edit.old.path)


def _has_own_bases(edit: Edit) -> bool:
    groups = (unit for unit in edit.new.units(edit.new.root) if unit.core.role == "class")
    return any(_own_bases(group.core, edit) for group in groups)


def _own_bases(definition: Code, edit: Edit) -> list[Code]:
    """Those that are not the runner's."""
    signs, bases = edit.language.tests.signs, definition.parts("base")
    return [each for each in bases if edit.names.resolve(each).path.partition(".")[0] not in signs]


def _may_override(binding: Binding, unit: Unit, edit: Edit) -> bool:
    language, owner, name = edit.language, binding.scope, binding.name
    if owner.part("namespace") or (language.private and re.match(language.private, unit.head)):
        return False
    group = edit.new.unit_at(owner)
    if group is None or group.role != "group":
        return True  # whoever uses the class may look for it
    is_used = any(code is not binding.code for code in edit.names.mentions(name, edit.new.root))
    is_used = is_used or (unit.role == "function" and provides_rows(unit, edit.names))
    is_helper = unit.role not in ("test", "group", "fixture")
    if owner.parts("base") and is_helper and (name in language.inherited or not is_used):
        return True
    is_base = group.name not in language.tests.group_names and language.open_functions
    return bool(_own_bases(owner, edit) or is_base) and _is_inheritable(name, edit)


def _is_inheritable(name: str, edit: Edit) -> bool:
    """Whether a class that others may extend has a member of that name."""
    baseline = edit.project.old
    for path in baseline.tests_mentioning(name):
        file = baseline.open(path)
        for offset in file.tree.offsets(name) if file and file.language is edit.language else ():
            assert file is not None
            member = file.unit_at(file.tree.at(offset))
            owner = member.parent if member and member.name == name else None
            if owner and owner.core.role == "class" and is_extended(owner, edit):
                return True
    return False


def is_extended(group: Unit, edit: Edit) -> bool:
    """Whether the baseline names this class anywhere as a base, or imports it."""
    baseline = edit.project.old
    for path in baseline.tests_mentioning(group.name) if group.core.role == "class" else ():
        file = baseline.open(path)
        for code in map(file.tree.at, file.tree.offsets(group.name)) if file else ():
            heir = code.enclosing("class")
            bases = heir.parts("base") if heir else []
            if code.enclosing("import") or any(base.holds(code) for base in bases):
                return True
    return False


def _is_used_by_heirs(member: Binding, edit: Edit) -> bool:
    """Even a static member comes before what a subclass imports under that name."""
    owner = edit.new.unit_at(member.scope)
    if owner is None or not owner.name or not edit.language.class_scope:
        return False
    baseline = edit.project.old
    both = baseline.tests_mentioning(member.name).keys() & baseline.tests_mentioning(owner.name)
    return bool(both - {edit.old.path}) and is_extended(owner, edit)


def _meets_a_wildcard(name: str, edit: Edit) -> bool:
    """This file may get the name from another, or give it to another."""
    if not edit.language.open_functions:
        return False
    baseline, stem = edit.project.old, posixpath.basename(edit.new.path).partition(".")[0]
    if edit.has_wildcard and any(path != edit.old.path for path in baseline.tests_mentioning(name)):
        return True
    if last_word(stem) in edit.language.tests.test_names or name.startswith("_"):
        return False
    wildcard = re.compile(rb"\b%b\s+import\s+\*" % re.escape(module_word(edit.new.path).encode()))
    return any(map(wildcard.search, baseline.tests_mentioning(name).values()))


def module_word(path: str) -> str:
    directory, name = posixpath.split(path)
    return posixpath.basename(directory) if name.startswith("__") else name.partition(".")[0]
