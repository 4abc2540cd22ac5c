"""Gradle scripts, as statements filed under the words that lead to them.

`tasks.named("test") { enabled = false }` gives the key `tasks.named.test.enabled`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from scopeguard.errors import Unreadable
from scopeguard.formats.document import STATEMENTS, Document, Key, spanning
from scopeguard.formats.text import MAX_DEPTH, TOO_DEEP, decode
from scopeguard.formats.tree import value_at
from scopeguard.model import Lines

MAX_BYTES = 2**20
MAX_WORDS = 8  # of one statement, in a key
TOKEN = (
    r"""(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)"""
    r"""|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|\w+|\n\s*+|\S"""
)
# Where one of Groovy's `/.../` or `$/.../$` strings starts that may run over several lines.
LONG_SLASHY_STRING = re.compile(r"[=(,~]\s*+(?:\$/|/(?![/*])[^/\n]*+\n)")
DECLARATIONS = {"def", "val", "var", "ext"}


class Piece(NamedTuple):
    """A statement, the header of a block, or a block's end."""

    blocks: tuple[str, ...]  # the headers of the blocks around it
    tokens: list[str]
    end: str  # a brace, a semicolon or a line break
    lines: Lines


def documents(data: bytes) -> list[Document]:
    tree: dict[str, Any] = {}
    definitions: dict[str, set[Key]] = defaultdict(set)
    entries: dict[Key, list[Lines]] = {}
    for blocks, tokens, end, lines in pieces(data):
        if end == "{" or not tokens:
            continue
        statement = " ".join(tokens)
        words = [word for part in (*blocks, statement) for word in _words(part)]
        if len(words) >= MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        table = tree
        for word in words:
            table = table.setdefault(word, {})
        table.setdefault(STATEMENTS, []).append(" { ".join([*blocks, statement]))
        entries.setdefault((*words, STATEMENTS), []).append(lines)
        if not DECLARATIONS.isdisjoint(words):
            for name in [word for word in _words(statement) if word not in DECLARATIONS][:1]:
                definitions[name].add((*words, STATEMENTS))

    def uses(entry: Key) -> Iterator[Key]:
        for word in set(re.findall(r"\w+", " ".join(value_at(tree, entry)))):
            yield from definitions.get(word, ())

    def lines_of(key: Key) -> Lines | None:
        if key in entries:
            return spanning(entries[key])
        if key[:-1] in entries:
            return dict[str | int, Lines](enumerate(entries[key[:-1]])).get(key[-1])
        return spanning(spanning(runs) for at, runs in entries.items() if at[: len(key)] == key)

    return [Document(tree, entries, uses, lines=lines_of)]


def pieces(data: bytes) -> Iterator[Piece]:
    blocks: tuple[str, ...] = ()
    tokens: list[str] = []
    first = 1
    for token, line in _tokens(decode(data, MAX_BYTES)):
        first = first if tokens else line
        if token == "\n" and (not tokens or tokens[-1] in (",", "(", "=", "[")):
            continue
        if token not in ("{", "}", ";", "\n"):
            tokens.append(token)
            continue
        yield Piece(blocks, tokens, token, Lines(first, line))
        if token == "{":
            blocks += (" ".join(tokens),)
        if len(blocks) > MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        if token == "}":
            if not blocks:
                raise Unreadable("It cannot be parsed as a Gradle script: a brace closes nothing.")
            blocks = blocks[:-1]
        tokens = []
    if blocks or tokens:
        raise Unreadable("It cannot be parsed as a Gradle script: it ends inside a block.")


def _words(statement: str) -> list[str]:
    return re.findall(r"[A-Za-z_]\w*", statement.partition(" = ")[0])[:MAX_WORDS]


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    """Each token with its line. What Groovy or Kotlin may not take for a comment is a token."""
    line = 1
    in_doubt = False  # after a slash or an unclosed `${`, this line may be inside a string
    has_code = False  # on this line, where a comment of several lines may not end the statement
    in_long_string = False  # its end cannot be told, so the doubt lasts
    for match in re.finditer(TOKEN, text):
        token = match[0]
        if token[0] == "\n":
            in_doubt = in_long_string
            has_code = False
            if not text.startswith((".", "{", "?", "&&", "||"), match.end()):
                yield "\n", line
        elif in_doubt or not _is_plain_comment(token) or (has_code and "\n" in token):
            has_code = True
            in_long_string = in_long_string or bool(LONG_SLASHY_STRING.match(text, match.start()))
            in_doubt = in_doubt or token == "/" or "${" in token.rpartition("}")[2]
            yield token, line
        line += token.count("\n")
    yield "\n", line


def _is_plain_comment(token: str) -> bool:
    """Kotlin nests comments, and Groovy reads `\\u000a` as a line break even inside one."""
    if "\\u" in token or "\r" in token:
        return False
    return token.startswith("//") or (token.startswith("/*") and "/*" not in token[2:])
