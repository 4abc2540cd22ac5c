"""JSON, with the comments and trailing commas that `tsconfig.json` allows."""

import json
import re
from typing import Any

from scopeguard.formats.document import Document
from scopeguard.formats.text import decode, parsing
from scopeguard.formats.tree import repeated, within_depth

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
            for pattern in (COMMENT, TRAILING_COMMA):
                text = re.sub(pattern, lambda match: match[1] or " ", text)
            tree = json.loads(text, object_pairs_hook=_table)
    return within_depth(tree)


def documents(data: bytes) -> list[Document]:
    return [Document(load(data))]


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        for name, value in pairs:
            # Repeating "//" is how people write comments in package.json.
            if name != "//" and value is not table[name] and repr(value) != repr(table[name]):
                raise repeated(name)
    return table
