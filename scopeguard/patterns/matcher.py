"""Which pattern of each list decides on a path."""

from collections.abc import Callable, Container, Mapping, Sequence
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import Generic

from scopeguard.patterns.pattern import Alternative, Pattern, fold
from scopeguard.patterns.regexes import Name, RegexSet
from scopeguard.patterns.spelling import readings

# Past either of these, compiling the whole set once is cheaper than choosing small ones.
_MAX_SMALL_SETS, _MANY_PATHS = 24, 5000
_PATHS_IN_A_CALL = 15  # what choosing a small set costs, beyond its paths


class _LazySet(Generic[Name]):
    """Compiles only what the first few paths could match. That saves a tenth of a small run."""

    def __init__(self, labelled: Sequence[tuple[Name, Sequence[Alternative]]]) -> None:
        self._labelled = labelled
        self._needs = {each.needs for _, alternatives in labelled for each in alternatives}
        self._small: dict[frozenset[str], RegexSet[Name]] = {}
        self._chosen: dict[str, RegexSet[Name]] = {}  # by path
        self._paths_seen = 0

    def __bool__(self) -> bool:
        return bool(self._labelled)

    def _with(self, needs: Container[str]) -> RegexSet[Name]:
        kept = (
            (label, [each.regex for each in alternatives if each.needs in needs])
            for label, alternatives in self._labelled
        )
        return RegexSet((label, regexes) for label, regexes in kept if regexes)

    @cached_property
    def _whole(self) -> RegexSet[Name]:
        return self._with(self._needs)

    def for_paths(self, paths: Sequence[str], spell: Callable[[str], str]) -> RegexSet[Name]:
        if len(paths) == 1 and paths[0] in self._chosen:
            return self._chosen[paths[0]]
        self._paths_seen += len(paths) + _PATHS_IN_A_CALL
        if self._paths_seen > _MANY_PATHS or len(self._small) == _MAX_SMALL_SETS:
            return self._whole
        text = spell("/".join({*"/".join(paths).split("/")}))  # each name once
        present = frozenset([needs for needs in self._needs if needs in text])
        enough = next((known for known in self._small if present <= known), present)
        if enough not in self._small:
            self._small[enough] = self._with(enough)
        self._chosen |= dict.fromkeys(paths, self._small[enough])
        return self._small[enough]


class Matcher(Generic[Name]):
    """Several named pattern lists, matched together. In each list the last match wins."""

    def __init__(self, lists: Mapping[Name, Sequence[Pattern]]) -> None:
        self._lists = lists

    def _set(self, restricts: bool) -> _LazySet[tuple[int, Name]]:
        return _LazySet(
            [
                ((position, name), pattern.alternatives)
                for name, patterns in self._lists.items()
                for position, pattern in enumerate(patterns)
                if pattern.restricts == restricts
            ]
        )

    @cached_property
    def _restricting(self) -> _LazySet[tuple[int, Name]]:
        return self._set(True)

    @cached_property
    def _permitting(self) -> _LazySet[tuple[int, Name]]:
        return self._set(False)

    def match(self, path: str, directory: bool = False) -> dict[Name, Pattern]:
        """Each list's deciding pattern. A link or submodule counts as a `directory` too."""
        hits = []
        for patterns, spell in ((self._restricting, fold), (self._permitting, str)):
            if patterns:
                compiled = patterns.for_paths([path], spell)
                for spelling in (path, path + "/") if directory else (path,):
                    hits += compiled.matching(spell(spelling))
        hits.sort(key=itemgetter(0))
        return {name: self._lists[name][position] for position, name in hits}

    def restricted(self, paths: Sequence[str]) -> list[bool]:
        """A first pass: whether a restricting pattern matches each, as a file or a directory."""
        return self._restricting.for_paths(paths, fold).sift(paths, fold, "/") if paths else []

    def permitted(self, paths: Sequence[str]) -> list[bool]:
        """Whether any permitting pattern matches each path, as a file."""
        return self._permitting.for_paths(paths, str).sift(paths, str) if paths else []


def deciding_text(pattern: Pattern, path: str) -> str:
    """Of a pattern's brace alternatives, the one that matches: `CLAUDE.md`, not all the names."""
    if "{" not in pattern.text or pattern.negated:
        return pattern.text
    return _alternatives(pattern).match(path, directory=True).get("", pattern).text


@lru_cache(maxsize=256)
def _alternatives(pattern: Pattern) -> Matcher[str]:
    pairs = zip(readings(pattern.text, pattern.restricts), pattern.alternatives, strict=True)
    return Matcher({"": [Pattern(glob, pattern.restricts, (one,)) for glob, one in pairs]})
