"""Gradle scripts, as statements filed under the words that lead to them.

`tasks.named("test") { enabled = false }` gives the key `tasks.named.test.enabled`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from scopeguard.errors import Unreadable
from scopeguard.formats.document import STATEMENTS, Document, Key
from scopeguard.formats.text import MAX_DEPTH, TOO_DEEP, decode
from scopeguard.formats.tree import value_at

MAX_BYTES = 2**20
MAX_WORDS = 8  # of one statement, in a key
TOKEN = (
    r"""(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)"""
    r"""|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|\w+|\n(?![.{])|\S"""
)
DECLARATIONS = {"def", "val", "var", "ext"}


def documents(data: bytes) -> list[Document]:
    tree: dict[str, Any] = {}
    definitions: dict[str, set[Key]] = defaultdict(set)
    entries: dict[Key, None] = {}
    for blocks, statement in _statements(decode(data, MAX_BYTES)):
        words = [word for part in (*blocks, statement) for word in _words(part)]
        if len(words) >= MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        table = tree
        for word in words:
            table = table.setdefault(word, {})
        table.setdefault(STATEMENTS, []).append(" { ".join([*blocks, statement]))
        entries[*words, STATEMENTS] = None
        if not DECLARATIONS.isdisjoint(words):
            for name in [word for word in _words(statement) if word not in DECLARATIONS][:1]:
                definitions[name].add((*words, STATEMENTS))

    def uses(entry: Key) -> Iterator[Key]:
        for word in set(re.findall(r"\w+", " ".join(value_at(tree, entry)))):
            yield from definitions.get(word, ())

    return [Document(tree, entries, uses)]


def _words(statement: str) -> list[str]:
    return re.findall(r"[A-Za-z_]\w*", statement.partition(" = ")[0])[:MAX_WORDS]


def _statements(text: str) -> Iterator[tuple[list[str], str]]:
    """Each statement, with the headers of the blocks around it."""
    blocks: list[str] = []
    tokens: list[str] = []
    for token in [*re.findall(TOKEN, re.sub(r"\n\s+", "\n", text)), "\n"]:
        goes_on = token == "\n" and tokens and tokens[-1] in (",", "(", "=")
        if goes_on or token.startswith(("//", "/*")):
            continue
        if token not in ("{", "}", ";", "\n"):
            tokens.append(token)
            continue
        statement, tokens = " ".join(tokens), []
        if token == "{":
            blocks.append(statement)
        elif statement:
            yield blocks, statement
        if len(blocks) > MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        if token == "}":
            if not blocks:
                raise Unreadable("It cannot be parsed as a Gradle script: a brace closes nothing.")
            blocks.pop()
    if blocks or tokens:
        raise Unreadable("It cannot be parsed as a Gradle script: it ends inside a block.")
