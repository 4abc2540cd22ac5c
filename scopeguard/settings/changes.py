"""The changes between two trees, with the items of lists matched to their old selves."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice, zip_longest
from typing import Any, NamedTuple, TypeVar

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Key
from scopeguard.formats.tree import ABSENT, differences

MAX_CHANGES = 20_000
MAX_MATCHED = 2000  # matching takes quadratic time, so longer lists go by position
# The keys that tell which item of a list this is, the most telling first.
IDENTIFYING = (
    *("id", "name", "repo", "uses", "run", "package-ecosystem"),
    *("module", "message", "rawMessage", "hashed_secret", "@name", "@src"),
)

Item = TypeVar("Item")
Pair = tuple[int | None, int | None]  # an item's old position and its new one


class Change(NamedTuple):
    """A value on both sides, either of which may be ABSENT. Keys differ only in list positions."""

    old_key: Key
    new_key: Key
    old: Any
    new: Any

    @property
    def key(self) -> Key:
        return self.old_key if self.new is ABSENT else self.new_key

    def inside(self, name: str) -> "Change":
        old, new = (
            side.get(name, ABSENT) if isinstance(side, dict) else ABSENT
            for side in (self.old, self.new)
        )
        return Change((*self.old_key, name), (*self.new_key, name), old, new)


# Says that a change, with everything inside it, needs no review.
Harmless = Callable[[Change], bool]


def same(old: Any, new: Any) -> bool:
    return next(differences(old, new), None) is None


def within_limit(found: Iterable[Item]) -> list[Item]:
    listed = list(islice(found, MAX_CHANGES + 1))
    if len(listed) > MAX_CHANGES:
        raise Unreadable(f"The edit changes more than the limit of {MAX_CHANGES:,} values.")
    return listed


def changes(whole: Change, harmless: Harmless) -> Iterator[Change]:
    """The smallest parts that differ. What is added or removed is one, as is a list of words."""
    old, new = whole.old, whole.new
    if same(old, new) or harmless(whole):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from changes(whole.inside(name), harmless)
    elif isinstance(old, list) and isinstance(new, list) and _holds_tables(old + new):
        yield from _changed_items(whole, harmless)
    else:
        yield whole


def reorderings(whole: Change) -> Iterator[Change]:
    """The tables whose keys now stand in another order."""
    old, new = whole.old, whole.new
    if isinstance(old, dict) and isinstance(new, dict):
        kept = [name for name in old if name in new]
        order = [name for name in new if name in old]
        if kept != order:
            yield whole._replace(old=kept, new=order)
        for name in kept:
            yield from reorderings(whole.inside(name))
    elif isinstance(old, list) and isinstance(new, list) and _holds_tables(old):
        for pair in _matched(old, new):
            yield from reorderings(_item(whole, pair))


def _holds_tables(items: list[Any]) -> bool:
    return any(isinstance(item, dict) for item in items)


def _changed_items(whole: Change, harmless: Harmless) -> Iterator[Change]:
    items = [_item(whole, pair) for pair in _matched(whole.old, whole.new)]
    found = [change for item in items for change in changes(item, harmless)]
    depth = len(whole.key) + 1
    removed = {repr(c.old): c for c in found if c.new is ABSENT and len(c.key) == depth}
    moved = set()
    for position, change in enumerate(found):
        was_added = change.old is ABSENT and len(change.key) == depth
        if was_added and (origin := removed.pop(repr(change.new), None)):
            found[position] = change._replace(old_key=origin.old_key, old=origin.old)
            moved.add(id(origin))
    yield from (change for change in found if id(change) not in moved)


def _item(whole: Change, pair: Pair) -> Change:
    was, now = pair
    return Change(
        (*whole.old_key, was or 0),
        (*whole.new_key, now or 0),
        ABSENT if was is None else whole.old[was],
        ABSENT if now is None else whole.new[now],
    )


def _matched(old: list[Any], new: list[Any]) -> Iterator[Pair]:
    """Pairs never cross, so an item that moves is removed in one place and added in another."""

    def match(was: range, now: range, clues: Sequence[str | None]) -> Iterator[Pair]:
        if not (was and now and clues) or max(len(was), len(now)) > MAX_MATCHED:
            if len(was) == len(now):
                yield from zip(was, now, strict=True)
            else:
                yield from (*zip_longest(was, ()), *zip_longest((), now))
            return
        before = [_clue(old[position], clues[0]) for position in was]
        after = [_clue(new[position], clues[0]) for position in now]
        for verb, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
            yield from match(was[start:end], now[first:last], () if verb == "equal" else clues[1:])

    return match(range(len(old)), range(len(new)), (None, *IDENTIFYING))


def _clue(item: Any, name: str | None) -> object:
    """The whole item, or one of its keys. An item without that key matches no other."""
    if name is None:
        return repr(item)
    if isinstance(item, dict) and name in item:
        return str(item[name]).partition("@")[0] if name == "uses" else str(item[name])
    return object()
