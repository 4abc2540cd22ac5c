"""Text that the grammar cannot parse. It is opaque, and harmless if it keeps to itself."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from scopeguard.errors import Unreadable
from scopeguard.suites.syntax.code import Code, CodeTree

_BRACKETS = (b"()", b"[]", b"{}")
_OPENERS = (b'"', b"'", b"`", b"/", b"#", b"\\", b"<<")


def damaged_statements(tree: CodeTree) -> list[Code]:
    """The statements that hold errors. Raises if one could swallow or expose its neighbours."""
    for escape in re.finditer(rb"\\u[{0-9]", tree.text):
        node = tree.root.node.named_descendant_for_byte_range(*escape.span())
        if node and node.type in tree.grammar.names | tree.grammar.labels:
            raise Unreadable(f"line {node.start_point[0] + 1} spells a name with an escape")
    statements = []
    for error in _errors(tree.root):
        around = (code for code in (error, *error.ancestors()) if _is_statement(code))
        statement = next((code for code in around if _is_closed(code)), None)
        if statement is None or _may_open_text(error):
            raise Unreadable(f"line {error.lines.first} does not parse")
        statements.append(statement)
    return list(dict.fromkeys(statements))


def _errors(root: Code) -> Iterator[Code]:
    pending = [root] if root.node.has_error else []
    while pending:
        code = pending.pop()
        inner = [code.child(node) for node in code.node.children if node.has_error]
        if code.node.is_error or not inner:
            yield code
        else:
            pending += reversed(inner)


def _is_statement(code: Code) -> bool:
    """An error is none: the grammar may have cut it from the statement before it or after it."""
    grammar = code.tree.grammar
    in_block = code.parent is not None and code.parent.kind in grammar.blocks | grammar.flat
    return in_block and code.node.is_named and not code.node.is_error


def _is_closed(statement: Code) -> bool:
    text = b"".join(_tokens(statement))
    return all(text.count(pair[:1]) == text.count(pair[1:]) for pair in _BRACKETS)


def _may_open_text(error: Code) -> bool:
    """After a stray quote or slash, the grammar may take code for a string or a comment."""
    if error.node.is_missing:
        return error.kind.encode().startswith(_OPENERS)
    return any(opener in token for token in _tokens(error) for opener in _OPENERS)


def _tokens(code: Code) -> Iterator[bytes]:
    """Outside the strings and comments that parsed."""
    grammar = code.tree.grammar
    pending: list[Node] = [code.node]
    while pending:
        node = pending.pop()
        if node.type in grammar.comments or node.type in grammar.strings:
            continue
        pending += node.children
        if not node.child_count and (node.is_error or not node.is_named):
            yield code.tree.text[node.start_byte : node.end_byte]
