"""A new import that new code uses, of a module that does nothing to tests as it loads."""

from collections.abc import Iterator
from functools import partial

from scopeguard.errors import Unreadable
from scopeguard.suites.changes import Added, Change, Doubt, Inserted
from scopeguard.suites.edit import Edit
from scopeguard.suites.interference import lint
from scopeguard.suites.interference.timing import runs_at_load
from scopeguard.suites.language import Import
from scopeguard.suites.names import Names
from scopeguard.suites.project import Project
from scopeguard.suites.proofs.fresh_names import name_doubts
from scopeguard.suites.syntax.expressions import call_of, unwrapped
from scopeguard.suites.syntax.words import words_in
from scopeguard.suites.units import SuiteFile, Unit

MAX_MODULES = 200
_KINDS = ("interference",)


def prove(change: Change, edit: Edit) -> list[Doubt] | None:
    if not isinstance(change, Added | Inserted) or not change.new.imported:
        return None
    # Ruby's may stand in a block of their own, which some helper runs or not.
    holder = change.new.routine
    if holder and (
        holder.role != "statement" or edit.block(change.new.block).old_roles != {"import"}
    ):
        return None
    unit = change.new
    return [*name_doubts(unit, edit, _may_be_fixture(unit, edit)), *import_doubts(unit, edit)]


def import_doubts(unit: Unit, edit: Edit) -> Iterator[Doubt]:
    imported, language = unit.imported, edit.language
    assert imported is not None
    if imported.only_type:
        return
    if not imported.name:
        meanings = (imported.module, *edit.project.new.locate(imported, edit.new)[:1])
        if not any(each in language.wildcards for each in meanings):
            yield Doubt(f"The import of {imported.module} may change any name.", None, _KINDS)
        return
    definition = definition_of(imported, edit.new, edit.project)
    if definition and definition.role == "hook":
        yield Doubt(f"The import of {imported.name} brings in a hook.", None, ("setup", "disabled"))
    if not language.imports_run or edit.language.is_library(imported):
        return
    loaded = {each.imported.module for each in edit.old.top if each.imported}
    if imported.module not in loaded and not _is_used(imported, unit, edit) and not definition:
        yield Doubt(f"Nothing uses {imported.name}, so it is there for its effect.", None, _KINDS)
    yield from module_doubts(imported, edit)


def _is_used(imported: Import, unit: Unit, edit: Edit) -> bool:
    mentions = edit.names.mentions(imported.name, edit.new.root)
    return any(not unit.code.holds(code) for code in mentions)


def _may_be_fixture(unit: Unit, edit: Edit) -> bool:
    imported = unit.imported
    if not (imported and imported.member and edit.language.fixture_file):
        return False
    if edit.language.is_library(imported):
        return False
    if not edit.project.new.locate(imported, edit.new):
        return imported.name.islower()
    definition = definition_of(imported, edit.new, edit.project)
    return definition is not None and definition.role == "fixture"


def definition_of(imported: Import, file: SuiteFile, project: Project) -> Unit | None:
    """The fixture or hook that an import names. Other modules are not worth parsing."""
    marks = file.language.tests.fixture_marks.last_words
    for _ in range(MAX_MODULES if marks else 0):
        paths = project.new.locate(imported, file)[:1]
        text = (project.new.read(paths[0]) or b"") if paths else b""
        if marks.isdisjoint(words_in(text)) and b"import" not in text:
            return None
        module = _open(paths[0], project)
        units = [each for each in module.top if each.name == imported.member] if module else []
        if not module or not units:
            return None
        if not units[-1].imported:
            return units[-1] if units[-1].role in ("fixture", "hook") else None
        imported, file = units[-1].imported, module
    return None


def _open(path: str, project: Project) -> SuiteFile | None:
    try:
        return project.new.open(path)
    except Unreadable:
        return None  # `module_doubts` reports it, where it matters


def module_doubts(imported: Import, edit: Edit) -> Iterator[Doubt]:
    """The repository's modules that an import loads: those that are new, and those that skip."""
    project = edit.project
    old_imports = (each.imported for each in edit.old.top if each.imported)
    seen = {path for each in old_imports for path in project.old.locate(each, edit.old)}
    pending = [path for path in project.new.locate(imported, edit.new) if path not in seen]
    seen |= {*pending, edit.new.path}
    while pending:
        path = pending.pop()
        try:
            if len(seen) > MAX_MODULES:
                raise Unreadable(f"that loads over {MAX_MODULES} more")
            if (path, edit.is_new) not in project.surveys:
                project.surveys[path, edit.is_new] = _survey(path, edit)
            reason, onward = project.surveys[path, edit.is_new]
        except Unreadable as error:
            reason, onward = f"cannot be read: {error}", set()
        if reason:
            yield Doubt(f"The new import loads {path}, which {reason}.", imported.code, _KINDS)
        pending += sorted(onward - seen)
        seen |= onward


def _survey(path: str, edit: Edit) -> tuple[str | None, set[str]]:
    """How a module steers the file that imports it, and which files of the patch it loads."""
    project, hazards = edit.project, edit.language.hazards
    is_new = path in project.added
    steering = hazards.aborts + hazards.file_wide
    words = steering.last_words & words_in(project.new.read(path) or b"")
    module = project.new.open(path) if is_new or words else None
    if module is None:
        return None, set()
    names = Names(module, None)
    imports = (unit.imported for unit in module.top if unit.imported)
    onward = {each for one in imports for each in project.new.locate(one, module)} & project.written
    for word in sorted(words) if not edit.is_new else ():
        for code in names.mentions(word, module.root):
            use = code.parent if code.parent and code.parent.has_part("name", code) else code
            raised = use.enclosing("exit") is not None
            runs = (call_of(use) or raised) and runs_at_load(use, names)
            if runs and names.resolve(unwrapped(use)).path in steering:
                return f"can steer this file's tests with {word}", onward
    if is_new:
        if edit.language.package_scope and any(unit.role == "hook" for unit in module.top):
            return "runs code as it loads", onward
        at_load = partial(runs_at_load, names=names)
        for doubt in lint([module.root], names, counts=at_load):
            if doubt.code and at_load(doubt.code):
                return f"changes shared state as it loads (line {doubt.code.lines.first})", onward
    return None, onward
