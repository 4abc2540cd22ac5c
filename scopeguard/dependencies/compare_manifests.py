"""What changed between two versions of a manifest."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from scopeguard.dependencies.model import Manifest, Requirement, Setting
from scopeguard.dependencies.versions import is_earlier_major, is_major
from scopeguard.dependencies.wording import show, sources, step, versions
from scopeguard.errors import Unreadable
from scopeguard.formats.text import shorten
from scopeguard.model import Observation

MAX_ENTRIES = 500  # for one dependency
# The settings that say where packages come from, or put others in their place.
SOURCE_SETTING = r"(?i)index|source|regist|repositor|links|channel|host|replace|patch|^-[if]$"


def compare_manifests(old: Manifest, new: Manifest) -> Iterator[Observation]:
    for seen in compare_settings(old.settings, new.settings):
        was, now = old.settings.get(seen.subject), new.settings.get(seen.subject)
        yield seen._replace(
            old=old.lines(was.at) if was and was.at else None,
            new=new.lines(now.at) if now and now.at else None,
            before="",
            after="",
        )
    differing = {_identity(row) for row in set(old.requirements) ^ set(new.requirements)}
    before, after = (_rows_of(differing, side.requirements) for side in (old, new))
    for identity in sorted(differing):
        yield from _requirement(old, new, before[identity], after[identity])


def compare_settings(
    old: Mapping[str, Setting], new: Mapping[str, Setting]
) -> Iterator[Observation]:
    for name in sorted({*old, *new}):
        if name in old and name in new and old[name].value == new[name].value:
            continue
        before, after = (show(side[name].value) if name in side else "" for side in (old, new))
        if name not in new:
            change = "was removed"
        else:
            change = f"changed from {before} to {after}" if name in old else f"was added: {after}"
        kind = "source" if re.search(SOURCE_SETTING, name) else "setting"
        yield Observation(kind, f"The setting {name} {change}.", name, before=before, after=after)


def _identity(row: Requirement) -> tuple[str, bool]:
    """An override stands apart, so that a new override of an old dependency counts as new."""
    return row.name, row.override


def _rows_of(
    wanted: set[tuple[str, bool]], rows: Iterable[Requirement]
) -> dict[tuple[str, bool], list[Requirement]]:
    found = defaultdict(list)
    for row in dict.fromkeys(row for row in rows if _identity(row) in wanted):
        found[_identity(row)].append(row)
    return found


def _requirement(
    old: Manifest, new: Manifest, was: list[Requirement], now: list[Requirement]
) -> Iterator[Observation]:
    """The rows of one name, before and after."""
    name = (was or now)[0].name
    noun = "override" if (was or now)[0].override else "dependency"
    if max(len(was), len(now)) > MAX_ENTRIES:
        raise Unreadable(f"It lists {shorten(name)} more than the limit of {MAX_ENTRIES} times.")
    if not now:
        message = f"Removed {noun}: {name} {versions(was)}."
        yield Observation("dropped", message, name, old=old.lines(was[0].at))
        return
    if not was:
        for row in now:
            origin = f" from {sources([row])}" if row.source else ""
            message = f"New {noun}: {name} {versions([row])}{origin}."
            kind = "local" if row.internal else "new"
            also = ("source",) if row.source and not row.internal else ()
            yield Observation(kind, message, name, new=new.lines(row.at), also=also)
        return
    sources_after = {row.source for row in now}
    if "" in sources_after and sources_after < {row.source for row in was}:
        gone = [row for row in was if row.source not in sources_after]  # these redirected it
        message = f"Changed source: {name} from {sources(was)} to {sources(now)}."
        yield Observation("source", message, name, old=old.lines(gone[0].at))
    for row in (row for row in now if row not in was):
        # Held against its own section, so that a lax entry elsewhere excuses nothing.
        peers = [peer for peer in was if peer.section == row.section] or was
        if change := _change(peers, row):
            replaced = next((peer for peer in peers if peer not in now), peers[0])
            yield change._replace(old=old.lines(replaced.at), new=new.lines(row.at))


def _change(peers: list[Requirement], row: Requirement) -> Observation | None:
    spans = [peer.span for peer in peers if peer.span]
    major = bool(row.span and is_major(row.span, spans))
    moved = partial(step, name=row.name, before=versions(peers), after=versions([row]))
    was_internal = all(peer.internal for peer in peers)
    if row.source not in {peer.source for peer in peers} or was_internal > row.internal:
        message = f"Changed source: {row.name} from {sources(peers)} to {sources([row])}."
        kind = "local" if row.internal and was_internal else "source"
        return Observation(kind, message, row.name, also=("major",) if major else ())
    if major:
        return Observation("major", moved("major"), row.name)
    if row.span and is_earlier_major(row.span, spans):
        return Observation("downgrade", moved("downgrade"), row.name)
    if row.version not in {peer.version for peer in peers}:
        return Observation("minor", moved("minor"), row.name)
    return None
