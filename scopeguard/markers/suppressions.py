"""Comments and annotations that silence a linter, a type checker or coverage."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from scopeguard.errors import Unreadable
from scopeguard.formats.text import shorten
from scopeguard.markers.search import BY_ENDING, SourceText, matches, suppression_patterns, words
from scopeguard.model import Lines, Observation

MAX_TEXT = 500  # on each side of a marker; bundles have lines of megabytes
# A list of codes, such as `: E501, F401` or `("unchecked")`, without the reason that may follow.
CODES = r"""[ \t]*+(?:[\[(]([^\])]*+)|[:=]?((?:[ \t]*+[\w@][\w@/.:-]*+[ \t]*+,?)*+))"""
LEADER = r"^(?:#(?!!?\[)|[/*<!;:=&|`(\[{, -])+"  # the comment sign or punctuation before a name
# Suppressions that cover the rest of their file, whatever line comes next.
FILE_WIDE = r"^(?:(?:ruff|flake8|mypy): |#!|@file)|(?:-disable|nocheck|skip.file|-all)$"


class Target(NamedTuple):
    """What a suppression applies to. It stays the same when lines move."""

    name: str
    code: str  # the code before it, or else the next line; empty for a whole file
    on_own_line: bool  # there, the same comment can cover a block or a file


class Suppression(NamedTuple):
    place: Target
    codes: frozenset[str]  # what it is limited to; empty for everything
    line: int
    offset: int
    text: str  # the whole line


def new_suppressions(old: SourceText, new: SourceText) -> Iterator[Observation]:
    """Those that the file did not have on the same code, or had with fewer codes."""
    earlier: dict[Target, list[Suppression]] = defaultdict(list)
    for each in _suppressions(old):
        earlier[each.place].append(each)
    for each in _suppressions(new):
        if _take_one_as_wide(earlier[each.place], each):
            continue
        message = f"A new {each.place.name} silences a check: {shorten(each.text)}"
        lines = Lines(each.line, each.line)
        yield Observation("added", message, each.place.name, new=lines)


def _take_one_as_wide(earlier: list[Suppression], new: Suppression) -> bool:
    for position, old in enumerate(earlier):
        if not old.codes or (new.codes and new.codes <= old.codes):
            del earlier[position]
            return True
    return False


def _suppressions(text: SourceText) -> list[Suppression]:
    if not text.ending:
        return []
    found = [
        _read(text.data, line, *match.span())
        for line, match in matches(suppression_patterns(BY_ENDING[text.ending]), text.data)
    ]
    if text.ending == "py" and any(re.search(r"""["'].*#.*["']""", each.text) for each in found):
        return _outside_strings(text, found)
    return found


def _outside_strings(text: SourceText, found: list[Suppression]) -> list[Suppression]:
    from scopeguard.markers.parsed import ParsedSource

    try:
        source = ParsedSource("python", text.data)
    except Unreadable:
        return found
    # Coverage reads raw lines, so its pragma works inside a string too.
    return [
        each
        for each in found
        if "pragma" in each.place.name.lower() or not source.string_at(each.offset)
    ]


def _read(data: bytes, line: int, start: int, end: int) -> Suppression:
    marker = data[start:end]
    before = data[max(0, start - MAX_TEXT) : start].rpartition(b"\n")[2]
    after = data[end : end + MAX_TEXT]
    rest_of_line, _, below = after.partition(b"\n")
    name = re.sub(r" ?: ?", ": ", re.sub(LEADER, "", words(marker))).rstrip("( ")
    on_own_line = not before.strip(b" \t/#*{")
    code = below.lstrip().partition(b"\n")[0] if on_own_line else before.partition(b"  #")[0]
    place = Target(name, "" if re.search(FILE_WIDE, name) else words(code), on_own_line)
    codes = _codes(name, b"(" + after if marker.endswith(b"(") else after)
    return Suppression(place, codes, line, start, words(before + marker + rest_of_line))


def _codes(name: str, after: bytes) -> frozenset[str]:
    listed = re.match(CODES, after.decode(errors="replace"))
    if not listed or name.startswith(("@ts-", "pragma: no")):  # these take a reason, never codes
        return frozenset()
    codes = re.findall(r"[\w@][\w@/.:-]*", listed[1] or listed[2] or "")
    if name.lower().endswith("noqa"):
        has_codes = after.lstrip().startswith(b":")
        codes = [code for code in codes if has_codes and code[-1].isdigit()]
    return frozenset() if "all" in map(str.lower, codes) else frozenset(codes)
