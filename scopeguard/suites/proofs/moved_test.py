"""A test, a group or a file is moved or renamed, and is still run, under the same hooks."""

import posixpath
import re
from collections.abc import Iterator

from scopeguard.suites.changes import Change, Doubt, Moved, Renamed
from scopeguard.suites.edit import Edit
from scopeguard.suites.loading import loading_doubts
from scopeguard.suites.names import Names
from scopeguard.suites.proofs.followed_import import same_definition
from scopeguard.suites.proofs.fresh_names import is_extended, name_doubts
from scopeguard.suites.proofs.new_import import is_library
from scopeguard.suites.syntax.code import words_in
from scopeguard.suites.syntax.expressions import outside_functions, spelt
from scopeguard.suites.syntax.fingerprint import Fingerprint, fingerprint
from scopeguard.suites.units import SuiteFile, Unit

_PASSIVE = ("import", "function", "fixture", "class", "variable", "type")
_RELATIVE = rb"""["'`]\.\.?/"""
_KINDS = ("removed",)


def prove(change: Change, edit: Edit) -> list[Doubt] | None:
    if isinstance(change, Moved) and change.reordered:
        is_free = not edit.language.ordered and change.old.routine is None
        is_free = is_free and change.old.role in (*_PASSIVE, "test", "group")
        is_field = change.old.role == "variable" and edit.language.runs_at_load
        return [] if is_free and not is_field and not change.old.core.part("ordered") else None
    if not isinstance(change, Moved | Renamed):
        return None
    reasons = _reasons(change.old, change.new, edit)
    if isinstance(change, Moved):
        reasons = iter([*reasons, *_surroundings_differ(change.old, change.new, edit)])
    return [Doubt(reason, None, _KINDS) for reason in reasons][:1]


def file_doubts(old: SuiteFile, new: SuiteFile, edit: Edit) -> Iterator[str]:
    """Why tests may not run in one file as they did in the other."""
    project, language = edit.project, edit.language
    if old.language.name != new.language.name:
        yield "It is in another language now."
    if reason := project.stops_running(old.path, new.path):
        yield reason
    if old.path == new.path:
        return
    if [*project.old.files_above(old)] != [*project.new.files_above(new)]:
        renames = project.renames()
        if [renames.get(p, p) for p in project.old.files_above(old)] != [
            *project.new.files_above(new)
        ]:
            yield "Other settings or shared fixtures apply to it there."
    is_built_by_place = language.package_scope or not language.runs_at_load
    if is_built_by_place and posixpath.dirname(old.path) != posixpath.dirname(new.path):
        yield "It is in another package now."
    if language.name_conditions and _conditions(old, edit) != _conditions(new, edit):
        yield "The file's name says that it is built at other times."
    if old.tree.directives != new.tree.directives:
        yield "Other directives apply to it there."


def _conditions(file: SuiteFile, edit: Edit) -> list[str]:
    return re.findall(edit.language.name_conditions, posixpath.basename(file.path))


def knows_its_place(unit: Unit, target: SuiteFile) -> bool:
    """Snapshots and recordings are found by the names of the file and the test."""
    if unit.imported:
        return False
    language, words = target.language, words_in(unit.raw)
    snapshots = (word.lower() for word in words if "inline" not in word.lower())
    if any("snapshot" in word for word in snapshots) or words & language.naming_words.last_words:
        return True
    if posixpath.dirname(unit.file.path) == posixpath.dirname(target.path):
        return False
    return bool(words & language.location_words.last_words or re.search(_RELATIVE, unit.raw))


def _reasons(old: Unit, new: Unit, edit: Edit) -> Iterator[str]:
    tests = edit.language.tests
    yield from file_doubts(old.file, new.file, edit)
    if any(knows_its_place(unit, new.file) for unit in (old, *_surroundings(old))):
        yield "It finds a snapshot or a file by its own name or place."
    for was, now in zip(old.lineage(), new.lineage(), strict=False):
        if was.name == now.name or was.core.role == "call":
            continue
        patterns = tests.group_names if was.role == "group" else tests.test_names
        if was.role != now.role or patterns.matching(was.name) != patterns.matching(now.name):
            yield "The runner may not collect it under that name."
        if was.role == "group" and is_extended(was, edit):
            yield "Other classes inherit it."
    if old.core.role != "call":
        if any(map(_is_referred_to, (old, *new.lineage()))):
            yield "Other code refers to it by its name."
        if old.name != new.name and new.file is edit.new and any(name_doubts(new, edit)):
            yield "Its new name means something already."
    siblings = new.file.units(new.block)
    if new.name and sum(unit.name == new.name for unit in siblings) > 1:
        yield "Another test there has the same name."


def _is_referred_to(unit: Unit) -> bool:
    """Whoever names a test can call it or mark it. Nothing is done to one by naming a type."""
    if unit.role == "group" and not unit.file.language.open_functions:
        return False
    mentions = Names(unit.file).mentions(unit.name, unit.file.root) if unit.name else ()
    return any(not (code.parent and code.parent.role in ("function", "class")) for code in mentions)


def _loads_differently(old: Unit, new: Unit, edit: Edit) -> bool:
    """Whether a new file does something as it loads that the test's old file did not."""
    if new.file.path not in edit.project.added:
        return False  # what an old file gains is judged by itself
    target = Edit(SuiteFile(new.file.path, None, new.file.language), new.file, edit.project)
    known = {each.unnamed for unit in old.file.top for each in unit.descendants(False)}
    units = (each for unit in new.file.top for each in unit.descendants(False))
    fresh = (u for u in units if u.role not in ("group", "hook") and u.unnamed not in known)
    return any(any(loading_doubts(unit, target)) for unit in fresh)


def _surroundings_differ(old: Unit, new: Unit, edit: Edit) -> Iterator[str]:
    if _heads(old) != _heads(new):
        yield "It is in a group with other marks or bases."
    if old.parent and old.parent.core.role == "class" and is_extended(old.parent, edit):
        yield "Other classes inherited it."
    for group in new.lineage():
        siblings = new.file.units(group.block)
        if group.core.role == "class" and sum(each.name == group.name for each in siblings) > 1:
            yield "Another class there has the same name."
    if (old.file, new.file) not in edit.loads_differently:
        edit.loads_differently[old.file, new.file] = _loads_differently(old, new, edit)
    if edit.loads_differently[old.file, new.file]:
        yield "Its new file does more as it loads."
    before, after = list(_surroundings(old)), list(_surroundings(new))
    imports = {unit.name: unit for unit in after if unit.imported and unit.name}
    for was in (unit for unit in before if unit.imported and unit.name):
        now = imports.pop(was.name, None)
        if not (now and _same_import(was, now, edit)):
            yield f"There, {was.name} means something else."
    if imports:
        yield f"There, {next(iter(imports))} means something else."
    was_code, now_code = (
        [u.fingerprint for u in side if not (u.imported and u.name)] for side in (before, after)
    )
    if was_code != now_code:
        yield "Other hooks or helpers apply to it there."


def _same_import(old: Unit, new: Unit, edit: Edit) -> bool:
    assert old.imported and new.imported
    if old.file.path == new.file.path:
        return True  # a change to it is judged by itself
    return same_definition(old.imported, old.file, new.imported, new.file, edit)


def _heads(test: Unit) -> list[tuple[Fingerprint, list[str]]]:
    """What each enclosing group says, and why its name is collected. A bare one says nothing."""
    names = test.file.language.tests.group_names
    return [
        (
            fingerprint(unit.codes, [*unit.blocks, *filter(None, [unit.title])]),
            names.matching(unit.name),
        )
        for unit in list(test.lineage())[1:]
        if not _is_bare(unit)
    ]


def _is_bare(unit: Unit) -> bool:
    if unit.role != "group" or unit.marks:
        return False
    if unit.core.role != "call":
        return unit.core.part("namespace") is not None
    path, tests = spelt(unit.core), unit.file.language.tests
    has_parameters = not re.search(r"(\(\s*\)\s*(=>)?|\bdo)\s*$", unit.head)
    return (
        path in tests.group_calls
        and path not in tests.skips
        and unit.is_plain_call
        and not has_parameters
    )


def _surroundings(test: Unit) -> Iterator[Unit]:
    """The hooks and statements that apply to a test, and the definitions that any of them names."""
    language = test.file.language
    units = [
        unit
        for around in reversed(list(test.lineage()))
        for unit in test.file.split(test.file.units(around.block))
        if unit.role not in ("test", "docstring", "script") and not unit.code.holds(test.code)
        if not (language.package_scope and unit.parent is None and unit.name and not unit.imported)
    ]
    chosen = {unit for unit in units if _always_applies(unit) or _is_for_effect(unit)}
    words = words_in(test.raw).union(*(words_in(unit.raw) for unit in chosen))
    for around in list(test.lineage())[1:]:
        words |= words_in(around.head.encode())
    while named := [unit for unit in units if unit not in chosen and unit.name in words]:
        chosen.update(named)
        words = words.union(*(words_in(unit.raw) for unit in named if not unit.imported))
    return (unit for unit in units if unit in chosen)


def _is_for_effect(unit: Unit) -> bool:
    """An import or a call whose name its file never uses, as that of an automatic fixture."""
    file, language = unit.file, unit.file.language
    if unit.role not in ("import", "variable") or not language.imports_run or not unit.name:
        return False
    if unit.imported and (unit.imported.only_type or is_library(unit.imported, file)):
        return False
    acts = unit.imported or any(code.role == "call" for code in outside_functions(unit.code))
    return bool(acts) and all(unit.start <= at < unit.end for at in file.tree.offsets(unit.name))


def _always_applies(unit: Unit) -> bool:
    language = unit.file.language
    if unit.role in ("group", "loop") and any(unit.tests()):
        return False
    if unit.role not in _PASSIVE or not unit.name:
        return True
    is_member = unit.parent is not None and unit.parent.core.role == "class"
    is_private = language.private and re.match(language.private, unit.head)
    in_class = is_member and not unit.block.parent.part("namespace") if unit.block.parent else False
    return (
        unit.name in language.reserved
        or unit.name in language.tests.fixtures
        or (in_class and not is_private and unit.role != "function")
        or (in_class and unit.name in language.inherited)
        or (unit.role == "variable" and bool(unit.marks))
    )
