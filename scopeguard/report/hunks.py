"""An excerpt as lines of safe text, with carets under the words that differ."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from textwrap import dedent
from typing import NamedTuple

from scopeguard.model import INVISIBLE, Excerpt, count
from scopeguard.report.escape import printable

_ALIKE = 0.5  # in lines less alike than this, nearly every word would be marked
_NAMED = 5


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


def remarks(excerpt: Excerpt) -> list[str]:
    """What the lines alone do not tell."""
    said = []
    if excerpt.left_out:
        said.append(f"And {count(excerpt.left_out, 'more changed line')}.")
    if excerpt.invisible:
        names = [
            f"{_code_point(char)} {unicodedata.name(char, 'UNASSIGNED')}"
            for char in excerpt.invisible[:_NAMED]
        ]
        more = f" and {len(excerpt.invisible) - _NAMED} more" if excerpt.invisible[_NAMED:] else ""
        said.append(f"It adds invisible or bidirectional characters: {', '.join(names)}{more}.")
    return said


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
        yield row
        if marked := marks.get(place):
            carets = (("^" if n in marked else " ") * _width(w) for n, w in enumerate(words[place]))
            yield Row("^", None, "".join(carets).rstrip())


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
