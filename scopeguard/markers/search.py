"""The quick first search of a file, which rules out most files before anything is parsed."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import re2

from scopeguard.formats.text import file_name
from scopeguard.markers.table import EVERYWHERE, GENERATED, LANGUAGES, MarkerTable
from scopeguard.markers.tampering import signs

BY_ENDING = {ending: table for table in LANGUAGES for ending in table.endings.split()}
INTERPRETERS = {b"python": "py", b"node": "js", b"ruby": "rb", b"php": "php", b"sh": "sh"}
BYTE_ORDER_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")


class SourceText(NamedTuple):
    """One version of a file of code."""

    ending: str  # which says its language; a script with none has its interpreter's
    data: bytes


class Suspicions(NamedTuple):
    """What a file may hold. False is certain, and true is not."""

    suppression: bool
    network: bool
    tampering: bool
    comparison: bool
    aliases: bool


NO_SOURCE = SourceText("", b"")


def ending_of(path: str) -> str:
    _, dot, ending = file_name(path).rpartition(".")
    return ending if dot else ""


def may_be_code(path: str) -> bool:
    ending = ending_of(path)
    return (not ending or ending in BY_ENDING) and not path.endswith(GENERATED)


def source_text(path: str, data: bytes) -> SourceText:
    """NO_SOURCE if the file is not code in a language that we know."""
    ending = ending_of(path)
    if ending not in BY_ENDING:
        if ending or not data.startswith(b"#!"):
            return NO_SOURCE
        first_line = data[:80].partition(b"\n")[0]
        ending = next((known for name, known in INTERPRETERS.items() if name in first_line), "")
    if data.startswith(BYTE_ORDER_MARKS):
        data = data.lstrip(b"".join(BYTE_ORDER_MARKS))
    # Dropping NUL bytes also lets UTF-16 be read.
    return SourceText(ending, data.replace(b"\0", b"")) if ending else NO_SOURCE


def screen(text: SourceText) -> Suspicions | None:
    """None if the file holds nothing of interest."""
    if not text.ending:
        return None
    markers, tampering = _screens(text.ending)
    found, may_tamper = markers.Match(text.data) or (), tampering and tampering.Match(text.data)
    if not (found or may_tamper):
        return None
    suppression, network, comparison, aliases = (index in found for index in range(4))
    return Suspicions(suppression, network, bool(may_tamper), comparison, aliases)


def suppression_patterns(table: MarkerTable) -> tuple[str, ...]:
    return table.suppressions + EVERYWHERE


def matches(patterns: tuple[str, ...], data: bytes) -> Iterator[tuple[int, Any]]:
    """Each match of any of the patterns, with the number of the line on which it ends."""
    line, counted = 1, 0
    for match in expression(*patterns).finditer(data):
        line += data.count(b"\n", counted, match.end())
        counted = match.end()
        yield line, match


def words(data: bytes) -> str:
    """As text, with its white space normalised."""
    return " ".join(data.decode(errors="replace").split())


@cache
def expression(*patterns: str) -> Any:
    """RE2 takes linear time, whatever a patch holds."""
    return re2.compile(_either(patterns), _options())


@cache
def _screens(ending: str) -> tuple[Any, Any]:
    """In one set, tampering's signs would multiply the others' states: 5% of a real commit."""
    table, language = BY_ENDING[ending], signs.BY_ENDING.get(ending)
    markers = [suppression_patterns(table), table.network]
    if not language:
        return _set_of(*markers), None
    return _set_of(*markers, (signs.COMPARISON,), signs.ALIASING), _set_of(language.patterns)


def _set_of(*groups: tuple[str, ...]) -> Any:
    patterns = re2.Set.SearchSet(_options())
    for group in groups:
        patterns.Add(_either(group))
    patterns.Compile()
    return patterns


def _either(patterns: tuple[str, ...]) -> bytes:
    return f"(?m){'|'.join(patterns)}".encode()


def _options() -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1  # so that any bytes can be searched
    options.max_mem = 64 << 20
    return options
