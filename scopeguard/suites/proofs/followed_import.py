"""An import follows a definition that the patch has moved, and of which it leaves no old copy."""

import re

from scopeguard.suites.changes import Change, Doubt, Modified
from scopeguard.suites.edit import Edit
from scopeguard.suites.language import Import
from scopeguard.suites.names import Names
from scopeguard.suites.project import Version
from scopeguard.suites.proofs.new_import import module_doubts
from scopeguard.suites.surroundings import named_from
from scopeguard.suites.syntax.fingerprint import Fingerprint, fingerprint
from scopeguard.suites.units import SuiteFile, Unit

_MAX_HOPS = 20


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
    source, target = defined(old, was, project.old), defined(new, now, project.new)
    if not (source and target and source.name == target.name):
        return False
    if source.file.path == target.file.path:
        return True  # through another re-export
    for path in dict.fromkeys([before[0], source.file.path]):
        if (
            _still_offers(path, source.name, project.new)
            and _defined_in(path, source.name, project.new) is not target
        ):
            return False
    return _with_what_it_uses(source) == _with_what_it_uses(target)


def _still_offers(path: str, name: str, version: Version) -> bool:
    """By a definition, a re-export or a wildcard. Then the new one may be a stand-in."""
    module = version.open(path)
    if module is None:
        return False
    has_wildcard = re.search(rb"(?:import|export) \*|::\*", module.tree.text)
    return bool(has_wildcard) or any(Names(module).mentions(name, module.root))


def _with_what_it_uses(definition: Unit) -> set[Fingerprint]:
    others = [unit for unit in definition.file.top if not unit.imported]
    return {unit.fingerprint for unit in named_from(b"", others, [definition])}


def defined(
    imported: Import, file: SuiteFile, version: Version, hops: int = _MAX_HOPS
) -> Unit | None:
    """The one definition that an import leads to, through any re-exports."""
    paths = version.locate(imported, file)[:1] if imported.member and hops else []
    return _defined_in(paths[0], imported.member, version, hops) if paths else None


def _defined_in(path: str, name: str, version: Version, hops: int = _MAX_HOPS) -> Unit | None:
    module = version.open(path)
    units = [unit for unit in module.top if unit.name == name] if module else []
    if module is None or len(units) != 1 or len(Names(module).declared(module.root, name)) > 1:
        return None
    later = (each.imported for each in module.top if each.start > units[0].start)
    if any(each and each.member == "*" for each in later):
        return None
    return defined(units[0].imported, module, version, hops - 1) if units[0].imported else units[0]
