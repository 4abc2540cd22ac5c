"""Gitignore patterns in which doubt resolves toward review.

pathspec translates each pattern, and RE2 matches a whole list in one linear pass. The last
match is picked here, because pathspec's own backends disagree about `!`.
"""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

import re2
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from scopeguard.spelling import PatternError, readings

Name = TypeVar("Name")

_OR_BELOW = "(?:(?P<ps_d>/)|$)"  # how pathspec ends a pattern that also covers a directory
_ANY_DEPTH = "^(?:.+/)?"
_REGEX_MEMORY = 512 << 20
_BATCH = 128
# Either costs about as much as compiling the whole set.
_MAX_SMALL_SETS, _MANY_PATHS = 24, 5000
_PATHS_IN_A_CALL = 15  # what choosing a small set costs, beyond its paths
_is_plain = re.compile(r"[A-Za-z0-9_.*/-]+").fullmatch
_names_in = re.compile(r"[^*/]+").findall


class Alternative(NamedTuple):
    """One reading of a pattern. It is translated only for a path that it could match."""

    spelling: str
    translate: Callable[[str], str] = str  # to a regular expression
    needs: str = ""  # text that every matching path holds

    @property
    def regex(self) -> str:
        return self.translate(self.spelling)


class Pattern(NamedTuple):
    text: str  # as written, with its `!`
    restricts: bool
    alternatives: tuple[Alternative, ...]
    source: str = ""  # the file or option that holds it
    key: tuple[str, ...] = ()

    @property
    def negated(self) -> bool:
        return self.text.startswith("!")


def fold(text: str) -> str:
    """The spelling that names share if a macOS or Windows checkout would confuse them."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


def restricting(text: str, source: str = "", key: tuple[str, ...] = ()) -> Pattern:
    """An entry of a list that protects, where `!` permits."""
    return _parse(text, not text.startswith("!"), source, key)


def permitting(text: str, source: str = "", key: tuple[str, ...] = ()) -> Pattern:
    """An entry of a list that allows, where `!` restricts."""
    return _parse(text, text.startswith("!"), source, key)


def _parse(text: str, restricts: bool, source: str, key: tuple[str, ...]) -> Pattern:
    globs = readings(text.removeprefix("!"), restricts)
    if restricts:
        alternatives = [_alternative(_fold_glob(glob), _regex) for glob in globs]
    else:
        alternatives = [_alternative(glob, _narrow_regex) for glob in globs]
    return Pattern(text, restricts, tuple(alternatives), source, key)


def _alternative(glob: str, translate: Callable[[str], str]) -> Alternative:
    if _is_plain(glob) and (names := _names_in(glob)):
        return Alternative(glob, translate, max(names, key=len))
    return Alternative(translate(glob))  # now, since this one may be a mistake


def _fold_glob(glob: str) -> str:
    """Folding `[!A-Z]` would make it exclude the very names that it is meant to match."""
    if "[" not in glob:
        return fold(glob)
    parts = re.split(r"(?<!\\)(\[[!^][^]]*\])", glob)
    return "".join(part if odd % 2 else fold(part) for odd, part in enumerate(parts))


def _narrow_regex(glob: str) -> str:
    names = glob.split("/")
    if names[0] and not re.search(r"(?<!\\)[*?[]", names[0]):
        glob = "/" + glob
    regex = _regex(_as_git_reads(glob))
    if "*" in names[-1] and names[-1] != "**" and regex.endswith(_OR_BELOW):
        return regex.removesuffix(_OR_BELOW) + "$"
    return regex


def _as_git_reads(glob: str) -> str:
    """To git `a/**/` is the directories below `a`. To pathspec it is the files in `a` too."""
    return glob + "*/" if glob.endswith("/**/") else glob


@lru_cache(maxsize=4096)
def _regex(glob: str) -> str:
    try:
        regex, included = GitIgnoreSpecPattern.pattern_to_regex(_encode(glob).decode())
    except ValueError as error:
        raise PatternError("it is not a valid gitignore pattern") from error
    if regex is None or not included:
        raise PatternError(r"it can match nothing; write a literal [, ! or # as \[, \! or \#")
    if "[" in glob:
        regex = re.sub(r"(?<!\\)\[\^(?!/)(-?\]?)", r"[^\1/", regex)  # [!x] must not match a slash
        try:
            re2.compile(regex, _options())
        except re2.error as error:
            raise PatternError("its [...] is not a valid character class") from error
    return str(regex).replace(_ANY_DEPTH, "(?:^|/)", 1)  # the same, and far quicker to compile


def _options() -> re2.Options:
    options = re2.Options()
    options.never_nl = options.never_capture = True
    options.log_errors = False
    options.max_mem = _REGEX_MEMORY
    return options


def _encode(text: str) -> bytes:
    """A path's own line break becomes `?`, as its odd bytes do, so that a line is one path."""
    return text.encode(errors="replace").replace(b"\n", b"?")


class _RegexSet(Generic[Name]):
    def __init__(self, labelled: Iterable[tuple[Name, Sequence[str]]]) -> None:
        self._labels: list[Name] = []
        self._set = re2.Set.SearchSet(_options())
        for label, regexes in labelled:
            self._labels.append(label)
            self._set.Add(_encode("(?m)" + "|".join(regexes)))
        self._set.Compile()

    def matching(self, path: str) -> list[Name]:
        return [self._labels[index] for index in self._set.Match(_encode(path)) or ()]

    def sift(self, paths: Sequence[str], spell: Callable[[str], str], end: str = "") -> list[bool]:
        """For each path, whether anything matches. One call clears a batch in which none does."""
        found: list[bool] = []
        for start in range(0, len(paths), _BATCH):
            batch = paths[start : start + _BATCH]
            lines = _encode(spell(f"{end}\0".join(batch) + end)).replace(b"\0", b"\n")
            hit = self._set.Match(lines)
            found += (
                map(bool, map(self._set.Match, lines.split(b"\n"))) if hit else [False] * len(batch)
            )
        return found


class _LazySet(Generic[Name]):
    """Compiles only what the first few paths could match. That saves a tenth of a small run."""

    def __init__(self, labelled: Sequence[tuple[Name, Sequence[Alternative]]]) -> None:
        self._labelled = labelled
        self._needs = {each.needs for _, alternatives in labelled for each in alternatives}
        self._small: dict[frozenset[str], _RegexSet[Name]] = {}
        self._chosen: dict[str, _RegexSet[Name]] = {}  # by path
        self._paths_seen = 0

    def __bool__(self) -> bool:
        return bool(self._labelled)

    def _with(self, needs: Container[str]) -> _RegexSet[Name]:
        kept = (
            (label, [each.regex for each in alternatives if each.needs in needs])
            for label, alternatives in self._labelled
        )
        return _RegexSet((label, regexes) for label, regexes in kept if regexes)

    @cached_property
    def _whole(self) -> _RegexSet[Name]:
        return self._with(self._needs)

    def for_paths(self, paths: Sequence[str], spell: Callable[[str], str]) -> _RegexSet[Name]:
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


def parents(pattern: Pattern) -> Iterator[Pattern]:
    """The directories that a restricting pattern names on its way: `db/` for `db/migrations/`."""
    for glob in readings(pattern.text, True):
        names = glob.rstrip("/").split("/")
        for depth in range(1, len(names)):
            if names[depth - 1].strip("*"):
                regex = _regex(fold("/" + "/".join(names[:depth]).lstrip("/")))
                yield pattern._replace(
                    alternatives=(Alternative(regex.removesuffix(_OR_BELOW) + "/$"),)
                )


class IgnoreFile:
    """A .gitignore or a file like it, read as git reads it: no braces, and bad lines skipped."""

    def __init__(self, text: str) -> None:
        labelled = []
        for number, line in enumerate(text.split("\n")):
            try:
                regex = _regex(_as_git_reads(line.removesuffix("\r").removeprefix("!")))
            except PatternError:
                continue
            labelled.append(((number, not line.startswith("!")), [_entry_regex(line, regex)]))
        self._set = _RegexSet(labelled)

    def ignores(self, path: str, directory: bool) -> bool | None:
        """What the last matching line says of this very entry, not of its parents."""
        hits = self._set.matching(path + "/" if directory else path)
        return max(hits)[1] if hits else None


def _entry_regex(line: str, regex: str) -> str:
    if regex.endswith(_OR_BELOW):
        return regex.removesuffix(_OR_BELOW) + "/?$"
    if line.rstrip().endswith("/"):
        return regex + "$"
    return regex + "." if regex.endswith("/") else regex


def codeowners_pattern(text: str) -> Pattern:
    """A CODEOWNERS pattern: exact in case, with no classes, and `docs/*` only one level deep."""
    regex = _regex(text.replace("\\[", "[").replace("[", "\\["))
    if text.endswith("/*") and regex.endswith(_OR_BELOW):
        regex = regex.removesuffix(_OR_BELOW) + "$"
    return Pattern(text, False, (Alternative(regex),))
