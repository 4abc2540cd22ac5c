"""Bytes to a syntax tree, within limits that depend on the text alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node, Tree

from scopeguard.errors import Unreadable
from scopeguard.formats import syntax
from scopeguard.suites.syntax.grammar import Grammar

MAX_DEPTH = 200
LONG_COMMENT = 50  # lines
_MAX_SPLITS = 5
_PROBE = 120  # bytes that are sought in the other text, to find where two are alike again


class Parse(NamedTuple):
    text: bytes  # with plain line endings
    shown: bytes  # what the parser was given: as long as `text`, and nearly the same
    tree: Tree


def too_deep() -> Unreadable:
    return Unreadable(f"it nests deeper than the limit of {MAX_DEPTH} levels")


def parse(content: bytes, grammar: Grammar, similar: Parse | None = None) -> Parse:
    """With a `similar` text's parse, only what differs from it is parsed."""
    parsed = _parse(content, grammar, similar)
    if parsed.tree.root_node.descendant_count > grammar.max_nodes:
        raise Unreadable(f"it is larger than the limit of {grammar.max_nodes:,} syntax nodes")
    return parsed


def _parse(content: bytes, grammar: Grammar, similar: Parse | None) -> Parse:
    text = _checked(content, grammar)
    shown = grammar.mend(text)
    if _may_have_long_comment(text, grammar.line_comment):
        parsed = _without_long_comments(text, shown, grammar)
        if parsed:
            return parsed
    # Recovery from an error depends on the way there, so a tree with errors is never reused.
    if similar and not similar.tree.root_node.has_error and (edited := _edited(similar, shown)):
        tree = syntax.parse_tree(grammar.name, shown, edited)
        if not tree.root_node.has_error:
            return Parse(text, shown, tree)
    return Parse(text, shown, syntax.parse_tree(grammar.name, shown))


def _checked(content: bytes, grammar: Grammar) -> bytes:
    syntax.check_size(content)
    text = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n") + b"\n"
    # The compiler may end a line or a comment here, where the grammar reads on.
    odd = [text.find(b"\r"), text.find(b"\0")]
    odd += (found.end() - 1 for each in grammar.misread if (found := re.search(each, text)))
    if max(odd) >= 0:
        line = text.count(b"\n", 0, max(odd)) + 1
        raise Unreadable(f"line {line} holds characters that parsers read in different ways")
    return text


def _may_have_long_comment(text: bytes, sign: bytes) -> bool:
    start = re.escape(sign)
    run = rb"%b[^\n%b]*+\n(?:\s*+%b[^\n]*+\n){%d}" % (start, start, start, LONG_COMMENT - 1)
    return bool(sign and re.search(run, text))


def _without_long_comments(text: bytes, shown: bytes, grammar: Grammar) -> Parse | None:
    """None if there are none, or if one proves to be part of a string."""
    line = rb"[ \t]*" + re.escape(grammar.line_comment) + rb"[^\n]*\n\s*?"
    runs = [run.span() for run in re.finditer(rb"(?m)^(?:%b)+" % line, shown)]
    runs = [(start, end) for start, end in runs if shown.count(b"\n", start, end) >= LONG_COMMENT]
    if not runs:
        return None
    blanked = bytearray(shown)
    for start, end in runs:
        second = shown.index(b"\n", start)
        blanked[second:end] = re.sub(rb"[^\n]", b" ", shown[second:end])
    tree = syntax.parse_tree(grammar.name, bytes(blanked))
    firsts = (shown.index(grammar.line_comment, start) for start, _ in runs)
    nodes: list[Node | None] = [tree.root_node.descendant_for_byte_range(n, n + 1) for n in firsts]
    if not all(node and node.type in grammar.comments for node in nodes):
        return None
    return Parse(text, bytes(blanked), tree)


def _edited(similar: Parse, text: bytes) -> Tree | None:
    """None if too little is alike: editing a tree copies all that the edits touch."""
    other, tree = similar.shown, similar.tree.copy()
    differences = list(_differences(other, text, 0, _MAX_SPLITS))
    if sum(end - start for start, end, _ in differences) > len(other) / 2:
        return None
    # From the last to the first, so that each leaves the places before it as they were.
    for start, end, replacement in differences:
        row, column = first = _point(other, start)
        rows, last = _point(replacement, len(replacement))
        new_end = (row + rows, last if rows else column + last)
        tree.edit(start, end, start + len(replacement), first, _point(other, end), new_end)
    return tree


def _differences(
    old: bytes, new: bytes, offset: int, splits: int
) -> Iterator[tuple[int, int, bytes]]:
    """Ranges of `old`, the last first, and what replaces each. They need not be the smallest.

    Against one range from the first difference to the last, this saves 5% of a large Go commit.
    """
    start = _common_length(old, new)
    end = _common_length(old[start:][::-1], new[start:][::-1])
    old, new, offset = old[start : len(old) - end], new[start : len(new) - end], offset + start
    for middle in (len(old) * n // 6 for n in (3, 2, 4, 1, 5) if splits and len(old) > 6 * _PROBE):
        probe = old[middle : middle + _PROBE]
        if (found := new.find(probe)) >= 0 and old.find(probe) == middle:
            yield from _differences(old[middle:], new[found:], offset + middle, splits - 1)
            yield from _differences(old[:middle], new[:found], offset, splits - 1)
            return
    if old or new:
        yield offset, offset + len(old), new


def _common_length(one: bytes, other: bytes) -> int:
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low


def _point(text: bytes, offset: int) -> tuple[int, int]:
    return text.count(b"\n", 0, offset), offset - text.rfind(b"\n", 0, offset) - 1
