"""Which of a lock file's new packages nothing brings along.

Most installers believe a lock file that says a package needs another. But a released version's
needs never change, so only the project or a new version can account for a new package.
"""

from collections.abc import Callable, Iterable

from scopeguard.dependencies.model import ANY_PACKAGE, PROJECT, Lock, Need
from scopeguard.dependencies.values import grouped


def unneeded(old: Lock, new: Lock, changed: set[str], declared: Callable[[], set[str]]) -> set[str]:
    """`declared` gives what the project's manifests ask for."""
    outside = {name for name in changed if not all(pin.internal for pin in new.pins(name))}
    added = outside - old.entries.keys()
    if not added or new.needs is None:
        return set()
    upgraded = {name for name in outside - added if _versions(new, name) - _versions(old, name)}
    needs = [need for need in new.needs() if need.name in added]
    left = unreached(added, {PROJECT, *upgraded, *([ANY_PACKAGE] if upgraded else [])}, needs)
    if not left:
        return left
    # An optional package may have been wanted all along.
    wanted = left & {*declared(), *(need.name for need in (old.needs() if old.needs else ()))}
    return unreached(left - wanted, {*wanted, *([ANY_PACKAGE] if wanted else [])}, needs)


def unreached(names: set[str], users: Iterable[str], needs: Iterable[Need]) -> set[str]:
    """The names that none of these users needs, not even by way of the others."""
    left, pending, needed_by = set(names), list(users), grouped(needs)
    while pending:
        found = left.intersection(needed_by.get(pending.pop(), ()))
        left -= found
        pending += found
    return left


def _versions(lock: Lock, name: str) -> set[str]:
    return {pin.version for pin in lock.pins(name)}
