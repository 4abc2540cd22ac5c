"""Code as a sequence of tokens, without what a formatter may change."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from hashlib import blake2b

from tree_sitter import Node

from scopeguard.suites.syntax.code import Code, CodeTree, fresh
from scopeguard.suites.syntax.grammar import Grammar, Kinds
from scopeguard.suites.syntax.parsing import MAX_DEPTH, too_deep

Fingerprint = tuple[bytes | str, ...]  # bytes are text; a str opens or closes a node

_CLOSERS = (")", "]", "}", ">")


def fingerprint(
    codes: Iterable[Code], holes: Iterable[Code] = (), types: bool = True
) -> Fingerprint:
    """Equal for code that means the same, whatever stands in the `holes`."""
    tokens: list[bytes | str] = []
    left_out = {hole.node.id for hole in holes}
    for code in codes:
        if is_verbatim(code):
            tokens.append(code.raw)
        else:
            _Printer(code.tree, left_out, types, tokens).add(fresh(code.node), code.depth)
    return tuple(tokens)


def digest(tokens: Fingerprint) -> Fingerprint:
    """As good for comparing, and small enough to keep."""
    return (blake2b(repr(tokens).encode(), digest_size=20).digest(),)


def is_verbatim(code: Code) -> bool:
    start = code.tree.grammar.verbatim
    return bool(start and re.match(start, code.raw))


def is_directive(comment: bytes, tree: CodeTree) -> bool:
    return bool(tree.grammar.directives and re.match(tree.grammar.directives, comment, re.S))


@cache
def _rewritten(grammar: Grammar) -> Kinds:
    """The kinds of node that may be left out, or be spelt in another way."""
    return grammar.comments | grammar.marks | grammar.strings | grammar.numbers


class _Printer:
    def __init__(
        self, tree: CodeTree, holes: Collection[int], types: bool, tokens: list[bytes | str]
    ) -> None:
        self.tree, self.text, self.grammar = tree, tree.text, tree.grammar
        self.holes, self.types, self.tokens = holes, types, tokens
        self.rewritten, self.shown = _rewritten(tree.grammar), tree.parsed.shown

    def add(self, node: Node, depth: int) -> None:
        grammar, kind, tokens = self.grammar, node.type, self.tokens
        if self.holes and node.id in self.holes:
            tokens.append("hole")
        elif kind in self.rewritten and (plain := self._plain(node, kind)) is not None:
            tokens += plain
        elif not node.child_count or node.is_error:
            text = self.text[node.start_byte : node.end_byte]
            if text.strip() or node.is_named:
                tokens.append(text)
        elif depth > MAX_DEPTH:
            raise too_deep()
        elif self._is_transparent(node, kind):
            self._add_children(node, kind, depth, True)
        else:
            tokens.append(kind if self.types else grammar.untyped.get(kind, kind))
            self._add_children(node, kind, depth, False)
            tokens.append("end")

    def _is_transparent(self, node: Node, kind: str) -> bool:
        grammar = self.grammar
        if kind not in grammar.transparent:
            return not self.types and grammar.untyped.get(kind) == ""
        meant = grammar.meant_parentheses
        return not (meant and re.match(meant, self.text[node.start_byte : node.end_byte], re.S))

    def _plain(self, node: Node, kind: str) -> list[bytes] | None:
        """None if it stays as it is."""
        grammar, text = self.grammar, self.text[node.start_byte : node.end_byte]
        if kind in grammar.comments:
            return [text.strip()] if is_directive(text, self.tree) else []
        if kind in grammar.marks:
            return [] if grammar.inert_marks and re.match(grammar.inert_marks, text) else None
        plain = grammar.plain_string if kind in grammar.strings else grammar.plain_number
        return [plain(text)] if node.is_named else None

    def _add_children(self, node: Node, kind: str, depth: int, transparent: bool) -> None:
        children = node.children
        dropped = self._meaningless(node, kind, children, transparent)
        has_key, is_spaced = kind in self.grammar.quoted_keys, kind in self.grammar.spaced
        position = node.start_byte
        for child in children:
            if position < child.start_byte:
                self._add_gap(position, child.start_byte, is_spaced)
                if child.type in self.grammar.line_starts:
                    self.tokens += ["line"] * (b"\n" in self.text[position : child.start_byte])
            position = child.end_byte
            if not (dropped and child.id in dropped):
                self.add(child, depth + 1)
                if has_key and child is children[0]:
                    self._unquote_key()
        if position < node.end_byte:
            self._add_gap(position, node.end_byte, is_spaced)

    def _add_gap(self, start: int, end: int, is_spaced: bool) -> None:
        """A grammar may keep no node for some text. It counts all the same."""
        if is_spaced:
            self.tokens.append(self.text[start:end])
        elif gap := self.shown[start:end].strip(b" \t\n\f\\"):
            self.tokens.append(gap)

    def _unquote_key(self) -> None:
        key = self.tokens[-1]
        if isinstance(key, bytes) and re.fullmatch(rb'"[A-Za-z]\w*"', key):
            self.tokens[-1] = key[1:-1]

    def _meaningless(
        self, node: Node, kind: str, children: list[Node], transparent: bool
    ) -> Collection[int]:
        grammar = self.grammar
        if kind in grammar.blocks or kind in grammar.flat:
            return {
                each.id for each in children if each.type == ";" or each.type in grammar.ignored
            }
        if self.types and not transparent and not _is_loosely_ended(children, grammar):
            return ()
        parts = [child for child in children if child.type not in grammar.comments]
        dropped = {part.id for part in parts if transparent and part.type in ("(", ")")}
        if not self.types:
            dropped |= {part.id for part in parts if self._is_type(part, kind)}
        if parts and parts[-1].type == ";":
            dropped.add(parts[-1].id)
        items = parts[:-1] if parts and parts[-1].type in _CLOSERS else parts
        ends_in_comma = len(items) > 1 and items[-1].type == "," and items[-2].type not in ",[("
        if ends_in_comma and not self._is_singleton(node, items):
            dropped.add(items[-1].id)
        return dropped

    def _is_type(self, part: Node, within: str) -> bool:
        """A type, or the sign that brings one in."""
        grammar = self.grammar
        if part.is_named:
            return part.type in grammar.types or (
                grammar.untyped.get(within) == "" and _follows(part, "as", "satisfies")
            )
        following = part.next_sibling
        announces = part.type in (":", "->") and following and following.type in grammar.types
        return bool(announces) or grammar.untyped.get(within) == ""

    def _is_singleton(self, node: Node, items: list[Node]) -> bool:
        if node.type not in self.grammar.singletons or any(n.type == "," for n in items[:-1]):
            return False
        if node.type not in self.grammar.token_lists:
            return True
        before = self.text[node.start_byte - 1 : node.start_byte]
        return items[0].type == "(" and not re.fullmatch(rb"[\w!>]", before)


def _is_loosely_ended(children: list[Node], grammar: Grammar) -> bool:
    """Whether a comma or a semicolon may stand at the end. Most nodes need no closer look."""
    last = children[-1].type
    if last in _CLOSERS and len(children) > 1:
        last = children[-2].type
    return last in (",", ";") or last in grammar.comments


def _follows(node: Node, *keywords: str) -> bool:
    return node.prev_sibling is not None and node.prev_sibling.type in keywords
