"""Lines that silence a check, and lines that use a network API."""

import re
from collections import Counter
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
LEADER = r"^(?:#(?!!?\[)|[/*<!;:=&|`(\[{, -])+"  # the comment sign or punctuation before a name
MAX_PAIRS = 2500  # of edited lines to compare in one file


class Marker(NamedTuple):
    line: int
    name: str
    text: str  # the source line, with its whitespace normalised
    codes: frozenset[str] = frozenset()  # what a suppression is limited to; empty: everything


def is_code(path: str) -> bool:
    """Whether a file is worth reading: its language is known, or it may start with `#!`."""
    _, dot, ending = file_name(path).rpartition(".")
    return not dot or ending in LANGUAGE_OF


def suppressions(path: str, data: bytes) -> list[Marker]:
    return _find("suppressions", path, data)


def network_uses(path: str, data: bytes) -> list[Marker]:
    uses = _find("network", path, data)
    return uses and [use for use in uses if not use.text.startswith(("//", "/*", "* ", "# "))]


def added(old: list[Marker], new: list[Marker]) -> list[Marker]:
    """The new suppressions: not those that moved, were narrowed, or sit on an edited line."""
    gone, fresh = _without(old, new), _without(new, old)
    if not gone or len(gone) * len(fresh) > MAX_PAIRS:
        return fresh
    unexplained = []
    for marker in fresh:
        if earlier := next((each for each in gone if _became(each, marker)), None):
            gone.remove(earlier)
        else:
            unexplained.append(marker)
    return unexplained


def _without(markers: list[Marker], others: list[Marker]) -> list[Marker]:
    """Each of the others cancels one marker that is the same but for its line number."""
    spare = Counter(marker[1:] for marker in others)
    left = []
    for marker in markers:
        spare[marker[1:]] -= 1
        if spare[marker[1:]] < 0:
            left.append(marker)
    return left


def _became(old: Marker, new: Marker) -> bool:
    from difflib import SequenceMatcher

    no_wider = not old.codes or (bool(new.codes) and new.codes <= old.codes)
    # On a line of its own, the same comment can cover a whole block or file.
    same_place = old.text.startswith(("#", "/")) == new.text.startswith(("#", "/"))
    if old.name != new.name or not no_wider or not same_place:
        return False
    return SequenceMatcher(None, old.text.split(), new.text.split()).ratio() >= 0.5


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
        name = re.sub(r" ?: ?", ": ", re.sub(LEADER, "", _words(match.group()))).rstrip("( ")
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
    listed = re.match(CODES, after.decode(errors="replace"))
    if not listed or name.startswith(("@ts-", "pragma: no")):  # these take a reason, never codes
        return frozenset()
    words = re.findall(r"[\w@][\w@/.:-]*", listed[1] or listed[2] or "")
    if name.lower().endswith("noqa"):
        has_codes = after.lstrip().startswith(b":")
        words = [word for word in words if has_codes and word[-1].isdigit()]
    return frozenset() if "all" in map(str.lower, words) else frozenset(words)
