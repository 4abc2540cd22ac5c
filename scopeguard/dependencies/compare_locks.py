"""What changed between two versions of a lock file. Findings give values, not lines."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from scopeguard.dependencies.compare_manifests import compare_settings
from scopeguard.dependencies.lock_additions import unneeded
from scopeguard.dependencies.model import Choice, Lock, Pin, Requirement
from scopeguard.dependencies.values import grouped
from scopeguard.dependencies.versions import Dialect, exact, is_outside
from scopeguard.dependencies.wording import show, sources, step, versions
from scopeguard.model import Observation

RUNTIMES = {"node", "npm", "npx", "yarn", "pnpm", "bun", "sh", "bash"}


def compare_locks(
    old: Lock,
    new: Lock,
    asked: Sequence[Requirement],
    dialect: Dialect,
    declared: Callable[[], set[str]] = set,
) -> Iterator[Observation]:
    """`asked` is what the manifests beside the lock file require; `declared` adds those below."""

    @cache
    def known_sources() -> set[str]:
        return {pin.source for name in old.entries for pin in old.pins(name)}

    yield from compare_settings(old.settings, new.settings)
    changed = {name for name, entry in new.entries.items() if old.entries.get(name) != entry}
    strangers = unneeded(old, new, changed, declared)
    for name in sorted(changed | (old.entries.keys() - new.entries.keys())):
        was, now = old.pins(name), new.pins(name)
        yield from _sources(name, was, now, known_sources)
        yield from changed_hashes(name, was, now)
        if name in strangers:
            doubt = "No manifest names it, and no upgrade needs it."
            message = f"New dependency: {name} {versions(now)}. {doubt}"
            yield Observation("new", message, name, after=versions(now))
        else:
            yield from _versions(name, was, now)
        yield from _commits(name, was, now)
    yield from _outside_ranges(old, new, changed, asked, dialect)
    yield from _commands(old, new)


def _commands(old: Lock, new: Lock) -> Iterator[Observation]:
    """A harmless file that is linked as `jest` passes every test."""
    taken = {command.name for commands in old.commands.values() for command in commands}
    for package, commands in sorted(new.commands.items()):
        for name, target in sorted(commands.difference(old.commands.get(package, ()))):
            if package in old.commands or name in taken or name in RUNTIMES:
                message = f"The command {show(name)} now runs {show(target)} of {package}."
                yield Observation("command", message, package, after=show(f"{name}: {target}"))


def _outside_ranges(
    old: Lock, new: Lock, changed: set[str], asked: Sequence[Requirement], dialect: Dialect
) -> Iterator[Observation]:
    """New choices that break a range: one that the lock file records, or one that is `asked`."""
    rows = grouped((row.name, row) for row in asked if not row.override)
    overrides = grouped((_overridden(row.name), row.version) for row in asked if row.override)
    choices = set(new.choices).difference(old.choices)
    for name in changed.intersection(rows):
        choices.update(_choices_for(rows[name], old, new, dialect))
    for name, wanted, version in sorted(choices):
        # An override may reach only some users of the package, so either range will do.
        if all(is_outside(version, each, dialect) for each in (wanted, *overrides.get(name, ()))):
            message = f"{name} is locked at {version}, outside its range {show(wanted)}."
            before = versions(old.pins(name))
            yield Observation("range", message, name, before=before, after=version)


def changed_hashes(name: str, was: set[Pin], now: set[Pin]) -> Iterator[Observation]:
    for version in sorted({pin.version for pin in was if pin.hash}):
        before, after = ({p.hash for p in side if p.version == version} for side in (was, now))
        if gained := after - before:
            message = f"{'Changed' if any(gained) else 'Removed'} hash at the same version:"
            lost, gained_text = (show(" ".join(sorted(each))) for each in (before - after, gained))
            yield Observation(
                "hash", f"{message} {name} {version}.", name, before=lost, after=gained_text
            )


def _sources(
    name: str, was: set[Pin], now: set[Pin], known: Callable[[], set[str]]
) -> Iterator[Observation]:
    used = {pin.source for pin in was}
    gained = [pin for pin in now if pin.source not in used]
    if was and gained:
        kind = "local" if all(pin.internal for pin in was | now) else "source"
        message = f"Changed source: {name} from {sources(was)} to {sources(now)}."
        yield Observation(kind, message, name, before=sources(was), after=sources(now))
    elif foreign := [p for p in gained if p.source and not p.internal and p.source not in known()]:
        message = f"New source: {sources(foreign)}, for {name} {versions(now)}."
        yield Observation("source", message, name, after=sources(foreign))


def _commits(name: str, was: set[Pin], now: set[Pin]) -> Iterator[Observation]:
    before = {pin.commit for pin in was}
    if after := " ".join(sorted({pin.commit for pin in now} - before - {""})):
        message = f"{name} {versions(now)} is installed from a commit, which could be a fork's."
        yield Observation("commit", message, name, before=" ".join(sorted(before)), after=after)


def _versions(name: str, was: set[Pin], now: set[Pin]) -> Iterator[Observation]:
    if was and now:  # a link or an alias beside the package has no version of its own
        was, now = ({p for p in pins if p.version} or pins for pins in (was, now))
    before, after = versions(was), versions(now)
    if was and not now:
        yield Observation("dropped", f"No longer locked: {name} {before}.", name, before=before)
    elif now and not was:
        yield Observation("locked", f"Locked: {name} {after}.", name, after=after)
    elif {pin.version for pin in was} != {pin.version for pin in now}:
        old_majors, new_majors = _majors(was), _majors(now)
        went_back = old_majors and new_majors and max(new_majors) < min(old_majors)
        kind = "downgrade" if went_back else "minor"
        yield Observation(kind, step(kind, name, before, after), name, before=before, after=after)


def _majors(pins: set[Pin]) -> list[int]:
    """A year, as in 2025.1, is no major version."""
    releases = (exact(pin.version) for pin in pins if not pin.internal)
    return [each.numbers[0] for each in releases if each and each.numbers[0] < 2000]


def _choices_for(
    rows: list[Requirement], old: Lock, new: Lock, dialect: Dialect
) -> Iterator[Choice]:
    """One package's locked versions, against each range of a manifest that none of them suits."""
    name = rows[0].name
    was, now = ({pin.version for pin in lock.pins(name)} for lock in (old, new))
    ranges = {row.version for row in rows if row.span}
    unmet_before, unmet = (
        {wanted for wanted in ranges if all(is_outside(each, wanted, dialect) for each in locked)}
        for locked in (was, now)
    )
    # While another range is met, one that never was may be meant for another platform.
    for wanted in unmet if unmet == ranges else unmet - unmet_before:
        yield from (Choice(name, wanted, each) for each in now if was != now)


def _overridden(selector: str) -> str:
    """The package in `a > b`, `**/@scope/b`, `b@<2` or `b > .`."""
    last = re.split(r" > |(?<=\w)>(?=[@a-z])", selector.removesuffix(" > ."))[-1]
    match = re.search(r"(?:^|/)((?:@[^/@]+/)?[^/@]+)(?:@[^/]*)?$", last[-300:])
    return match[1] if match else selector
