"""ESLint's configuration is a program. Its `rules` tables are data where they are written out."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tree_sitter import Node

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document, Place, lazy_lines
from scopeguard.formats.json5_file import literal
from scopeguard.formats.program import Program


def read(program: Program) -> tuple[list[str], Document]:
    """The code around the tables, and the tables as `rules`, `rules (2)` and so on."""
    tree: dict[str, Any] = {}
    places: dict[str | int, Place] = {}
    taken = set()
    for table in _rules_tables(program.root):
        name = f"rules ({len(tree) + 1})" if tree else "rules"
        with suppress(Unreadable):  # a table that is computed stays part of the code
            tree[name], places[name] = literal(table)
            taken.add(table)
    document = Document(tree, lines=lazy_lines(lambda: Place(None, places)))
    return [line.text for line in program.code(leave_out=taken)], document


def _rules_tables(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
        if key and value and (key.text or b"").strip(b"\"'") == b"rules" and value.type == "object":
            yield value
        else:
            pending += node.named_children[::-1]
