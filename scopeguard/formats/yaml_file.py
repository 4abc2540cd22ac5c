"""YAML, built from the parser's events.

PyYAML's own loaders recurse without limit, drop repeated keys and refuse unknown tags.
"""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document
from scopeguard.formats.text import MAX_DEPTH, TOO_DEEP, decode, parsing
from scopeguard.formats.tree import repeated, within_depth

MAX_VALUES = 1_000_000
# Unquoted text that some version of YAML reads as a truth value, a null or a merge.
RESERVED = {"true", "false", "yes", "no", "on", "off", "y", "n", "null", "~", "", "<<"}
# Likewise a number in any base, or a date.
NUMBER = re.compile(r"(?i)[+-]?(?:\.inf|\.nan|(?=\.?\d)[\da-fxotz_: +-]*+\.?[\dez_: +-]*+)")


class Unquoted(str):
    """Text that may be a number, a truth value or a tagged value: `1.10` is not `"1.10"`."""


class Builder:
    def __init__(self, events: Iterator[Any]) -> None:
        self.events = events
        self.anchors: dict[str, tuple[Any, int]] = {}  # the value, and how many values it holds
        self.count = 0

    def value(self, event: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        if self.count > MAX_VALUES:
            raise Unreadable(f"It expands to more than the limit of {MAX_VALUES:,} values.")
        if type(event) is yaml.AliasEvent:
            if event.anchor not in self.anchors:
                raise ValueError(f"the alias {event.anchor} has no anchor")
            value, size = self.anchors[event.anchor]
            self.count += size
            return value
        start = self.count
        self.count += 1
        if type(event) is yaml.ScalarEvent:
            self.count += len(event.value) // 100  # long text can be multiplied by aliases too
            value = _scalar(event)
        elif type(event) is yaml.SequenceStartEvent:
            value = self.children(depth) + ([Unquoted(event.tag)] if event.tag else [])
        else:
            value = _table(self.children(depth))
            if event.tag:
                value[f"({event.tag})"] = True
        if event.anchor:
            self.anchors[event.anchor] = value, self.count - start
        return value

    def children(self, depth: int) -> list[Any]:
        children = []
        for event in self.events:
            if isinstance(event, yaml.CollectionEndEvent | yaml.DocumentEndEvent):
                break
            children.append(self.value(event, depth + 1))
        return children


def load_all(data: bytes) -> list[Any]:
    events = yaml.parse(decode(data), Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    builder = Builder(events)
    with parsing("YAML", yaml.YAMLError):
        starts = (event for event in events if type(event) is yaml.DocumentStartEvent)
        return [within_depth(builder.children(-1)[0]) for _ in starts]


def documents(data: bytes) -> list[Document]:
    return [Document(tree) for tree in load_all(data)]


def _scalar(event: Any) -> str:
    text: str = event.value
    if event.tag:
        return Unquoted(f"{event.tag} {text}")
    if event.style:
        return text
    if text.lower() in RESERVED or NUMBER.fullmatch(text):
        return Unquoted(text)
    return text


def _table(children: list[Any]) -> dict[str, Any]:
    own: dict[str, Any] = {}
    merged: dict[str, Any] = {}
    for name, value in zip(children[::2], children[1::2], strict=True):
        if isinstance(name, Unquoted) and (name == "<<" or name.startswith("tag:yaml.org,2002:")):
            if name != "<<" or merged:
                raise ValueError("a key is tagged, or a table has two merges")
            for source in reversed(value if isinstance(value, list) else [value]):
                if not isinstance(source, dict):
                    raise ValueError("only a table can be merged")
                merged |= source
        elif str(name) in own:
            raise repeated(str(name))
        else:
            own[str(name)] = value
    return merged | own
