"""Lines that silence a check, and lines that use a network API."""

import re
from functools import cache
from typing import Any, NamedTuple

import re2

from scopeguard.content.marker_table import EVERYWHERE, LANGUAGES
from scopeguard.content.text import file_name

LANGUAGE_OF = {
    ending: index for index, language in enumerate(LANGUAGES) for ending in language.endings.split()
}
INTERPRETERS = {b"python": "py", b"node": "js", b"ruby": "rb", b"sh": "sh"}
MAX_TEXT = 500  # of one line; bundles have lines of megabytes
# A list of codes, such as `: E501, F401` or `("unchecked")`, without the reason that may follow.
CODES = r"""[ \t]*+(?:[\[(]([^\])]*+)|[:=]?((?:[ \t]*+[\w@][\w@/.:-]*+[ \t]*+,?)*+))"""


class Marker(NamedTuple):
    line: int
    name: str
    text: str  # the source line, with its whitespace normalised
    codes: frozenset[str] = frozenset()  # what a suppression is limited to; empty: everything


def suppressions(path: str, data: bytes) -> list[Marker]:
    return _find("suppressions", path, data)


def network_uses(path: str, data: bytes) -> list[Marker]:
    return _find("network", path, data)


def _find(kind: str, path: str, data: bytes) -> list[Marker]:
    language = LANGUAGE_OF.get(file_name(path).rpartition(".")[2])
    if language is None and data.startswith(b"#!"):
        endings = (ending for name, ending in INTERPRETERS.items() if name in data[:40])
        language = LANGUAGE_OF.get(next(endings, ""))
    if language is None:
        return []
    # Dropping NUL bytes also lets UTF-16 be read.
    data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\0", b"")
    screen, expression = _expressions(kind, language)
    if not screen.Match(data):
        return []
    markers = []
    line, counted = 1, 0
    for match in expression.finditer(data):
        start, end = match.span()
        line += data.count(b"\n", counted, end)
        counted = end
        before = data[max(0, start - MAX_TEXT) : end].rpartition(b"\n")[2]
        after = data[end : end + MAX_TEXT]
        text = _words(before + after.partition(b"\n")[0])
        name = re.sub(r"\s*:\s*", ": ", _words(match.group())).strip("#/*<!-;:=&|`([ ")
        opened = b"(" if match.group().endswith(b"(") else b""
        markers.append(Marker(line, name, text, _codes(name, opened + after)))
    return markers


@cache
def _expressions(kind: str, language: int) -> tuple[Any, Any]:
    """A set, which tells quickest that a file has no marker, and an expression that finds them."""
    patterns = getattr(LANGUAGES[language], kind) + (EVERYWHERE if kind == "suppressions" else ())
    pattern = f"(?m){'|'.join(patterns)}".encode()
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1  # so that any bytes can be searched
    screen = re2.Set.SearchSet(options)
    screen.Add(pattern)
    screen.Compile()
    return screen, re2.compile(pattern, options)


def _words(data: bytes) -> str:
    return " ".join(data.decode(errors="replace").split())


def _codes(name: str, after: bytes) -> frozenset[str]:
    if (
        "@ts-" in name
        or "pragma: no" in name
        or (name.lower().endswith("noqa") and b":" not in after[:2])
    ):
        return frozenset()  # whatever follows is a comment
    listed = re.match(CODES, after.decode(errors="replace"))
    words = re.findall(r"[\w@][\w@/.:-]*", listed[1] or listed[2] or "") if listed else []
    return frozenset() if "all" in map(str.lower, words) else frozenset(words)
