"""Which groups protect a path, and by which pattern."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import compress
from operator import or_
from typing import NamedTuple

from scopeguard.model import LINK, SUBMODULE, TREE, Touch
from scopeguard.patterns import Matcher, Pattern
from scopeguard.patterns.pattern import parents
from scopeguard.policy.terms import Group, Patterns, Policy

DIRECTORY_LIKE = frozenset({LINK, SUBMODULE, TREE})


class Cover(NamedTuple):
    """How one group covers one path."""

    pattern: Pattern
    always: bool = False
    keys: tuple[str, ...] = ()  # if any, only these keys inside the file are protected
    excepted: bool = False  # the pattern is a `!`, so the group leaves the path alone
    chain: tuple[str, ...] = ()  # if the graph reaches the path, and no pattern names it

    @property
    def is_built_in(self) -> bool:
        return self.pattern.source.startswith("built-in")


class Protection:
    def __init__(self, groups: tuple[tuple[str, Group], ...], unprotect: Patterns) -> None:
        self.groups = dict(groups)
        self._lists: dict[tuple[str, str | int], Patterns] = {}
        for name, group in groups:
            self._lists[name, "paths"], self._lists[name, "always"] = group.paths, group.always
            self._lists |= {(name, n): (file,) for n, (file, _) in enumerate(group.keys)}
        self._matcher = Matcher(self._lists)
        self._known: dict[tuple[str, bool], dict[str, Cover]] = {}
        self._unprotect = Matcher({"unprotect": unprotect}) if unprotect else None

    def covers(self, path: str, directory: bool = False) -> dict[str, Cover]:
        """By group, exceptions included."""
        if (path, directory) not in self._known:
            self._known[path, directory] = self._match(path, directory)
        return self._known[path, directory]

    def _match(self, path: str, directory: bool) -> dict[str, Cover]:
        matched = self._matcher.match(path, directory)
        covers = {}
        for name in dict.fromkeys(name for name, _ in matched):
            always, whole = matched.get((name, "always")), matched.get((name, "paths"))
            keyed = [n for group, n in matched if group == name and isinstance(n, int)]
            keyed = [n for n in keyed if self._names_the_file((name, n), matched[name, n], path)]
            if always and not always.negated:
                covers[name] = Cover(always, always=True)
            elif whole:
                covers[name] = Cover(whole, excepted=whole.negated)
            elif keyed:
                keys = tuple(key for n in sorted(keyed) for key in self.groups[name].keys[n][1])
                covers[name] = Cover(matched[name, max(keyed)], keys=keys)
        return covers

    def _names_the_file(self, entry: tuple[str, int], pattern: Pattern, path: str) -> bool:
        """Bazel's `BUILD` has keys. A script named `build` has none, nor has `build/a.c`."""
        if not pattern.source.startswith("built-in") or "/" in pattern.text:
            return True
        name = path.rpartition("/")[2]
        is_namesake = name.islower() and "." not in name and name.upper() in pattern.text
        return not is_namesake and entry in self._matcher.match(name)

    def unprotected(self, path: str) -> bool:
        lifted = self._unprotect and self._unprotect.match(path).get("unprotect")
        return bool(lifted and not lifted.negated)

    def holds(self, group: str, path: str) -> bool:
        """False where a task lifts the protection."""
        return group == "policy" or not self.unprotected(path)

    def candidates(self, touches: Sequence[Touch]) -> Iterator[Touch]:
        """A quick first pass: the touches of which any pattern speaks."""
        paths = [touch.path for touch in touches]
        hits = map(or_, self._matcher.restricted(paths), self._matcher.permitted(paths))
        return compress(touches, hits)

    def hits(self, touches: Sequence[Touch]) -> Iterator[tuple[str, Touch, Cover]]:
        """Each touch that a group's patterns cover, with that group's name."""
        for touch in self.candidates(touches):
            directory = not DIRECTORY_LIKE.isdisjoint(touch.modes)
            for name, cover in self.covers(touch.path, directory).items():
                if not cover.excepted and self.holds(name, touch.path):
                    yield name, touch, cover

    def covered(self, paths: Sequence[str]) -> Iterator[tuple[str, dict[str, Cover]]]:
        """Each of the paths that any group covers, with those groups."""
        for path in compress(paths, self._matcher.restricted(paths)):
            if covers := {name: c for name, c in self.covers(path).items() if not c.excepted}:
                yield path, covers

    def files_of(self, group: str, paths: Sequence[str]) -> Iterator[str]:
        return (path for path, covers in self.covered(paths) if group in covers)

    def reaches_into(self, directory: str) -> bool:
        """Whether a directory is protected, or is on the way to something that is."""
        covers = self.covers(directory, directory=True).values()
        return any(not cover.excepted for cover in covers) or bool(
            self._ways.match(directory, True)
        )

    @cached_property
    def _ways(self) -> Matcher[str]:
        nested = (p for found in self._lists.values() for p in found if "/" in p.text[1:-1])
        return Matcher({"ways": [way for p in nested if p.restricts for way in parents(p)]})


_shared = lru_cache(maxsize=8)(Protection)


def protection(policy: Policy) -> Protection:
    """Compiled once for each set of groups, however many patches are judged."""
    groups = tuple(item for item in policy.groups.items() if policy.is_on(item[0]))
    return _shared(groups, policy.unprotect)
