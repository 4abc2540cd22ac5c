"""YAML, built from the parser's events.

PyYAML's own loaders recurse without limit, drop repeated keys and refuse unknown tags.
"""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import yaml

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document, Place, lazy_lines, spanning
from scopeguard.formats.text import MAX_DEPTH, TOO_DEEP, parsing, within_size
from scopeguard.formats.tree import repeated, within_depth
from scopeguard.model import Lines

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


class PlaceFinder:
    """Reads the events that a Builder has accepted once more, for their marks."""

    def __init__(self, events: Iterator[Any]) -> None:
        self.events = events
        self.anchors: dict[str, Place] = {}

    def place(self, event: Any) -> Place:
        if type(event) is yaml.AliasEvent:  # what is inside it stands at the anchor
            return Place(_lines(event), self.anchors[str(event.anchor)].inside)
        place = Place(_lines(event)) if type(event) is yaml.ScalarEvent else self.collection(event)
        if event.anchor:
            self.anchors[event.anchor] = place
        return place

    def collection(self, start: Any) -> Place:
        inside: dict[str | int, Place] = {}
        last: Lines | None = None
        for event in self.events:
            if isinstance(event, yaml.CollectionEndEvent):
                # A block is ended by whatever comes next, so only a bracket counts as its end.
                last = _lines(event) if start.flow_style else last
                break
            first = self.place(event)
            if type(start) is yaml.SequenceStartEvent:
                inside[len(inside)], last = first, first.lines
                continue
            name, value = getattr(event, "value", ""), self.place(next(self.events))
            last = spanning([first.lines, value.lines])
            if name == "<<" and event.implicit[0]:
                for source in list(value.inside.values()) if 0 in value.inside else [value]:
                    inside = {**source.inside, **inside}
            else:
                inside[name] = Place(last, value.inside)
        return Place(spanning([_lines(start), last]), inside)


def load_all(data: bytes) -> list[Any]:
    with parsing("YAML", yaml.YAMLError):
        events = _events(data)
        builder = Builder(events)
        starts = (event for event in events if type(event) is yaml.DocumentStartEvent)
        return [within_depth(builder.children(-1)[0]) for _ in starts]


def documents(data: bytes) -> list[Document]:
    @cache
    def places() -> list[Place]:
        events = _events(data)
        finder = PlaceFinder(events)
        starts = (event for event in events if type(event) is yaml.DocumentStartEvent)
        return [finder.place(next(events)) for _ in starts]

    return [
        Document(tree, lines=lazy_lines(partial(lambda each: places()[each], number)))
        for number, tree in enumerate(load_all(data))
    ]


def _events(data: bytes) -> Iterator[Any]:
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    events: Iterator[Any] = yaml.parse(within_size(data), Loader=loader)
    return events


def _lines(event: Any) -> Lines:
    first, last = event.start_mark.line + 1, event.end_mark.line + 1
    ends_with_line_break = event.end_mark.column == 0 and last > first
    return Lines(first, last - 1 if ends_with_line_break else last)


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
