"""Source code as tree-sitter parses it. A grammar is imported when a file first needs it."""

import re
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser, Query, Tree

from scopeguard.errors import Unreadable
from scopeguard.model import Lines

MAX_BYTES = 2_000_000
MAX_TOKENS = 400_000  # a tree takes up to 300 bytes for each
MAX_INDENTS = 300
MAX_READINGS = 50  # how often the parser may read the text over
_CHUNK = 1024
_SMALL = 16 * _CHUNK  # too short for even quadratic time to matter

# Each grammar's package, and the function there that gives it.
_GRAMMARS = {
    "bash": ("tree_sitter_bash", "language"),
    "csharp": ("tree_sitter_c_sharp", "language"),
    "go": ("tree_sitter_go", "language"),
    "java": ("tree_sitter_java", "language"),
    "javascript": ("tree_sitter_javascript", "language"),
    "kotlin": ("tree_sitter_kotlin", "language"),
    "php": ("tree_sitter_php", "language_php"),
    "python": ("tree_sitter_python", "language"),
    "ruby": ("tree_sitter_ruby", "language"),
    "rust": ("tree_sitter_rust", "language"),
    "tsx": ("tree_sitter_typescript", "language_tsx"),
    "typescript": ("tree_sitter_typescript", "language_typescript"),
}


@cache
def grammar(name: str) -> Language:
    package, function = _GRAMMARS[name]
    return Language(getattr(import_module(package), function)())


def parse(name: str, source: bytes) -> Node:
    """Raises Unreadable past the limits, which depend on the text alone and never on a clock."""
    return parse_tree(name, source).root_node


def parse_tree(name: str, source: bytes, edited: Tree | None = None) -> Tree:
    """Given the `edited` tree of an earlier text, only what differs is parsed."""
    check_size(source)
    # Python's grammar overruns a buffer, and crashes, at some hundreds of indentation levels.
    may_be_deep = b"\t" in source or b" " * MAX_INDENTS in source
    if may_be_deep and len(set(re.findall(rb"\n[ \t]+", source))) > MAX_INDENTS:
        raise Unreadable(f"it is indented in more than the limit of {MAX_INDENTS} ways")
    parser = Parser(grammar(name))
    if len(source) < _SMALL:
        return parser.parse(source, edited) if edited else parser.parse(source)
    reads_left: float = MAX_READINGS * (len(source) // _CHUNK + 100)

    def read(offset: int, _point: object) -> bytes:
        nonlocal reads_left
        reads_left -= 1
        return source[offset : offset + _CHUNK] if reads_left > 0 else b""

    tree = parser.parse(read, edited) if edited else parser.parse(read)
    if reads_left <= 0:
        raise Unreadable(f"parsing it takes more than the limit of {MAX_READINGS} readings")
    reads_left = float("inf")  # a node's text is read in the same way
    return tree


def check_size(source: bytes) -> None:
    if len(source) > MAX_BYTES:
        raise Unreadable(f"it is larger than the limit of {MAX_BYTES:,} bytes")
    if len(source) > MAX_TOKENS and sum(1 for _ in re.finditer(rb"\w+|\S", source)) > MAX_TOKENS:
        raise Unreadable(f"it is larger than the limit of {MAX_TOKENS:,} words and signs")


@cache
def query(name: str, text: str) -> Query:
    return Query(grammar(name), text)


def lines_of(node: Node) -> Lines:
    first, (last, column) = node.start_point[0], node.end_point
    ends_with_line_break = column == 0 and last > first
    return Lines(first + 1, last if ends_with_line_break else last + 1)
