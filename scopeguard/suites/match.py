"""Two versions of a file to a list of changes, and then the moves between files."""

import posixpath
from collections.abc import Iterable, Iterator
from operator import attrgetter

from scopeguard.errors import Unreadable
from scopeguard.suites import tables
from scopeguard.suites.align import Alignment
from scopeguard.suites.changes import (
    Added,
    Change,
    Enclosed,
    Inserted,
    Modified,
    Moved,
    Removed,
    Renamed,
)
from scopeguard.suites.names import Names
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.fingerprint import fingerprint, is_verbatim
from scopeguard.suites.units import SuiteFile, Unit

MAX_DIFFERING = 45_000  # old and new ones together; each takes about 3 KB to compare


def match_files(old: SuiteFile, new: SuiteFile) -> list[Change]:
    return list(_Matcher(old, new).blocks(old.root, new.root))


def removal(unit: Unit, block: Code | None = None) -> Iterator[Removed]:
    """Each test goes by itself, so that each is named, or is found again elsewhere."""
    if unit.role != "test":
        yield from (Removed(test, None) for test in unit.tests())
    yield Removed(unit, block)


def find_moves(removed: Iterable[Removed], arrivals: Iterable[Unit]) -> dict[Removed, Moved]:
    """Each removed test that stands elsewhere in the patch, unchanged but for its name."""
    tests = [change for change in removed if change.old.role == "test"]
    free, moves = list(arrivals), {}
    for key in (attrgetter("unnamed", "name"), attrgetter("unnamed")):
        waiting: dict[object, list[Unit]] = {}
        for test in reversed(free):
            waiting.setdefault(key(test), []).append(test)
        for change in tests:
            if change not in moves and (twins := waiting.get(key(change.old))):
                moves[change] = Moved(change.old, twins.pop())
        taken = {move.new for move in moves.values()}
        free = [test for test in free if test not in taken]
    return moves


class _Matcher:
    def __init__(self, old: SuiteFile, new: SuiteFile) -> None:
        self.old, self.new = old, new
        self.old_names, self.new_names = Names(old), Names(new)
        self.relocated = posixpath.dirname(old.path) != posixpath.dirname(new.path)
        self.differing = 0

    def blocks(self, old: Code, new: Code) -> Iterator[Change]:
        aligned = Alignment(self.old.units(old), self.new.units(new))
        self.differing += len(aligned.gone) + len(aligned.come)
        if self.differing > MAX_DIFFERING:
            raise Unreadable(f"its versions differ in more than {MAX_DIFFERING:,} statements")
        aligned.pair_changed(self.relocated)
        gone, come = aligned.gone, aligned.come
        enclosed, only_enclosing = _enclosures(gone, come)
        for unit in gone:
            yield from [Enclosed(unit, enclosed[unit])] if unit in enclosed else removal(unit, new)
        for before, after in aligned.partner.items():
            if before.raw != after.raw or before.imported:
                yield from self._units(before, after)
        for unit in aligned.out_of_order():
            yield Moved(unit, aligned.partner[unit], reordered=True)
        kept = sorted(aligned.partner.values(), key=lambda unit: unit.start)
        last_old = kept[-1] if kept else None
        for unit in (unit for unit in come if unit not in only_enclosing):
            declares = unit.role != "row" and unit.routine is None
            yield Added(unit) if declares else Inserted(unit, last_old)

    def _units(self, old: Unit, new: Unit) -> Iterator[Change]:
        if old.imported or is_verbatim(old.code) or _is_damaged(old) or _is_damaged(new):
            is_exact = not self.relocated if old.imported else is_verbatim(old.code)
            if not is_exact or old.fingerprint != new.fingerprint:
                yield Modified(old, new, [], [])
            return
        before, after = _holes(old, self.old_names), _holes(new, self.new_names)
        if [hole.role for hole in before] != [hole.role for hole in after]:
            before, after = _bodies(old, new)
        if _differ(old, new, before, after):
            if _is_renamed(old, new, before, after):
                yield Renamed(old, new)
            else:
                yield Modified(old, new, before, after)
        for one, other in zip(before, after, strict=True):
            if one.raw != other.raw:
                yield from self.blocks(one, other)


def _enclosures(gone: list[Unit], come: list[Unit]) -> tuple[dict[Unit, Unit], set[Unit]]:
    """The new step that each old one has moved into, and the new steps that hold nothing else."""
    steps = {fingerprint([unit.core]): unit for unit in gone if unit.routine and unit.role != "row"}
    enclosed: dict[Unit, Unit] = {}
    only_enclosing = set()
    for outer in come if steps else ():
        inner = [unit for block in outer.blocks for unit in outer.file.units(block)]
        found = [steps.pop(fingerprint([unit.core]), None) for unit in inner]
        enclosed |= {unit: outer for unit in found if unit}
        if found and all(found):
            only_enclosing.add(outer)
    return enclosed, only_enclosing


def _holes(unit: Unit, names: Names) -> list[Code]:
    """The parts of a statement that are compared item by item."""

    def is_hole(code: Code) -> bool:
        return code.role == "block" or tables.is_table(code, names)

    found = (c.search("block", "list", enter=lambda each: not is_hole(each)) for c in unit.codes)
    return [code for each in found for code in each if is_hole(code)]


def _differ(old: Unit, new: Unit, before: list[Code], after: list[Code]) -> bool:
    """Apart from what stands in their holes."""
    if not before:
        return old.fingerprint != new.fingerprint
    return fingerprint(old.codes, before) != fingerprint(new.codes, after)


def _bodies(old: Unit, new: Unit) -> tuple[list[Code], list[Code]]:
    return ([old.body], [new.body]) if old.body and new.body else ([], [])


def _is_damaged(unit: Unit) -> bool:
    return unit.code in unit.file.damaged


def _is_renamed(old: Unit, new: Unit, before: list[Code], after: list[Code]) -> bool:
    if not (old.title and new.title and old.role == new.role and old.role in ("test", "group")):
        return False
    literal = {old.title.role, new.title.role} <= {"name", "label", "string"}
    return literal and (
        fingerprint(old.codes, [*before, old.title]) == fingerprint(new.codes, [*after, new.title])
    )
