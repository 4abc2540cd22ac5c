"""A docstring changes, where no code can read it and it holds no doctest."""

from scopeguard.suites.changes import Added, Change, Doubt, Inserted, Modified, Removed
from scopeguard.suites.edit import Edit
from scopeguard.suites.proofs.types import is_only_called


def prove(change: Change, edit: Edit) -> list[Doubt] | None:
    if isinstance(change, Modified):
        units = [change.old, change.new]
    elif isinstance(change, Removed):
        units = [change.old]
    else:
        units = [change.new] if isinstance(change, Added | Inserted) else []
    if not units or any(unit.role != "docstring" or b">>>" in unit.raw for unit in units):
        return None
    unit = units[-1]
    names = edit.names if unit.file is edit.new else edit.old_names
    is_first = unit.file.units(unit.block)[0] is unit
    if not unit.file.tree.words.isdisjoint(("__doc__", "getdoc", "getsource")):
        return None
    return [] if not is_first or not unit.parent or is_only_called(unit.parent, names) else None
