"""Matches the patterns of a tree-sitter query against one node at a time.

tree-sitter's own engine checks each pattern against the whole grammar first, which takes from
15 ms (Python) to 250 ms (Ruby) of every run. This one reads the part of the notation that the
languages use: fields, `!field`, `[...]`, `?`, anchors, and the predicates on text.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node, QueryCursor

from scopeguard.errors import Unreadable
from scopeguard.formats import syntax

Match = tuple[tuple[str, Node], ...]  # each capture's name and node
_Way = tuple[int, Match]  # a match so far, and the offset that it has reached

MAX_WAYS = 1_000_000
_WALKED_NODES = 5000
_TOKEN = r'"(?:\\.|[^"\\])*"|;.*|[][()?]|[^][()\s]+'


class _Shape(NamedTuple):
    kind: str  # `_` for any
    is_named: bool
    captures: list[str]
    steps: list["_Step"]
    absent: list[str]  # fields
    is_closed: bool = False  # no named child follows the last step's


class _Step(NamedTuple):
    field: str
    shapes: list[_Shape]
    is_optional: bool
    is_anchored: bool  # no named child stands between it and the step before


class _Pattern(NamedTuple):
    shape: _Shape
    predicates: list[list[str]]


class Query:
    def __init__(self, grammar: str, text: str) -> None:
        self._grammar = grammar
        self._patterns: dict[str, list[_Pattern]] = {}
        tokens = [token for token in reversed(re.findall(_TOKEN, text)) if token[0] != ";"]
        while tokens:
            predicates: list[list[str]] = []
            for shape in _read_step(tokens, predicates).shapes:
                self._patterns.setdefault(shape.kind, []).append(_Pattern(shape, predicates))
        self.kinds = self._patterns.keys()
        self._nodes_to_walk = _WALKED_NODES

    def kinds_captured_as(self, name: str) -> Iterator[str]:
        """Of the nodes at which patterns start."""
        for kind, patterns in self._patterns.items():
            if any(name in pattern.shape.captures for pattern in patterns):
                yield kind

    def matches(self, node: Node) -> Iterator[Match]:
        """Those that start at this node, in the order of their patterns."""
        for shape, predicates in self._patterns.get(node.type, ()) if node.is_named else ():
            for match in _matches(shape, node):
                if not predicates or all(_holds(each, match) for each in predicates):
                    yield match

    def captures(self, root: Node, spans: Iterable[tuple[int, int]]) -> dict[str, list[Node]]:
        """Of the matches that start in or around these ranges of bytes."""
        starts = dict.fromkeys(node for span in spans for node in self._starts(root, *span))
        found: dict[str, list[Node]] = {}
        for name, node in (each for s in starts for match in self.matches(s) for each in match):
            found.setdefault(name, []).append(node)
        return found

    def _starts(self, root: Node, start: int, end: int) -> list[Node]:
        """The cursor is faster than a walk, but compiling it is 5% of a small run in C#."""
        around = root.descendant_for_byte_range(start, end) or root
        self._nodes_to_walk -= around.descendant_count
        if self._nodes_to_walk < 0 and self.kinds:
            self._cursor.set_byte_range(start, end)
            return self._cursor.captures(root).get("start", [])
        nodes, pending = [], [root] if self.kinds else []
        while pending:
            nodes.append(node := pending.pop())
            pending += (n for n in node.named_children if n.start_byte < end and start < n.end_byte)
        return [node for node in nodes if node.type in self.kinds]

    @cached_property
    def _cursor(self) -> QueryCursor:
        """Patterns without children are not checked, and so compile at once."""
        kinds = " ".join(f"({kind})" for kind in self.kinds)
        return QueryCursor(syntax.query(self._grammar, f"[{kinds}] @start"))


@cache
def read_query(grammar: str, *paths: Path) -> Query:
    return Query(grammar, "".join(path.read_text() for path in paths))


def _read_step(tokens: list[str], predicates: list[list[str]], anchored: bool = False) -> _Step:
    """Takes one item from the end of `tokens`, and adds any predicates in it to `predicates`."""
    field = tokens.pop()[:-1] if tokens[-1].endswith(":") else ""
    token = tokens.pop()
    if token == "[":
        shapes = []
        while tokens[-1] != "]":
            shapes += _read_step(tokens, predicates).shapes
        tokens.pop()
    elif token != "(":
        shapes = [_Shape(token.strip('"'), False, [], [], [])]
    elif tokens[-1] in "([":  # a pattern, grouped with its predicates
        (step,) = _read_shape("_", tokens, predicates).steps
        shapes = step.shapes
    else:
        shapes = [_read_shape(tokens.pop(), tokens, predicates)]
    is_optional = tokens[-1:] == ["?"] and bool(tokens.pop())
    while tokens and tokens[-1][0] == "@":
        name = tokens.pop()[1:]
        for shape in shapes:
            shape.captures.append(name)
    return _Step(field, shapes, is_optional, anchored)


def _read_shape(kind: str, tokens: list[str], predicates: list[list[str]]) -> _Shape:
    steps, absent, anchored = [], [], False
    while tokens[-1] != ")":
        if tokens[-1] == ".":
            anchored = bool(tokens.pop())
        elif tokens[-1][0] == "!":
            absent.append(tokens.pop()[1:])
        elif tokens[-1] == "(" and tokens[-2][0] == "#":
            predicates.append(list(iter(tokens.pop, ")"))[1:])
        else:
            steps.append(_read_step(tokens, predicates, anchored))
            anchored = False
    tokens.pop()
    return _Shape(kind, True, [], steps, absent, anchored)


def _matches(shape: _Shape, node: Node) -> list[Match]:
    """Of a node whose kind fits."""
    _, _, captures, steps, absent, is_closed = shape
    if absent and any(map(node.child_by_field_name, absent)):
        return []
    ways: list[_Way] = [(0, tuple([(name, node) for name in captures]))]
    for step in steps:
        ways = _advance(step, node, ways)
    last = node.named_child(node.named_child_count - 1) if is_closed and ways else None
    return [match for offset, match in ways if not last or last.end_byte <= offset]


def _advance(step: _Step, node: Node, ways: list[_Way]) -> list[_Way]:
    """Each way, taken one child further."""
    field, shapes, is_optional, is_anchored = step
    children = node.children_by_field_name(field) if field else node.children
    if len(ways) * len(children) > MAX_WAYS:
        raise Unreadable(f"line {node.start_point[0] + 1} can be read in too many ways")
    further: list[_Way] = []
    for offset, match in ways:
        found = len(further)
        for child in _next_named(node, offset, children) if is_anchored else children:
            for shape in shapes if child.start_byte >= offset else ():
                if _fits(shape, child):
                    for inner in _matches(shape, child):
                        further.append((child.end_byte, match + inner))
        if is_optional and len(further) == found:
            further.append((offset, match))
    return further


def _next_named(node: Node, offset: int, among: list[Node]) -> list[Node]:
    child = next((each for each in node.named_children if each.start_byte >= offset), None)
    return [child] if child and child in among else []


def _fits(shape: _Shape, node: Node) -> bool:
    if shape.kind == "_":
        return not node.is_error and (node.is_named or not shape.is_named)
    return node.type == shape.kind and node.is_named == shape.is_named


def _holds(predicate: list[str], match: Match) -> bool:
    test, capture, *quoted = predicate
    texts = [(n.text or b"").decode(errors="replace") for name, n in match if name == capture[1:]]
    values = list(map(_unquoted, quoted))
    is_search, is_negated = test.endswith("match?"), test.startswith("#not-")
    return all(
        bool(re.search(values[0], text) if is_search else text in values) != is_negated
        for text in texts
    )


@cache
def _unquoted(string: str) -> str:
    return re.sub(r"\\(.)", r"\1", string[1:-1])
