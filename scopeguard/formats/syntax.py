"""Source code as tree-sitter parses it. A grammar is imported when a file first needs it."""

from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser, Query

from scopeguard.model import Lines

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
    return Parser(grammar(name)).parse(source).root_node


@cache
def query(name: str, text: str) -> Query:
    return Query(grammar(name), text)


def lines_of(node: Node) -> Lines:
    first, (last, column) = node.start_point[0], node.end_point
    ends_with_line_break = column == 0 and last > first
    return Lines(first + 1, last if ends_with_line_break else last + 1)
