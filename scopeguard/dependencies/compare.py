"""What changed between two inventories, and which of it is worth an approval."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from scopeguard.dependencies.model import Inventory, Pin, Requirement, Span
from scopeguard.errors import Unreadable
from scopeguard.formats.text import shorten

MAX_ENTRIES = 500  # for one dependency

Row = TypeVar("Row", Requirement, Pin)


class Change(NamedTuple):
    name: str
    message: str
    minor: bool = False


def compare(old: Inventory, new: Inventory) -> Iterator[Change]:
    yield from _settings(old, new)
    for name, was, now in _differing(set(old.requirements), set(new.requirements)):
        yield from _requirement(name, was, now)
    declared = {row.name for row in (*old.requirements, *new.requirements)}
    # A requirements file is manifest and lock at once, and need not note a version twice.
    changes = _pins(set(old.pins), set(new.pins))
    yield from (change for change in changes if not (change.minor and change.name in declared))


def _differing(old: set[Row], new: set[Row]) -> list[tuple[str, set[Row], set[Row]]]:
    """Each name whose rows differ, with its old rows and its new ones."""
    names = {row.name for row in old ^ new}
    before, after = (_by_name(row for row in rows if row[0] in names) for rows in (old, new))
    return [(name, before[name], after[name]) for name in sorted(names)]


def _by_name(rows: Iterable[Row]) -> dict[str, set[Row]]:
    named: dict[str, set[Row]] = defaultdict(set)
    for row in rows:
        named[row.name].add(row)
    return named


def _settings(old: Inventory, new: Inventory) -> Iterator[Change]:
    for name in sorted({*old.settings, *new.settings}):
        was, now = old.settings.get(name), new.settings.get(name)
        if now is None and was is not None:
            yield Change(name, f"The setting {name} was removed.")
        elif was != now:
            verb = "was added:" if was is None else f"changed from {_show(was)} to"
            yield Change(name, f"The setting {name} {verb} {_show(now)}.")


def _requirement(name: str, was: set[Requirement], now: set[Requirement]) -> Iterator[Change]:
    if not now:
        yield Change(name, f"Removed dependency: {name} {_versions(was)}.", minor=True)
        return
    if not was:
        sources = f" from {_sources(now)}" if any(row.source for row in now) else ""
        internal = all(row.internal for row in now)
        yield Change(name, f"New dependency: {name} {_versions(now)}{sources}.", internal)
        return
    if len(now) > MAX_ENTRIES:
        raise Unreadable(f"It lists {shorten(name)} more than the limit of {MAX_ENTRIES} times.")
    sections = defaultdict(list)
    for row in was:
        sections[row.section].append(row)
    sources_before, sources_after = ({row.source for row in rows} for rows in (was, now))
    if "" in sources_after and sources_after < sources_before:
        yield _changed_source(name, was, now)  # the entry that redirected it is gone
    for row in sorted(now - was, key=str):
        # Held against its own section, so that a lax entry elsewhere excuses nothing.
        peers = sections.get(row.section) or list(was)
        step = f"{name} from {_versions(peers)} to {_versions([row])}"
        if row.source not in {peer.source for peer in peers}:
            yield _changed_source(name, peers, [row])
        elif row.span and _is_major(row.span, [peer.span for peer in peers if peer.span]):
            yield Change(name, f"Major upgrade: {step}.")
        elif row.version not in {peer.version for peer in peers}:
            yield Change(name, f"Version change: {step}.", minor=True)


def _is_major(new: Span, old: list[Span]) -> bool:
    """Whether a requirement admits a later major version than before, or insists on one."""
    if not old or new.highest > max(span.highest for span in old):
        return True
    floors = [span.lowest for span in old if span.lowest]
    return bool(new.lowest and floors and new.lowest > max(floors))


def _pins(old: set[Pin], new: set[Pin]) -> Iterator[Change]:
    known = {"", *(pin.source for pin in old)}
    for name, was, now in _differing(old, new):
        gained = {pin.source for pin in now if not pin.internal} - known
        if was and {pin.source for pin in now} - {pin.source for pin in was}:
            yield _changed_source(name, was, now)
        elif gained:
            known |= gained  # one finding for a source, however many packages come from it
            source = _show(", ".join(sorted(gained)))
            yield Change(name, f"New source: {source}, for {name} {_versions(now)}.")
        yield from _hashes(name, was, now)
        if not was or not now:
            verb = "Locked" if now else "No longer locked"
            yield Change(name, f"{verb}: {name} {_versions(was | now)}.", minor=True)
        elif {pin.version for pin in was} != {pin.version for pin in now}:
            step = f"{name} from {_versions(was)} to {_versions(now)}"
            yield Change(name, f"Version change: {step}.", minor=True)


def _hashes(name: str, was: set[Pin], now: set[Pin]) -> Iterator[Change]:
    hashed = {pin.version for pin in was if pin.hash}
    known = {(pin.version, pin.hash) for pin in was}
    for version, digest in sorted({(pin.version, pin.hash) for pin in now} - known):
        if version in hashed:
            verb = "Changed" if digest else "Removed"
            yield Change(name, f"{verb} hash at the same version: {name} {version}.")


def _changed_source(name: str, was: Iterable[Row], now: Iterable[Row]) -> Change:
    moved_within = all(row.internal for rows in (was, now) for row in rows)
    message = f"Changed source: {name} from {_sources(was)} to {_sources(now)}."
    return Change(name, message, minor=moved_within)


def _versions(rows: Iterable[Row]) -> str:
    return shorten(", ".join(sorted({row.version or "(any version)" for row in rows})))


def _sources(rows: Iterable[Row]) -> str:
    return _show(", ".join(sorted({row.source or "the default registry" for row in rows})))


def _show(value: Any) -> str:
    return shorten(str(value), 200)
