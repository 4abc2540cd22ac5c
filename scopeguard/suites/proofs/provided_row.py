"""A new row that is no plain item of a list: a mark, a `yield`, or an item under a key."""

import re
from collections import Counter
from collections.abc import Iterator

from scopeguard.suites.changes import Change, Doubt, Inserted, Modified
from scopeguard.suites.edit import Edit
from scopeguard.suites.loading import loading_doubts
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import last_word, spelt, unwrapped
from scopeguard.suites.syntax.fingerprint import Fingerprint, fingerprint
from scopeguard.suites.tables import provides_rows
from scopeguard.suites.units import Unit


def prove(change: Change, edit: Edit) -> list[Doubt] | None:
    if isinstance(change, Modified):
        return [] if _gains_row_marks(change, edit) else None
    if not isinstance(change, Inserted):
        return None
    row = change.new
    if row.role == "row":  # if its key is fresh, the rest is for `new_row`
        return list(_key_doubts(row, edit)) or None
    provider = row.routine
    if not (provider and provider.role == "function" and row.block is provider.body):
        return None
    if not (row.role == "variable" or row.core.part("yields")):
        return None
    if not provides_rows(provider, edit.names):
        return None
    if row.role == "variable":  # for new rows to use
        names = [each.name for each in edit.names.bound_by(row)]
        is_fresh = not any(any(edit.names.mentions(n, provider.code, new=False)) for n in names)
        return list(loading_doubts(row, edit)) if names and is_fresh else None
    if "pause" not in edit.block(row.block).old_roles:
        return None
    if edit.names.bound_by(row):
        return [Doubt("The new row binds a name.")]
    return [*_key_doubts(row, edit), *loading_doubts(row, edit)]


def _gains_row_marks(change: Modified, edit: Edit) -> bool:
    """As `[InlineData(3)]` beside `[InlineData(2)]`. Their arguments can only be constants."""
    old, new = change.old, change.new
    if old.role != "test" or new.role != "test" or new.code.node.has_error:
        return False
    rows = {spelt(mark) for mark in old.marks}
    rows = {name for name in rows if f"#{last_word(name)}" in edit.language.tests.tables}
    left = Counter(fingerprint([mark]) for mark in old.marks)
    added = []
    for mark in new.marks:
        left[fingerprint([mark])] -= 1
        brackets = mark.parent
        is_alone = brackets is not None and brackets.children == [mark]
        if left[fingerprint([mark])] < 0 and spelt(mark) in rows and brackets and is_alone:
            added.append(brackets)
    before, after = _without(old, change.old_holes), _without(new, [*change.new_holes, *added])
    return bool(added) and before == after


def _without(unit: Unit, holes: list[Code]) -> Fingerprint:
    return tuple(token for token in fingerprint(unit.codes, holes) if token != "hole")


def _key_doubts(row: Unit, edit: Edit) -> Iterator[Doubt]:
    """Of two rows with one key, only the later is run."""
    key = _key(row)
    if key is None or not key.parent or not key.parent.part("replaces"):
        return
    others = (_key(unit) for unit in edit.new.units(row.block) if unit is not row)
    keys = [each for each in others if each]
    is_plain = key.role == "string" and not re.search(r"^-?\d+$|[\\$]", key.unquoted)
    if not is_plain or any(e.role != "string" or e.unquoted == key.unquoted for e in keys):
        yield Doubt("The new row may take the key of an old one.", key, ("removed",))


def _key(row: Unit) -> Code | None:
    return unwrapped(row.core.part("yields") or row.core).part("key")
