"""A change that needs review, as an observation: its kinds, its subject, its lines, its words."""

import re
from collections import Counter
from collections.abc import Iterator

from scopeguard.model import Lines, Observation
from scopeguard.suites.changes import (
    Added,
    Change,
    Doubt,
    Enclosed,
    Inserted,
    Modified,
    Moved,
    Removed,
    Renamed,
)
from scopeguard.suites.edit import Edit
from scopeguard.suites.kinds import (
    Kinds,
    checks_through_helper,
    expectation_kinds,
    is_assertion,
    kinds_of_modified,
    kinds_of_new,
    may_skip,
)
from scopeguard.suites.steps import checks, exit_in
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.fingerprint import fingerprint
from scopeguard.suites.syntax.words import words_in
from scopeguard.suites.units import Unit

_MAX_HEIRS = 50
_LIKENESS = 0.7
_NOUNS = {
    "function": "helper",
    "variable": "value",
    "assertion": "assertion",
    "import": "import",
    **{role: role for role in ("test", "group", "hook", "fixture", "class", "type", "row")},
}


def describe(change: Change, edit: Edit, doubts: list[Doubt]) -> Iterator[Observation]:
    seen = _describe(change, edit)
    kinds = (seen.kind, *seen.also)
    if not doubts:
        yield seen
    elif isinstance(change, Added):
        for doubt in doubts:
            yield of_doubt(doubt._replace(kinds=doubt.kinds or kinds), change.new)
    else:
        first, *others = dict.fromkeys([*(k for doubt in doubts for k in doubt.kinds), *kinds])
        message = " ".join([seen.message, *(doubt.message for doubt in doubts)])
        yield seen._replace(kind=first, message=message, also=tuple(others))


def of_doubt(doubt: Doubt, unit: Unit) -> Observation:
    """A doubt about new code."""
    inner = doubt.code and not unit.imported and unit.file.unit_at(doubt.code)
    kinds = (*doubt.kinds, *(("disabled",) if may_skip((inner or unit).head, unit) else ()))
    lines = doubt.code.lines if doubt.code else unit.lines
    first, *also = dict.fromkeys(kinds)
    return Observation(first, doubt.message, (inner or unit).subject, None, lines, also=tuple(also))


def note_of_move(old: Unit, new: Unit) -> Observation:
    before, after = (f"{unit.file.path}::{unit.subject}" for unit in (old, new))
    verb = "was renamed" if old.file.path == new.file.path else f"moved to {new.file.path}"
    if old.subject != new.subject:
        verb += f"{' to' if old.file.path == new.file.path else ' as'} {new.subject}"
    here = new.lines if old.file.path == new.file.path else None
    return Observation(
        "moved", f"Test {old.subject} {verb}.", old.subject, old.lines, here, before, after
    )


def _describe(change: Change, edit: Edit) -> Observation:
    match change:
        case Removed():
            return _removed(change, edit)
        case Enclosed(old, new):
            around = (code for block in new.blocks for code in block.ancestors())
            return _enclosed(old, new, [code for code in around if code.depth >= new.code.depth])
        case Modified():
            return _modified(change, edit)
        case Inserted(new) if new.role != "test" and exit_in(new, edit.names):
            message = f"{_name(new, 'to', 'that can end a test early was added')}."
            return _observation(kinds_of_new(new, edit), message, None, new)
        case Added(new) | Inserted(new):
            return _observation(
                kinds_of_new(new, edit), f"{_name(new, 'to', 'was added')}.", None, new
            )
        case Moved(old, new, True):
            kinds = ("setup", *(("expectation",) if old.routine and checks(old) else ()))
            kinds += ("disabled",) if old.routine and exit_in(new, edit.names) else ()
            return _observation(kinds, f"{_name(old, 'in', 'changed places')}.", old, new)
        case Renamed(old, new) | Moved(old, new):
            where = f"{new.file.path}::" if new.file.path != old.file.path else ""
            message = f"{_name(old)} is now {where}{new.subject}."
            return _observation(("removed",), message, old, new if new.file is edit.new else None)


def _observation(kinds: Kinds, message: str, old: Unit | None, new: Unit | None) -> Observation:
    unit = old or new
    first, *also = dict.fromkeys(kinds)
    before, after = (each.lines if each else None for each in (old, new))
    subject = unit.subject if unit else ""
    return Observation(first, message, subject, before, after, also=tuple(also))


def _name(unit: Unit, preposition: str = "in", verb: str = "") -> str:
    """`Test a > b`, or `An assertion was added to test a`."""
    noun = _NOUNS.get(unit.role, "statement")
    if unit.code.kind in unit.file.tree.grammar.comments:
        noun = "directive"
    elif unit.core.part("namespace"):
        noun = "module"
    elif unit.role in ("branch", "statement", "loop") and is_assertion(unit):
        noun = "assertion"
    if unit.name and (unit.routine is None or unit.role == "test") and unit.role != "row":
        return f"{noun.capitalize()} {unit.subject} {verb}".strip()
    owner = next(
        (
            each
            for each in unit.lineage()
            if each is not unit and each.name and (each.routine is None or each.role == "test")
        ),
        None,
    )
    where = (
        f" {preposition} {_NOUNS.get(owner.role, 'code')} {owner.subject}"
        if owner
        else f" {preposition} the file"
    )
    return f"{'An' if noun[0] in 'ai' else 'A'} {noun} {verb}{where}"


def _removed(change: Removed, edit: Edit) -> Observation:
    old = change.old
    if old.role == "test" and (heir := _likely_heir(old, change.block, edit)):
        message = f"{_name(old)} was removed, or changed and renamed to {heir.name}."
        return _observation(("removed", "expectation"), message, old, heir)
    if old.role in ("test", "row"):
        return _observation(("removed",), f"{_name(old, 'from', 'was removed')}.", old, None)
    found = checks(old) if old.role != "group" else []
    now = edit.block(change.block).new_checks if change.block and found else {}
    kept = [now.get(fingerprint([code])) for code in found]
    if kept and kept[0] and all(kept):
        around = [c for code in kept if code for c in code.ancestors()]
        return _enclosed(old, edit.new.unit_at(kept[0]), list(filter(edit.names.is_new, around)))
    kinds = (
        ("removed",)
        if found or old.role == "group" or checks_through_helper(old, edit)
        else ("setup", *expectation_kinds(old, edit))
    )
    kinds += ("disabled",) if old.code.kind in edit.language.grammar.comments else ()
    kinds += ("removed",) if old.routine is None and old.role in ("statement", "import") else ()
    return _observation(kinds, f"{_name(old, 'from', 'was removed')}.", old, None)


def _likely_heir(test: Unit, block: Code | None, edit: Edit) -> Unit | None:
    """A new test beside it with nearly the same words. It is shown, and excuses nothing."""
    words = words_in(test.raw)
    nearby = (unit for unit in edit.new_units[:_MAX_HEIRS] if unit.block is block)
    for unit in (unit for unit in nearby if unit.role == "test"):
        others = words_in(unit.raw)
        if len(words & others) >= _LIKENESS * len(words | others):
            return unit
    return None


def _enclosed(old: Unit, new: Unit | None, around: list[Code]) -> Observation:
    """The same step or the same assertions, with other code `around` them."""
    managers = (value.text for c in around if c.role == "context" for value in c.parts("value"))
    catches = any(re.search("(?i)suppress|raises", text) for text in managers)
    if catches or any(code.role in ("branch", "catch", "loop", "function") for code in around):
        verb, kinds = "may no longer run, or have its failure caught,", ("disabled", "setup")
    else:
        verb, kinds = "now stands in another block", ("setup", "disabled")
    return _observation(kinds, f"{_name(old, 'in', verb)}.", old, new)


def _modified(change: Modified, edit: Edit) -> Observation:
    old, new = change.old, change.new
    verb, kinds = "changed", kinds_of_modified(old, new, edit)
    if old.role in ("test", "group") and new.role != old.role:
        verb, kinds = f"is no longer a {old.role}", ("removed",)
    elif _gains_a_skip(change):
        verb, kinds = "may now be skipped, or allowed to fail", ("disabled", *kinds)
    elif old.routine and not old.imported and exit_in(new, edit.names):
        kinds = kinds if exit_in(old, edit.old_names) else ("disabled", *kinds)
    seen = _observation(kinds, f"{_name(old, 'in', verb)}.", old, new)
    return seen._replace(
        old=_head_lines(old, change.old_holes), new=_head_lines(new, change.new_holes)
    )


def _gains_a_skip(change: Modified) -> bool:
    old, new = change.old, change.new
    if not may_skip(new.raw.decode(errors="replace"), new):
        return False
    before = Counter(fingerprint(old.codes, change.old_holes))
    after = Counter(fingerprint(new.codes, change.new_holes))
    gained = b" ".join(t for t in after - before if isinstance(t, bytes) and t[:1] not in b"\"'")
    return may_skip(gained.decode(errors="replace"), new)


def _head_lines(unit: Unit, holes: list[Code]) -> Lines:
    """Without a body that ends the unit, since its changes are shown by themselves."""
    first, last = unit.lines
    if unit.body is None or unit.body not in holes or unit.imported:
        return Lines(first, last)
    if unit.file.tree.text[unit.body.end : unit.end].strip(b" \t\n);"):
        return Lines(first, last)
    head = unit.file.tree.text[unit.start : unit.body.start + 1]
    return Lines(first, first + (head if head.endswith(b"{") else head[:-1].rstrip()).count(b"\n"))
