"""From one glob to a regular expression, and many of those in one RE2 set."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

import re2
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from scopeguard.patterns.spelling import PatternError

Name = TypeVar("Name")

OR_BELOW = "(?:(?P<ps_d>/)|$)"  # how pathspec ends a pattern that also covers a directory
_ANY_DEPTH = "^(?:.+/)?"
_REGEX_MEMORY = 512 << 20
_BATCH = 128


def as_git_reads(glob: str) -> str:
    """To git `a/**/` is the directories below `a`. To pathspec it is the files in `a` too."""
    return glob + "*/" if glob.endswith("/**/") else glob


@lru_cache(maxsize=4096)
def glob_regex(glob: str) -> str:
    try:
        regex, included = GitIgnoreSpecPattern.pattern_to_regex(encode(glob).decode())
    except ValueError as error:
        raise PatternError("it is not a valid gitignore pattern") from error
    if regex is None or not included:
        raise PatternError(r"it can match nothing; write a literal [, ! or # as \[, \! or \#")
    if "[" in glob:
        regex = re.sub(r"(?<!\\)\[\^(?!/)(-?\]?)", r"[^\1/", regex)  # [!x] must not match a slash
        try:
            re2.compile(regex, re2_options())
        except re2.error as error:
            raise PatternError("its [...] is not a valid character class") from error
    return str(regex).replace(_ANY_DEPTH, "(?:^|/)", 1)  # the same, and far quicker to compile


def re2_options() -> re2.Options:
    options = re2.Options()
    options.never_nl = options.never_capture = True
    options.log_errors = False
    options.max_mem = _REGEX_MEMORY
    return options


def encode(text: str) -> bytes:
    """A path's own line break becomes `?`, as its odd bytes do, so that a line is one path."""
    return text.encode(errors="replace").replace(b"\n", b"?")


class RegexSet(Generic[Name]):
    def __init__(self, labelled: Iterable[tuple[Name, Sequence[str]]]) -> None:
        self._labels: list[Name] = []
        self._set = re2.Set.SearchSet(re2_options())
        for label, regexes in labelled:
            self._labels.append(label)
            self._set.Add(encode("(?m)" + "|".join(regexes)))
        self._set.Compile()

    def matching(self, path: str) -> list[Name]:
        return [self._labels[index] for index in self._set.Match(encode(path)) or ()]

    def sift(self, paths: Sequence[str], spell: Callable[[str], str], end: str = "") -> list[bool]:
        """For each path, whether anything matches. One call clears a batch in which none does."""
        found: list[bool] = []
        for start in range(0, len(paths), _BATCH):
            batch = paths[start : start + _BATCH]
            lines = encode(spell(f"{end}\0".join(batch) + end)).replace(b"\0", b"\n")
            hit = self._set.Match(lines)
            found += (
                map(bool, map(self._set.Match, lines.split(b"\n"))) if hit else [False] * len(batch)
            )
        return found
