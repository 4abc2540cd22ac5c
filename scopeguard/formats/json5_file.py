"""JSON5, and the literals of JavaScript that it is made of."""

import json
from typing import Any

from tree_sitter import Node

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document, Place, lazy_lines
from scopeguard.formats.program import Program
from scopeguard.formats.syntax import lines_of
from scopeguard.formats.text import MAX_DEPTH, TOO_DEEP, decode, parsing
from scopeguard.formats.tree import repeated


def documents(data: bytes) -> list[Document]:
    # In brackets, since a statement that starts with a brace is a block.
    root = Program("javascript", f"({decode(data)}\n)".encode()).root
    match [part for statement in _parts(root) for part in _parts(statement)]:
        case [brackets] if brackets.type == "parenthesized_expression":
            tree, place = literal(_parts(brackets)[0])
            return [Document(tree, lines=lazy_lines(lambda: place))]
    raise Unreadable("It cannot be parsed as JSON5: it holds more than one value.")


def literal(node: Node, depth: int = 0) -> tuple[Any, Place]:
    """A value and where it stands. Raises `Unreadable` for anything that is computed."""
    if depth > MAX_DEPTH:
        raise Unreadable(TOO_DEEP)
    if node.type not in ("object", "array"):
        return _scalar(node), Place(lines_of(node))
    values: dict[str | int, Any] = {}
    places: dict[str | int, Place] = {}
    for position, part in enumerate(_parts(node)):
        name: str | int = position
        value = part
        if part.type == "pair":
            key, value = _parts(part)
            name = _text(key) if key.type == "property_identifier" else str(_scalar(key))
        if "\\" in str(name):
            raise Unreadable("A key with an escape in it may be another key's twin.")
        if name in values:
            raise repeated(str(name))
        values[name], place = literal(value, depth + 1)
        places[name] = Place(lines_of(part), place.inside)
    tree = values if node.type == "object" else list(values.values())
    return tree, Place(lines_of(node), places)


def _scalar(node: Node) -> Any:
    if node.type == "string":
        return _text(node)[1:-1]  # escapes stay as written, so another spelling is a change
    with parsing("JSON5"):
        if node.type not in ("number", "unary_expression", "true", "false", "null"):
            raise ValueError(f"line {lines_of(node).first} is no plain value")
        return json.loads(_text(node))


def _parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="surrogateescape")
