"""Lines that silence a check, and lines that use a network API."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import re2

from scopeguard.formats.text import file_name
from scopeguard.markers.table import EVERYWHERE, LANGUAGES

LANGUAGE_OF = {
    ending: index for index, language in enumerate(LANGUAGES) for ending in language.endings.split()
}
INTERPRETERS = {b"python": "py", b"node": "js", b"ruby": "rb", b"sh": "sh"}
MAX_TEXT = 500  # of one line; bundles have lines of megabytes
# A list of codes, such as `: E501, F401` or `("unchecked")`, without the reason that may follow.
CODES = r"""[ \t]*+(?:[\[(]([^\])]*+)|[:=]?((?:[ \t]*+[\w@][\w@/.:-]*+[ \t]*+,?)*+))"""
LEADER = r"^(?:#(?!!?\[)|[/*<!;:=&|`(\[{, -])+"  # the comment sign or punctuation before a name
# Suppressions that cover the rest of their file, and so other code in another file.
FILE_WIDE = r"^(?:(?:ruff|flake8|mypy): |#!|@file)|(?:-disable|nocheck|skip.file|-all)$"
MAX_PARSED = 2**18  # bytes of Python to parse, to tell a comment from a string
MAX_PAIRS = 2500  # of edited lines to compare in one file


class Marker(NamedTuple):
    line: int
    name: str
    text: str  # the source line, with its whitespace normalised
    codes: frozenset[str] = frozenset()  # what a suppression is limited to; empty: everything
    code: str = ""  # what it is about: the line before it, or if that is empty, the next line


def screen_for(path: str) -> Callable[[bytes], Any] | None:
    """A quick test that is false of most files with no marker. None if the file is not code."""
    _, dot, ending = file_name(path).rpartition(".")
    if ending in LANGUAGE_OF:
        return _screen(LANGUAGE_OF[ending])
    return None if dot else lambda data: data.startswith(b"#!")


def suppressions(path: str, data: bytes) -> list[Marker]:
    markers = _find("suppressions", path, data)
    if path.endswith(".py") and any(map(_may_be_quoted, markers)):
        comments = _without_strings(data)
        # Coverage reads raw lines, so its pragma works inside a string too.
        real = {marker[:2] for marker in _find("suppressions", path, comments)}
        return [each for each in markers if each[:2] in real or "pragma" in each.name.lower()]
    return markers


def _may_be_quoted(marker: Marker) -> bool:
    return bool(re.search(r"""["'].*#.*["']""", marker.text))


def _without_strings(data: bytes) -> bytes:
    """Python source with its one-line strings blanked; as it was, if it does not parse."""
    import ast
    import warnings

    if len(data) > MAX_PARSED or b"\r" in data.replace(b"\r\n", b""):
        return data
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(data.decode())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return data
    lines = [bytearray(line) for line in data.split(b"\n")]
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and node.lineno == node.end_lineno:
            span = slice(node.col_offset, node.end_col_offset)
            lines[node.lineno - 1][span] = lines[node.lineno - 1][span].replace(b"#", b"_")
    return b"\n".join(lines)


def network_uses(path: str, data: bytes) -> list[Marker]:
    uses = _find("network", path, data)
    return uses and [use for use in uses if not use.text.startswith(("//", "/*", "* ", "# "))]


def added(old: list[Marker], new: list[Marker], source: bytes) -> list[Marker]:
    """The new suppressions in `source`: not those that moved, narrowed or are on an edited line."""
    gone, fresh = _without(old, new), _without(new, old)
    if not gone or not fresh or len(gone) * len(fresh) > MAX_PAIRS:
        return fresh
    lines = _lines(source)
    unexplained = []
    for marker in fresh:
        # A line that is still there, without its marker, was not edited into this one.
        edited = (each for each in gone if each.code == marker.code or each.code not in lines)
        if earlier := next((each for each in edited if _became(each, marker)), None):
            gone.remove(earlier)
        else:
            unexplained.append(marker)
    return unexplained


def taken_out(old: list[Marker], new: list[Marker], source: bytes) -> list[Marker]:
    """The suppressions that left a file, now `source`, together with the code they are about."""
    gone = _without(old, new)
    staying = _lines(source) | {marker.code for marker in new} if gone else set()
    return [marker for marker in gone if marker.code not in staying]


def not_among(markers: list[Marker], left_other_files: Counter[tuple[Any, ...]]) -> list[Marker]:
    """Each marker that left another file, with the code that it is about, cancels one here."""
    fresh = []
    for marker in markers:
        if left_other_files[marker[1:]] > 0 and not re.search(FILE_WIDE, marker.name):
            left_other_files[marker[1:]] -= 1
        else:
            fresh.append(marker)
    return fresh


def _without(markers: list[Marker], others: list[Marker]) -> list[Marker]:
    """Each of the others cancels one marker that is the same but for its place."""
    spare = Counter(marker[1:4] for marker in others)
    left = []
    for marker in markers:
        spare[marker[1:4]] -= 1
        if spare[marker[1:4]] < 0:
            left.append(marker)
    return left


def _became(old: Marker, new: Marker) -> bool:
    from difflib import SequenceMatcher

    no_wider = not old.codes or (bool(new.codes) and new.codes <= old.codes)
    # On a line of its own, the same comment can cover a whole block or file.
    same_place = old.text.startswith(("#", "/")) == new.text.startswith(("#", "/"))
    if old.name != new.name or not no_wider or not same_place:
        return False
    before, after = (re.findall(r"\w+|\S", marker.code) for marker in (old, new))
    return SequenceMatcher(None, before, after).ratio() >= 0.5


def _find(kind: str, path: str, data: bytes) -> list[Marker]:
    language = LANGUAGE_OF.get(file_name(path).rpartition(".")[2])
    if language is None and data.startswith(b"#!"):
        endings = (ending for name, ending in INTERPRETERS.items() if name in data[:40])
        language = LANGUAGE_OF.get(next(endings, ""))
    if language is None:
        return []
    # Dropping NUL bytes also lets UTF-16 be read.
    data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\0", b"")
    markers = []
    line, counted = 1, 0
    for match in _expression(kind, language).finditer(data):
        start, end = match.span()
        line += data.count(b"\n", counted, end)
        counted = end
        before = data[max(0, start - MAX_TEXT) : end].rpartition(b"\n")[2]
        after = data[end : end + MAX_TEXT]
        text = _words(before + after.partition(b"\n")[0])
        name = re.sub(r" ?: ?", ": ", re.sub(LEADER, "", _words(match.group()))).rstrip("( ")
        opened = b"(" if match.group().endswith(b"(") else b""
        code = before[: len(before) - (end - start)]
        code = code if code.strip(b" \t/#*{") else _next_line(after)
        markers.append(Marker(line, name, text, _codes(name, opened + after), _words(code)))
    return markers


def _lines(source: bytes) -> set[str]:
    return set(map(_words, source.split(b"\n")))


def _next_line(after: bytes) -> bytes:
    return after.partition(b"\n")[2].lstrip().partition(b"\n")[0]


@cache
def _screen(language: int) -> Callable[[bytes], Any]:
    screen = re2.Set.SearchSet(_options())  # a set answers quickest
    for pattern in (_pattern("suppressions", language), _pattern("network", language)):
        screen.Add(pattern)
    screen.Add(rb"\x00|^\xef\xbb\xbf")  # these hide a marker until they are dropped
    screen.Compile()
    match: Callable[[bytes], Any] = screen.Match
    return match


@cache
def _expression(kind: str, language: int) -> Any:
    return re2.compile(_pattern(kind, language), _options())


def _pattern(kind: str, language: int) -> bytes:
    patterns = getattr(LANGUAGES[language], kind) + (EVERYWHERE if kind == "suppressions" else ())
    return f"(?m){'|'.join(patterns)}".encode()


def _options() -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1  # so that any bytes can be searched
    return options


def _words(data: bytes) -> str:
    return " ".join(data.decode(errors="replace").split())


def _codes(name: str, after: bytes) -> frozenset[str]:
    listed = re.match(CODES, after.decode(errors="replace"))
    if not listed or name.startswith(("@ts-", "pragma: no")):  # these take a reason, never codes
        return frozenset()
    words = re.findall(r"[\w@][\w@/.:-]*", listed[1] or listed[2] or "")
    if name.lower().endswith("noqa"):
        has_codes = after.lstrip().startswith(b":")
        words = [word for word in words if has_codes and word[-1].isdigit()]
    return frozenset() if "all" in map(str.lower, words) else frozenset(words)
