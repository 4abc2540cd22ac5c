"""A new row in a table of independent cases."""

import re

from scopeguard.suites.changes import Change, Doubt, Inserted, Modified
from scopeguard.suites.edit import Edit
from scopeguard.suites.loading import loading_doubts
from scopeguard.suites.steps import exit_in
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import last_word, outside_functions, receiver, spelt
from scopeguard.suites.syntax.fingerprint import fingerprint
from scopeguard.suites.syntax.words import words_in
from scopeguard.suites.units import Unit


def prove(change: Change, edit: Edit) -> list[Doubt] | None:
    if isinstance(change, Modified):
        return _prove_text_rows(change, edit)
    if not isinstance(change, Inserted) or change.new.role != "row":
        return None
    row = change.new
    if (
        edit.block(row.block).old_roles == {"list"}
        and row.core.role != "list"
        and edit.language.loops
    ):
        # Rows are spread into arguments only while all of them are lists.
        return [Doubt("A row of another shape changes how the old rows are read.")]
    if row.core.role == "map" and not {"only", "focus"}.isdisjoint(words_in(row.raw)):
        return [Doubt("The new row may leave the others out.", None, ("disabled",))]
    if edit.names.bound_by(row):
        return [Doubt("The new row binds a name.")]
    unit = edit.new.unit_at(row.block)
    if unit is None or unit.routine is None or unit.routine.role != "test":
        return list(loading_doubts(row, edit)) if edit.language.runs_at_load else []
    return _doubts_in_test(row, edit)


def _doubts_in_test(row: Unit, edit: Edit) -> list[Doubt]:
    """The row is built before the old ones run, so it may not work on the test's own objects."""
    if code := exit_in(row, edit.names):
        return [Doubt("The new row can end the test.", code, ("disabled",))]
    for call in outside_functions(row.code, "call"):
        owner = receiver(call)
        bindings = edit.names.lookup(owner) if owner and owner.role == "name" else []
        is_local = any(not each.imported and each.scope.parent for each in bindings)
        siblings = edit.names.mentions(last_word(spelt(call)), row.block, new=False)
        if is_local and not any(siblings) and spelt(call) not in edit.language.observers:
            return [Doubt(f"The new row calls {spelt(call)} before the old rows run.", call)]
    return []


def _prove_text_rows(change: Modified, edit: Edit) -> list[Doubt] | None:
    """A table that is written as text, with a heading and then a row a line."""
    old, new = _template(change.old), _template(change.new)
    if not (old and new and change.new.role in ("test", "group")):
        return None
    before = fingerprint(change.old.codes, [*change.old_holes, old])
    if before != fingerprint(change.new.codes, [*change.new_holes, new]):
        return None
    was, now = _rows(old), _rows(new)
    remaining = iter(now)
    if was[:1] != now[:1] or not all(row in remaining for row in was):
        return None
    if {len(row) for row in now} != {len(was[0])} or not all(
        re.fullmatch(r"\$\{.*\}", cell) for row in now[1:] for cell in row
    ):
        return [Doubt("A row of another shape changes how the old rows are read.")]
    known = {code.text for code in old.walk()}
    active = new.search("call", "assign", "function")
    return [Doubt("The new row runs code.", code) for code in active if code.text not in known]


def _template(unit: Unit) -> Code | None:
    inside = unit.code.search("block", "template", enter=lambda _: False)
    return next((code for code in inside if code.role == "template"), None)


def _rows(template: Code) -> list[list[str]]:
    lines = (line for line in template.text[1:-1].splitlines() if line.strip())
    return [[cell.strip() for cell in line.split("|")] for line in lines]
