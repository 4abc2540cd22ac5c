"""TOML 1.1.

rtoml reads the values, since it refuses deep nesting where toml-rs overflows its stack. toml-rs
alone gives positions, and sees only text that rtoml has accepted.
"""

from typing import Any

import rtoml

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document, Place, lazy_lines, spanning
from scopeguard.formats.text import TOO_DEEP, decode, parsing
from scopeguard.formats.tree import within_depth
from scopeguard.model import Lines


def load(data: bytes) -> dict[str, Any]:
    text = decode(data)
    with parsing("TOML"):
        try:
            return rtoml.loads(text)
        except rtoml.TomlParsingError as error:
            if "recursion" in str(error).partition(" at line")[0]:
                raise Unreadable(TOO_DEEP) from None
            raise


def document(data: bytes) -> Document:
    tree = within_depth(load(data))
    return Document(tree, lines=lazy_lines(lambda: _places(data)))


def documents(data: bytes) -> list[Document]:
    return [document(data)]


def _places(data: bytes) -> Place:
    import toml_rs

    with parsing("TOML"):
        return _place(toml_rs.load_with_metadata(decode(data)).meta["nodes"])


def _place(node: Any) -> Place:
    """A node describes a value. For a table under a header it is just the table of its keys."""
    own = [node.get(name) for name in ("key_line", "value_line")]
    runs = [Lines(at, at) for at in own if isinstance(at, int)]
    runs += [Lines(*at) for at in own if isinstance(at, tuple)]
    value = node.get("value") if runs else node
    inside: dict[str | int, Place] = {}
    if isinstance(value, dict | list):
        children = value.items() if isinstance(value, dict) else enumerate(value)
        inside = {name: _place(child) for name, child in children if isinstance(child, dict)}
    return Place(spanning([*runs, *(place.lines for place in inside.values())]), inside)
