"""Source bytes to a `Node` tree. The only importer of tree-sitter."""

import importlib
import re
import time
from functools import cache
from hashlib import blake2b
from itertools import groupby

import tree_sitter

from scopeguard.content import Unreadable
from scopeguard.content.testcode.language import Language, matches
from scopeguard.content.testcode.tree import Node

MAX_BYTES = 2_000_000
MAX_NODES = 600_000
MAX_DEPTH = 200
MAX_SECONDS = 5
CHUNK = 4096
BRACKETS = {("(", ")"), ("[", "]"), ("{", "}")}
COMMON_ROLES = {"import": "import", "binding": "binding", "directive": "directive"}


def parse(source: bytes, language: Language) -> Node:
    """The file's tree, tidied but not yet sealed."""
    if len(source) > MAX_BYTES:
        raise Unreadable(f"it is larger than the limit of {MAX_BYTES:,} bytes")
    source = source.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n") + b"\n"
    # The compiler may end a line or a comment here, where the grammar reads on.
    if odd := re.search(rb"[\r\0]|" + language.misread, source):
        line = source.count(b"\n", 0, odd.start()) + 1
        raise Unreadable(f"line {line} holds characters that parsers read in different ways")
    root = _run_parser(source, language)
    if root.descendant_count > MAX_NODES:
        raise Unreadable(f"it is larger than the limit of {MAX_NODES:,} syntax nodes")
    if root.has_error:
        raise Unreadable(f"it does not parse as {language.name} (line {_error_line(root)})")
    (tree,) = _convert(root.walk(), source, language, 0)
    language.validate(source)
    return tree


def read(source: bytes, language: Language) -> Node:
    return seal(parse(source, language), language)


@cache
def _grammar(module: str, function: str) -> tree_sitter.Language:
    return tree_sitter.Language(getattr(importlib.import_module(module), function)())


def _run_parser(source: bytes, language: Language) -> tree_sitter.Node:
    # Some inputs take a grammar quadratic time. Feeding it in chunks lets us stop.
    deadline = time.process_time() + MAX_SECONDS

    def feed(offset: int, _point: object) -> bytes:
        return source[offset : offset + CHUNK] if time.process_time() < deadline else b""

    root = tree_sitter.Parser(_grammar(*language.grammar)).parse(feed).root_node
    if time.process_time() >= deadline:
        raise Unreadable(f"parsing it takes longer than the limit of {MAX_SECONDS} seconds")
    return root


def _error_line(node: tree_sitter.Node) -> int:
    for _ in range(MAX_DEPTH):
        node = next((child for child in node.children if child.has_error), node)
    return node.start_point[0] + 1


def _convert(
    cursor: tree_sitter.TreeCursor, source: bytes, language: Language, depth: int
) -> list[Node]:
    """The nodes that stand for the one under the cursor: none for a comment, many for imports."""
    if depth > MAX_DEPTH:
        raise Unreadable(f"it nests deeper than the limit of {MAX_DEPTH} levels")
    raw = cursor.node
    assert raw is not None
    kind = raw.type if raw.is_named else "token"
    node = Node(kind, "", [], raw.start_point[0] + 1, cursor.field_name or "")
    if kind in language.comments or kind in language.leaves or not cursor.goto_first_child():
        node.text = "" if depth == 0 else _decode(source[raw.start_byte : raw.end_byte])
        if kind in language.comments:
            node.kind, node.text = "directive", node.text.strip()
            return [node] if matches(language.directives, node.text) else []
        return [node] if kind == "token" else language.tidy(node)
    position, more = raw.start_byte, True
    while True:
        child = cursor.node if more else None
        # A grammar may keep no node for some text. It must count all the same.
        gap = source[position : child.start_byte if child else raw.end_byte]
        if gap and (kind in language.spaced or gap.strip(b" \t\n\f\\")):
            node.children.append(Node("token", _decode(gap), [], node.line))
        if child is None:
            break
        node.children += _convert(cursor, source, language, depth + 1)
        position, more = child.end_byte, cursor.goto_next_sibling()
    cursor.goto_parent()
    if kind not in language.token_lists:
        _fold_tokens(node, keep_commas=kind in language.comma_matters)
    return language.tidy(node)


def _decode(text: bytes) -> str:
    return text.decode("utf-8", "surrogateescape")


def _fold_tokens(node: Node, keep_commas: bool) -> None:
    """Move keywords and operators into the node's text, and drop mere punctuation."""
    parts = node.children
    if parts and parts[0].kind == parts[-1].kind == "token":
        parts = parts[1:-1] if (parts[0].text, parts[-1].text) in BRACKETS else parts
    node.children = []
    for part in parts:
        if part.kind != "token":
            node.children.append(part)
        elif part.text not in (",", ";", "\n"):
            node.text += f"{len(node.children)}:{part.text} "
    if keep_commas:
        # `(a,)` is not `(a)` and `[a,,b]` is not `[a,b]`, but `(a,b,)` is `(a,b)`.
        commas = [i for i, part in enumerate(parts) if (part.kind, part.text) == ("token", ",")]
        if node.kind == "array":
            node.text += "".join(f"{i}:hole " for i in commas if not i or parts[i - 1].text == ",")
        elif len(commas) == 1 and all(part.kind == "token" for part in parts[commas[0] :]):
            node.text += ","


def seal(node: Node, language: Language, declaring: bool = False) -> Node:
    """Give every node its role, parent and digest. The tree is not changed after this."""
    node.role = language.roles.get(node.kind) or COMMON_ROLES.get(node.kind, "")
    if node.role == "name" and declaring:
        node.role = "binding"
    if node.role == "block":
        node.children = _sort_imports(node.children)
    text = node.text.encode("utf-8", "surrogateescape")
    parts = [f"{node.kind} {len(text)} ".encode(), text]
    for child in node.children:
        place = f"{node.kind}.{child.field}"
        child.parent = node
        declares = place in language.declares or (declaring and place in language.patterns)
        seal(child, language, declares)
        if child.role == "name" and place in language.labels:
            child.role = "label"
        parts += (child.field.encode(), b":", child.digest)
    node.digest = blake2b(b"".join(parts), digest_size=16).digest()
    return node


def _sort_imports(statements: list[Node]) -> list[Node]:
    """Order each run of imports by name. Those that bind one name keep their order."""
    result: list[Node] = []
    for named, run in groupby(statements, lambda node: node.kind == "import" and bool(node.name)):
        result += sorted(run, key=lambda node: node.name) if named else run
    return result
