"""JSON, with the comments and trailing commas that `tsconfig.json` allows."""

import json
import re
from bisect import bisect_left
from collections import Counter
from typing import Any

from scopeguard.formats.document import Document, Place, lazy_lines
from scopeguard.formats.text import decode, parsing
from scopeguard.formats.tree import repeated, within_depth
from scopeguard.model import Lines

# Group 1 is what to keep: strings, and an unclosed comment so that the parser refuses it.
STRING = r'"(?:[^"\\]++|\\.)*+"?'
COMMENT = rf"(?s)({STRING}|/\*(?!.*?\*/).*)|//[^\n\r\u2028\u2029]*|/\*.*?\*/"
TRAILING_COMMA = rf"(?s)({STRING})|,(?=\s*+[\]}}])"


def load(data: bytes) -> Any:
    text = decode(data)
    with parsing("JSON"):
        try:
            tree = json.loads(text, object_pairs_hook=_table)
        except json.JSONDecodeError:
            tree = json.loads(_strict(text), object_pairs_hook=_table)
    return within_depth(tree)


def document(data: bytes) -> Document:
    return Document(load(data), lines=lazy_lines(lambda: _places(_strict(decode(data)))))


def documents(data: bytes) -> list[Document]:
    return [document(data)]


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An `object_pairs_hook` that raises `Unreadable` for a key that is given twice."""
    table = dict(pairs)
    if len(table) < len(pairs):
        raise repeated(Counter(name for name, _ in pairs).most_common(1)[0][0])
    return table


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        # Saying the same twice leaves no doubt, and "//" is how package.json gets comments.
        distinct = {(name, repr(value)): None for name, value in pairs if name != "//"}
        without_repeats(list(distinct))
    return table


def _strict(text: str) -> str:
    """Without comments and trailing commas, and with everything else still on its line."""
    for pattern in (COMMENT, TRAILING_COMMA):
        text = re.sub(pattern, lambda match: match[1] or " " + "\n" * match[0].count("\n"), text)
    return text


def _places(text: str) -> Place:
    """Steps through text that is known to be valid; the decoder says where each value ends."""
    read = json.JSONDecoder().raw_decode
    separators = re.compile(r"[\s,:]*")
    line_ends = [match.start() for match in re.finditer("\n", text)]

    def next_token(at: int) -> int:
        match = separators.match(text, at)
        return match.end() if match else at

    def place(start: int, at: int) -> tuple[Place, int]:
        """The value at `at`, whose key is at `start`, and the offset after it."""
        inside: dict[str | int, Place] = {}
        if (opening := text[at]) in "[{":
            end = at + 1
            while text[child := next_token(end)] not in "]}":
                name, end = read(text, child) if opening == "{" else (len(inside), child)
                inside[name], end = place(child, next_token(end))
            end = child + 1
        else:
            end = read(text, at)[1]
        first, last = (bisect_left(line_ends, offset) + 1 for offset in (start, end - 1))
        return Place(Lines(first, last), inside), end

    return place(next_token(0), next_token(0))[0]
