"""An excerpt as lines of safe text, with carets under the words that differ."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from textwrap import dedent
from typing import NamedTuple

from scopeguard.model import INVISIBLE, Excerpt, Finding, count
from scopeguard.report.escape import printable

_ALIKE = 0.35  # in lines less alike than this, nearly every word would be marked
_NAMED = 5
_WIDTH = 90  # of the rows of a line that is longer than _LONG
_LONG = 120


class Row(NamedTuple):
    sign: str  # that of a DiffLine, or "^" for the carets
    number: int | None
    text: str


def rows(excerpt: Excerpt) -> Iterator[Row]:
    if not excerpt.lines:
        return
    texts = dedent("\n".join(_visible(line.text) for line in excerpt.lines)).split("\n")
    plain = [
        Row(line.sign, line.number, "..." if line.sign == "@" else text)
        for line, text in zip(excerpt.lines, texts, strict=True)
    ]
    for _, run in groupby(plain, key=lambda row: row.sign in "-+"):
        yield from _marked(list(run))


class Shown:
    """Remembers excerpts, since one change can be a finding under several names or rules."""

    def __init__(self) -> None:
        self._paths: dict[Excerpt, str | None] = {}

    def pointer(self, finding: Finding) -> list[str] | None:
        """None if its excerpt should be shown; else what to say in its place."""
        excerpt = finding.excerpt
        if excerpt not in self._paths:
            self._paths[excerpt] = finding.path
            return None if excerpt.lines else []
        if not excerpt.lines or self._paths[excerpt] == finding.path:
            return []
        if not excerpt.lines[3:]:
            return None
        same = "It starts with the same" if excerpt.left_out else "The same"
        return [f"{same} lines as in {self._paths[excerpt]}.", *remarks(excerpt)]


def remarks(excerpt: Excerpt) -> list[str]:
    """What the lines alone do not tell."""
    more = [f"And {count(excerpt.left_out, 'more changed line')}."] if excerpt.left_out else []
    return [*more, *invisible_characters(excerpt)]


def invisible_characters(excerpt: Excerpt) -> list[str]:
    """A sentence that names them, if the change brings any."""
    if not excerpt.invisible:
        return []
    names = [
        f"{_code_point(char)} {unicodedata.name(char, 'UNASSIGNED')}"
        for char in excerpt.invisible[:_NAMED]
    ]
    more = f" and {len(excerpt.invisible) - _NAMED} more" if excerpt.invisible[_NAMED:] else ""
    return [f"It adds invisible or bidirectional characters: {', '.join(names)}{more}."]


def _code_point(char: str) -> str:
    return f"U+{ord(char):04X}"


def _visible(text: str) -> str:
    if not text.isascii():
        text = re.sub(INVISIBLE, lambda found: f"<{_code_point(found[0])}>", text)
    return printable(text.expandtabs(4))


def _marked(run: Sequence[Row]) -> Iterator[Row]:
    """Each removed line is compared with the added line that is most like it, in order."""
    words = [re.findall(r"\w+|\s+|.", row.text) for row in run]
    marks: dict[int, set[int]] = {}
    added = [place for place, row in enumerate(run) if row.sign == "+"]
    for old in (place for place, row in enumerate(run) if row.sign == "-"):
        pairs = {new: SequenceMatcher(None, words[old], words[new], False) for new in added}
        likeness = {new: _likeness(pair, words[old], words[new]) for new, pair in pairs.items()}
        new = max(likeness, key=likeness.__getitem__, default=None)
        if new is None or likeness[new] < _ALIKE:
            continue
        del added[: added.index(new) + 1]
        changes = [change for change in pairs[new].get_opcodes() if change[0] != "equal"]
        marks[old] = {word for _, start, end, _, _ in changes for word in range(start, end)}
        marks[new] = {word for _, _, _, start, end in changes for word in range(start, end)}
    for place, row in enumerate(run):
        marked = marks.get(place, set())
        # Spaces are marked only where nothing else differs.
        marked = {word for word in marked if words[place][word].strip()} or marked
        yield from _wrapped(row, [(word, n in marked) for n, word in enumerate(words[place])])


def _wrapped(row: Row, words: list[tuple[str, bool]]) -> Iterator[Row]:
    """A long line goes on in further rows, so that none of it is out of sight."""
    pieces: list[list[tuple[str, bool]]] = [[]]
    room = _WIDTH if len(row.text) > _LONG else _LONG
    for word, is_marked in words:
        if room < 0 and pieces[-1][-1][0].isspace():
            pieces.append([])
            room = _WIDTH
        pieces[-1].append((word, is_marked))
        room -= len(word)
    for position, piece in enumerate(pieces):
        text = "".join(word for word, _ in piece)
        # On a row of its own, the rest could start like a workflow command.
        yield Row(row.sign, None, printable(f"  {text}")) if position else row._replace(text=text)
        if carets := "".join(("^" if mark else " ") * _width(w) for w, mark in piece).rstrip():
            carets = re.sub(r"(?<=\^) (?=\^)", "^", carets)
            yield Row("^", None, f"  {carets}" if position else carets)


def _likeness(pair: "SequenceMatcher[str]", old: list[str], new: list[str]) -> float:
    """The share of the shorter line that the two have in common, spaces aside."""
    blocks = pair.get_matching_blocks()
    common = "".join(
        word.strip() for start, _, size in blocks for word in old[start : start + size]
    )
    shorter = min(sum(len(word.strip()) for word in words) for words in (old, new))
    return len(common) / max(shorter, 1)


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(char) else 1 + (unicodedata.east_asian_width(char) in "WF")
        for char in text
    )
