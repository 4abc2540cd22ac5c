"""Pairs the units of two versions of one block."""

from bisect import bisect_left
from collections.abc import Callable, Hashable

from scopeguard.suites.syntax.words import words_in
from scopeguard.suites.units import Unit

_MAX_GAP = 50  # how far ahead a changed step's partner is sought


class Alignment:
    def __init__(self, old: list[Unit], new: list[Unit]) -> None:
        """Pairs only what has the same bytes, which is cheap. `pair_changed` does the rest."""
        self.old, self.new = old, new
        self.partner: dict[Unit, Unit] = {}
        self._taken: set[Unit] = set()
        self._pair_ends()
        self._pair_by(lambda unit: unit.raw)

    def pair_changed(self, relocated: bool) -> None:
        """If the file is `relocated`, an import with the same bytes may mean another file."""
        self._split_imports(everything=relocated)
        if not (self.gone and self.come):
            return
        self._pair_by(lambda unit: unit.fingerprint if unit.imported else None)
        self._pair_by(_identity, unique=True)
        shared = set(map(_identity, self.gone)) & set(map(_identity, self.come))
        self._pair_by(lambda unit: unit.fingerprint if _identity(unit) in shared else None)
        self._pair_by(_identity)
        self._pair_by(lambda unit: unit.unnamed if unit.role in ("test", "group") else None)
        self._pair_similar()

    @property
    def gone(self) -> list[Unit]:
        return [unit for unit in self.old if unit not in self.partner]

    @property
    def come(self) -> list[Unit]:
        return [unit for unit in self.new if unit not in self._taken]

    def _pair(self, old: Unit, new: Unit) -> None:
        self.partner[old] = new
        self._taken.add(new)

    def _pair_ends(self) -> None:
        for direction in (1, -1):
            for old, new in zip(self.gone[::direction], self.come[::direction], strict=False):
                if old.raw != new.raw:
                    break
                self._pair(old, new)

    def _split_imports(self, everything: bool) -> None:
        """Name by name, unless no import has changed."""
        open_units = [*self.gone, *self.come]
        if not self.gone and not everything:
            self.new = [each for unit in self.new for each in self._split(unit)]
        elif everything or any(unit.is_import for unit in open_units):
            self.partner = {o: n for o, n in self.partner.items() if not o.is_import}
            self._taken = set(self.partner.values())
            self.old = [each for unit in self.old for each in self._split(unit)]
            self.new = [each for unit in self.new for each in self._split(unit)]

    def _split(self, unit: Unit) -> list[Unit]:
        return [unit] if unit in self.partner or unit in self._taken else unit.file.split([unit])

    def _pair_by(self, key: Callable[[Unit], Hashable], unique: bool = False) -> None:
        """Of equal candidates, the first after the previous unit's partner keeps the order."""
        if not self.gone or not self.come:
            return
        place = {unit: index for index, unit in enumerate(self.new)}
        waiting: dict[Hashable, list[int]] = {}
        for unit in self.come:
            waiting.setdefault(key(unit), []).append(place[unit])
        waiting.pop(None, None)
        after = 0
        for old in self.old:
            places = None if old in self.partner else waiting.get(key(old))
            if places and not (unique and len(places) > 1):
                index = min(bisect_left(places, after), len(places) - 1)
                self._pair(old, self.new[places.pop(index)])
            if old in self.partner:
                after = place[self.partner[old]]

    def _pair_similar(self) -> None:
        """What stands in the same gap, and is of the same sort, was changed and not replaced."""
        place = {unit: index for index, unit in enumerate(self.new)} if self.gone else {}
        after = 0
        for old in self.old if place else ():
            if old not in self.partner:
                gap = []
                for new in self.new[after : after + _MAX_GAP]:
                    if new in self._taken:
                        break
                    gap.append(new)
                best = max(gap, key=lambda new: _likeness(old, new), default=None)
                if best and _likeness(old, best) > 0:
                    self._pair(old, best)
            if old in self.partner:
                after = place[self.partner[old]] + 1

    def out_of_order(self) -> list[Unit]:
        """The fewest old units whose moving explains the new order."""
        place = {unit: index for index, unit in enumerate(self.new)}
        paired = [unit for unit in self.old if unit in self.partner]
        places = [place[self.partner[unit]] for unit in paired]
        if places == sorted(places):
            return []
        free = _freely_ordered(paired)
        fixed = [unit for unit in paired if unit not in free]
        kept = _longest_rising(fixed, lambda unit: place[self.partner[unit]])
        moved = [unit for unit in fixed if unit not in kept]
        # An import may move among its neighbours, but not past a statement.
        new_places = sorted(place[self.partner[unit]] for unit in kept)
        passed = 0
        for unit in paired:
            passed += unit in kept
            if unit in free and bisect_left(new_places, place[self.partner[unit]]) != passed:
                moved.append(unit)
        return moved


def _identity(unit: Unit) -> Hashable:
    """What a unit is known by while its content changes."""
    if unit.imported:
        return ("import", unit.name) if unit.name else None
    if unit.role == "row" or not unit.name:
        return None
    owner = unit.core.part("owner")
    return unit.core.role, unit.name, owner and owner.text.split()[-1].strip("*()")


def _likeness(old: Unit, new: Unit) -> float:
    if old.imported or new.imported or old.role != new.role:
        return 0
    if old.role == "group":
        before, after = ({unit.name for unit in side.tests()} for side in (old, new))
        return len(before & after) / max(len(before), 1) - 0.49
    if old.role == "test" and (old.name or new.name):
        return 0
    if old.core.role in ("function", "class", "type") and old.name != new.name:
        return 0
    if old.role == "statement" and old.core.kind != new.core.kind:
        return 0
    if old.role == "variable" and old.routine is None:
        return 0
    before, after = words_in(old.raw), words_in(new.raw)
    return (len(before & after) + 1) / (len(before | after) + 1)


def _freely_ordered(units: list[Unit]) -> set[Unit]:
    """Imports of names, unless two bind one name to different things."""
    imports = {
        unit: [each.imported for each in unit.file.split([unit]) if each.imported] for unit in units
    }
    meanings: dict[str, set[str]] = {}
    for each in (each for listed in imports.values() for each in listed if each.name):
        meanings.setdefault(each.name, set()).add(each.path)
    return {
        unit
        for unit, listed in imports.items()
        if listed and all(len(meanings.get(each.name, ())) == 1 for each in listed)
    }


def _longest_rising(units: list[Unit], place: Callable[[Unit], int]) -> set[Unit]:
    ends: list[Unit] = []
    previous: dict[Unit, Unit | None] = {}
    for unit in units:
        length = bisect_left(ends, place(unit), key=place)
        previous[unit] = ends[length - 1] if length else None
        ends[length : length + 1] = [unit]
    kept, last = set(), ends[-1] if ends else None
    while last:
        kept.add(last)
        last = previous[last]
    return kept
