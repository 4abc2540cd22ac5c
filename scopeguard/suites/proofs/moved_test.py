"""A test, a group or a file is moved or renamed, and is still run, under the same hooks."""

import posixpath
import re
from collections.abc import Iterator

from scopeguard.suites.changes import Change, Doubt, Moved, Renamed
from scopeguard.suites.conditionals import conditions_at
from scopeguard.suites.edit import Edit
from scopeguard.suites.interference import lint
from scopeguard.suites.loading import loading_doubts
from scopeguard.suites.names import Names
from scopeguard.suites.proofs.followed_import import same_definition
from scopeguard.suites.proofs.fresh_names import is_extended, name_doubts
from scopeguard.suites.surroundings import PASSIVE
from scopeguard.suites.syntax.words import words_in
from scopeguard.suites.units import SuiteFile, Unit

_RELATIVE = rb"""["'`]\.\.?/"""
_KINDS = ("removed",)


def prove(change: Change, edit: Edit) -> list[Doubt] | None:
    if isinstance(change, Moved) and change.reordered:
        is_free = not edit.language.ordered and change.old.routine is None
        is_free = is_free and change.old.role in (*PASSIVE, "test", "group")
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
    above = [project.renames().get(path, path) for path in project.old.files_above(old)]
    if above != [*project.new.files_above(new)]:
        yield "Other settings or shared fixtures apply to it there."
    if f"/{new.path}".count("/.") > f"/{old.path}".count("/."):
        yield "Runners pass over a name that starts with a dot."
    if _leaves_package(old, new, edit):
        yield "It is outside the package now, where a runner may not look."
    is_built_by_place = language.package_scope or not language.runs_at_load
    if is_built_by_place and posixpath.dirname(old.path) != posixpath.dirname(new.path):
        yield "It is in another package now."
    if language.name_conditions and _conditions(old, edit) != _conditions(new, edit):
        yield "The file's name says that it is built at other times."
    if old.tree.directives != new.tree.directives:
        yield "Other directives apply to it there."


def _leaves_package(old: SuiteFile, new: SuiteFile, edit: Edit) -> bool:
    marker, project = edit.language.package_file, edit.project
    home, directory = posixpath.dirname(old.path), posixpath.dirname(new.path)
    if not marker or home == directory:
        return False
    runner = project.runner(old.path)
    if any(each.name == runner and each.searches for each in edit.language.runners):
        return False
    if runner is None and not project.old.has(posixpath.join(home, marker)):
        return False
    while not f"{home}/".startswith(f"{directory}/") and directory:
        if not project.new.has(posixpath.join(directory, marker)):
            return True
        directory = posixpath.dirname(directory)
    return False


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
    if any(knows_its_place(unit, new.file) for unit in (old, *edit.surroundings.of(old))):
        yield "It finds a snapshot or a file by its own name or place."
    if any(unit.has_unsafe_title for unit in new.lineage()):
        yield "The runner may not run it under that title."
    for was, now in zip(old.lineage(), new.lineage(), strict=False):
        if was.name == now.name or was.core.role == "call":
            continue
        patterns = tests.group_names if was.role == "group" else tests.test_names
        if (
            was.role != now.role
            or not now.name.isascii()
            or patterns.matching(was.name) != patterns.matching(now.name)
        ):
            yield "The runner may not collect it under that name."
        if was.role == "group" and is_extended(was, edit):
            yield "Other classes inherit it."
    if old.core.role != "call":
        if any(map(_is_referred_to, (old, *new.lineage()))):
            yield "Other code refers to it by its name."
        if old.name != new.name and new.file is edit.new and any(name_doubts(new, edit)):
            yield "Its new name means something already."
    for unit in new.lineage():
        is_unique = unit is new or unit.core.role == "class"
        if is_unique and edit.surroundings.times_named(new.file, unit.block)[unit.name] > 1:
            yield f"Another {unit.role} there has the same name."


def _is_referred_to(unit: Unit) -> bool:
    """Whoever names a test can call it or mark it. Nothing is done to one by naming a type."""
    if unit.role == "group" and not unit.file.language.open_functions:
        return False
    mentions = Names(unit.file).mentions(unit.name, unit.file.root) if unit.name else ()
    return any(not (code.parent and code.parent.role in ("function", "class")) for code in mentions)


def _loads_differently(old: Unit, new: Unit, edit: Edit) -> bool:
    """Whether a new file does something that the test's old file did not."""
    if new.file.path not in edit.project.added:
        return False  # what an old file gains is judged by itself
    target = Edit(SuiteFile(new.file.path, None, new.file.language), new.file, edit.project)
    known = {each.unnamed for unit in old.file.top for each in unit.descendants(False)}
    units = [each for unit in new.file.top for each in unit.descendants(False)]
    if any(unit.has_unsafe_title for unit in units):
        return True
    fresh = {u: None for u in units if u.role not in ("group", "hook") and u.unnamed not in known}
    if any(any(loading_doubts(unit, target)) for unit in fresh):
        return True
    # What has moved there is old code, which the rest of the file may not change.
    outermost = [unit for unit in fresh if unit.parent not in fresh and not unit.imported]
    return any(lint([unit.code for unit in outermost], Names(new.file, outermost), target.is_alone))


def _surroundings_differ(old: Unit, new: Unit, edit: Edit) -> Iterator[str]:
    if edit.surroundings.heads(old) != edit.surroundings.heads(new):
        yield "It is in a group with other marks or bases."
    if conditions_at(old.code) != conditions_at(new.code):
        yield "It is compiled under other conditions."
    if old.parent and old.parent.core.role == "class" and is_extended(old.parent, edit):
        yield "Other classes inherited it."
    if (old.file, new.file) not in edit.loads_differently:
        edit.loads_differently[old.file, new.file] = _loads_differently(old, new, edit)
    if edit.loads_differently[old.file, new.file]:
        yield "Its new file does more than its old one did."
    before, after = edit.surroundings.of(old), edit.surroundings.of(new)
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
