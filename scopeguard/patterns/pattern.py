"""One entry of a list of patterns. What restricts is read widely, and what permits narrowly."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from scopeguard.patterns.regexes import OR_BELOW, as_git_reads, glob_regex
from scopeguard.patterns.spelling import readings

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
        alternatives = [_alternative(_fold_glob(glob), glob_regex) for glob in globs]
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
    regex = glob_regex(as_git_reads(glob))
    if "*" in names[-1] and names[-1] != "**" and regex.endswith(OR_BELOW):
        return regex.removesuffix(OR_BELOW) + "$"
    return regex


def parents(pattern: Pattern) -> Iterator[Pattern]:
    """The directories that a restricting pattern names on its way: `db/` for `db/migrations/`."""
    for glob in readings(pattern.text, True):
        names = glob.rstrip("/").split("/")
        for depth in range(1, len(names)):
            if names[depth - 1].strip("*"):
                regex = glob_regex(fold("/" + "/".join(names[:depth]).lstrip("/")))
                yield pattern._replace(
                    alternatives=(Alternative(regex.removesuffix(OR_BELOW) + "/$"),)
                )


def codeowners_pattern(text: str) -> Pattern:
    """A CODEOWNERS pattern: exact in case, with no classes, and `docs/*` only one level deep."""
    regex = glob_regex(text.replace("\\[", "[").replace("[", "\\["))
    if text.endswith("/*") and regex.endswith(OR_BELOW):
        regex = regex.removesuffix(OR_BELOW) + "$"
    return Pattern(text, False, (Alternative(regex),))
