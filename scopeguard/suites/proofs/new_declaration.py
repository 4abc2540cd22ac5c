"""A new test, group, helper, fixture, constant or type, under a name that nothing old uses."""

from collections.abc import Iterator

from scopeguard.suites.changes import Added, Change, Doubt
from scopeguard.suites.edit import Edit
from scopeguard.suites.loading import loading_doubts
from scopeguard.suites.proofs.fresh_names import name_doubts
from scopeguard.suites.proofs.new_import import import_doubts
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import spelt
from scopeguard.suites.units import Unit

_DECLARATIONS = ("test", "group", "function", "fixture", "class", "variable", "type", "script")
_WRAPPERS = ("loop", "branch", "catch", "block", "companion")


def prove(change: Change, edit: Edit) -> list[Doubt] | None:
    if not isinstance(change, Added) or not _only_declares(change.new, edit):
        return None
    unit = change.new
    doubts = [*name_doubts(unit, edit), *_extension_doubts(unit, edit), *title_doubts(unit, edit)]
    for inner in _inner_imports(unit):
        doubts += import_doubts(inner, edit)
    return [*doubts, *loading_doubts(unit, edit)]


def _is_wrapper(unit: Unit) -> bool:
    return unit.role in _WRAPPERS or unit.core.role in _WRAPPERS


def _only_declares(unit: Unit, edit: Edit) -> bool:
    if unit.role in _DECLARATIONS:
        return True
    if _is_wrapper(unit):
        inner = (each for block in unit.blocks for each in edit.new.units(block))
        return all(each.role == "import" or _only_declares(each, edit) for each in inner)
    # Where nothing runs at load, a call is a macro: one that declares the old tests beside it.
    siblings = edit.new.units(unit.block) if not edit.language.runs_at_load else []
    return unit.core.role == "call" and any(
        each.core.role == "call"
        and not edit.names.is_new(each.code)
        and spelt(each.core) == spelt(unit.core) != "include"
        for each in siblings
    )


def _inner_imports(unit: Unit) -> Iterator[Unit]:
    """Those inside it that are run as the file loads."""
    language = unit.file.language
    runs = unit.role in ("class", "group") and language.runs_at_load and language.imports_run
    for block in unit.blocks if runs or _is_wrapper(unit) else ():
        for inner in unit.file.split(unit.file.units(block)):
            yield from [inner] if inner.imported else _inner_imports(inner)


def title_doubts(unit: Unit, edit: Edit) -> Iterator[Doubt]:
    """Two tests with one title share their snapshots, and one can pass for the other."""
    if unit.role != "test" or unit.core.role != "call" or not unit.title:
        return
    if unit.title.role == "string" and unit.name in edit.block(unit.block).old_titles:
        yield Doubt("A new test takes the title of an old one.", unit.title, ("interference",))


def _extension_doubts(unit: Unit, edit: Edit) -> Iterator[Doubt]:
    """A method changes its type for all who use it."""
    definitions = {unit.core: None}
    if keyword := edit.language.extension:
        definitions |= dict.fromkeys(map(edit.new.tree.at, edit.names.offsets(keyword, unit.code)))
    for definition in definitions if unit.role != "test" or keyword else ():
        owner = definition.part("owner")
        if owner and not _may_extend(owner, definition, edit):
            yield Doubt("New code adds to a type that old tests use.", owner, ("interference",))


def _may_extend(owner: Code, definition: Code, edit: Edit) -> bool:
    names = edit.names
    mentioned = (code for code in owner.walk() if code.role == "name" and not names.binding(code))
    types = [b for code in mentioned for b in names.lookup(code)[:1] if not b.imported][:1]
    if not types or types[0].binder.part("alias"):
        return False
    if names.is_new_binding(types[0]):
        return True
    name = definition.part("name")
    is_private = name is not None and name.text[:1].islower()
    return bool(name and is_private and not any(names.mentions(name.text, edit.new.root, False)))
