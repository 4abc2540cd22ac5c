"""An import follows a definition that the patch has moved, and of which it leaves no old copy."""

from scopeguard.suites.changes import Change, Doubt, Modified
from scopeguard.suites.edit import Edit
from scopeguard.suites.language import Import
from scopeguard.suites.names import Names
from scopeguard.suites.project import Version
from scopeguard.suites.proofs.new_import import MAX_MODULES, module_doubts
from scopeguard.suites.syntax.fingerprint import fingerprint
from scopeguard.suites.units import SuiteFile, Unit


def prove(change: Change, edit: Edit) -> list[Doubt] | None:
    if not isinstance(change, Modified):
        return None
    old, new = change.old.imported, change.new.imported
    if not (old and new) or fingerprint(change.old.marks) != fingerprint(change.new.marks):
        return None
    if not same_definition(old, edit.old, new, edit.new, edit):
        return None
    renamed = set(edit.project.renames().values())
    moved_whole = set(edit.project.new.locate(new, edit.new)) <= renamed
    return [] if moved_whole else list(module_doubts(new, edit))


def same_definition(old: Import, was: SuiteFile, new: Import, now: SuiteFile, edit: Edit) -> bool:
    project = edit.project
    before, after = project.old.locate(old, was), project.new.locate(new, now)
    if not before or not after:
        return not before and not after and (old.module, old.member) == (new.module, new.member)
    if old.member == new.member and (
        before[0] == after[0]
        or (before[0] in project.gone and project.renames().get(before[0]) in after)
    ):
        return True
    source, target = _defined(old, was, project.old), _defined(new, now, project.new)
    if not (source and target and source.name == target.name):
        return False
    if source.file.path == target.file.path:
        return True  # through another re-export
    home = project.new.open(source.file.path)
    stays = home and any(unit.name == source.name and not unit.imported for unit in home.top)
    return not stays and source.fingerprint == target.fingerprint


def _defined(imported: Import, file: SuiteFile, version: Version) -> Unit | None:
    """The one definition that an import leads to, through any re-exports."""
    for _ in range(MAX_MODULES):
        paths = version.locate(imported, file)[:1]
        module = version.open(paths[0]) if paths and imported.member else None
        units = [unit for unit in module.top if unit.name == imported.member] if module else []
        if module is None or len(units) != 1:
            return None
        later = (each for each in module.top if each.start > units[0].start)
        if len(Names(module).declared(module.root, imported.member)) > 1 or any(
            each.imported and each.imported.member == "*" for each in later
        ):
            return None
        if not units[0].imported:
            return units[0]
        imported, file = units[0].imported, module
    return None
