"""Source bytes to a `Node` tree. The only importer of tree-sitter."""

import gc
import importlib
import re
import time
from functools import cache, partial
from hashlib import blake2b
from itertools import groupby

import tree_sitter

from scopeguard.errors import Unreadable
from scopeguard.suites.language import Language
from scopeguard.suites.tree import Deferred, Node

MAX_BYTES = 2_000_000
MAX_NODES = 600_000
MAX_DEPTH = 200
MAX_INDENTS = 300
MAX_SECONDS = 5
CHUNK = 4096
MIN_DEFERRED = 40
NEARBY = 20_000
MAX_GARBAGE = 50_000
BRACKETS = {("(", ")"), ("[", "]"), ("{", "}")}
COMMON_ROLES = {"imported_name": "import", "binding": "binding", "directive": "directive"}


def read(source: bytes, language: Language) -> Node:
    _collect_garbage()
    return _Reader(language, {}).read(source)


def read_both(old: bytes, new: bytes, language: Language) -> tuple[Node, Node]:
    """What did not change by a byte is converted once, and only if a check looks into it."""
    _collect_garbage()
    reusable: dict[bytes, list[Node]] = {}
    after = _Reader(language, reusable, old).read(new)
    return _Reader(language, reusable, new, is_old=True).read(old), after


def _collect_garbage() -> None:
    if gc.get_count()[0] > MAX_GARBAGE:  # trees are cyclic, and the command runs with gc off
        gc.collect(0)


class _Reader:
    def __init__(
        self,
        language: Language,
        reusable: dict[bytes, list[Node]],
        other: bytes = b"",
        is_old: bool = False,
    ) -> None:
        self.language = language
        self.reusable = reusable  # the new version's top-level definitions, by their source
        self.source = b""
        self.other = other.replace(b"\r\n", b"\n")
        self.is_old = is_old

    def read(self, source: bytes) -> Node:
        language, is_old = self.language, self.is_old
        if len(source) > MAX_BYTES:
            raise Unreadable(f"it is larger than the limit of {MAX_BYTES:,} bytes")
        source = source.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n") + b"\n"
        # The compiler may end a line or a comment here, where the grammar reads on.
        if odd := re.search(rb"[\r\0]", source) or re.search(language.misread, source):
            line = source.count(b"\n", 0, odd.start()) + 1
            raise Unreadable(f"line {line} holds characters that parsers read in different ways")
        # Python's grammar overruns a buffer, and crashes, at some hundreds of indentation levels.
        if len(set(re.findall(rb"\n[ \t]+", source))) > MAX_INDENTS:
            raise Unreadable(f"it is indented in more than the limit of {MAX_INDENTS} ways")
        root = _run_parser(source, language)
        if root.descendant_count > MAX_NODES:
            raise Unreadable(f"it is larger than the limit of {MAX_NODES:,} syntax nodes")
        if root.has_error:
            version = "its old version" if is_old else "it"
            where = f"{language.name} (line {_error_line(root)})"
            raise Unreadable(f"{version} does not parse as {where}")
        self.source = source
        (tree,) = self._convert(root, root.walk(), 0, b"")
        if not is_old:
            language.validate(source)
        return seal(tree, language)

    def _convert(
        self, raw: tree_sitter.Node, cursor: tree_sitter.TreeCursor, depth: int, within: bytes
    ) -> list[Node]:
        """What stands for the node under the cursor: nothing for a comment, many for imports."""
        if depth > MAX_DEPTH:
            raise Unreadable(f"it nests deeper than the limit of {MAX_DEPTH} levels")
        source, language = self.source, self.language
        kind = raw.type if raw.is_named else "token"
        node = Node(kind, "", [], raw.start_point[0] + 1, cursor.field_name or "")
        if kind in language.comments or kind in language.leaves or not cursor.goto_first_child():
            node.text = _decode(source[raw.start_byte : raw.end_byte]) if depth else ""
            if kind in language.comments:
                node.kind, node.text = "directive", node.text.strip()
                return [node] if language.is_directive(node.text, within) else []
            return [node] if kind == "token" else language.tidy(node)
        convert = self._convert if depth else self._convert_top_level
        is_function = language.roles.get(kind) == "function"
        position, more = raw.start_byte, True
        while True:
            child = cursor.node if more else None
            # A grammar may keep no node for some text. It must count all the same.
            gap = source[position : child.start_byte if child else raw.end_byte]
            if gap and (kind in language.spaced or gap.strip(b" \t\n\f\\")):
                node.children.append(Node("token", _decode(gap), [], node.line))
            if child is None:
                break
            if not child.is_named and not child.child_count:  # half of all nodes, so kept short
                text = _decode(source[child.start_byte : child.end_byte])
                node.children.append(Node("token", text, [], node.line))
            else:
                is_body = is_function and cursor.field_name == "body"
                body = self._defer(child, depth + 1, within) if is_body else None
                node.children += [body] if body else convert(child, cursor, depth + 1, within)
            position, more = child.end_byte, cursor.goto_next_sibling()
        cursor.goto_parent()
        if kind not in language.token_lists:
            _fold_tokens(node, keep_commas=kind in language.comma_matters)
        return language.tidy(node)

    def _defer(self, raw: tree_sitter.Node, depth: int, within: bytes) -> Deferred | None:
        start, end = raw.start_byte, raw.end_byte
        if self.language.roles.get(raw.type) != "block" or end - start < MIN_DEFERRED:
            return None
        text = self.source[start:end]
        if self.other.find(text, max(0, start - NEARBY), end + NEARBY) < 0:
            return None
        if self.language.hides_names(text):
            return None
        body = Deferred(
            raw.type, text, raw.start_point[0] + 1, partial(self._read_body, raw, depth, within)
        )
        body.role = "block"
        # The indentation of its first line is part of a Python body, but lies outside it.
        indent = raw.start_point[1] if self.language.indented else 0
        body.digest = blake2b(b"body %d " % indent + text, digest_size=16).digest()
        return body

    def _read_body(self, raw: tree_sitter.Node, depth: int, within: bytes, body: Deferred) -> None:
        (block,) = self._convert(raw, raw.walk(), depth, within)
        body.text = block.text
        body.children = self.language.statements(body, seal(block, self.language).children)
        for child in body.children:
            child.parent = body

    def _convert_top_level(
        self, raw: tree_sitter.Node, cursor: tree_sitter.TreeCursor, depth: int, _within: bytes
    ) -> list[Node]:
        text = self.source[raw.start_byte : raw.end_byte]
        if self.is_old and text in self.reusable:
            return self.reusable.pop(text)
        name = raw.child_by_field_name("name")
        within = self.source[name.start_byte : name.end_byte] if name else b""
        nodes = self._convert(raw, cursor, depth, within)
        if not self.is_old and raw.type in self.language.self_contained:
            self.reusable[text] = nodes
        return nodes


@cache
def _grammar(module: str, function: str) -> tree_sitter.Language:
    return tree_sitter.Language(getattr(importlib.import_module(module), function)())


def _run_parser(source: bytes, language: Language) -> tree_sitter.Node:
    # Some inputs take a grammar quadratic time. Feeding it in chunks lets us stop.
    deadline = time.process_time() + MAX_SECONDS
    soonest = time.monotonic() + MAX_SECONDS  # this clock is far cheaper to read

    def is_late() -> bool:
        return time.monotonic() >= soonest and time.process_time() >= deadline

    def feed(offset: int, _point: object) -> bytes:
        return b"" if is_late() else source[offset : offset + CHUNK]

    root = tree_sitter.Parser(_grammar(*language.grammar)).parse(feed).root_node
    if is_late():
        raise Unreadable(f"parsing it takes longer than the limit of {MAX_SECONDS} seconds")
    return root


def _error_line(node: tree_sitter.Node) -> int:
    for _ in range(MAX_DEPTH):
        node = next((child for child in node.children if child.has_error), node)
    return node.start_point[0] + 1


def _decode(text: bytes) -> str:
    return text.decode("utf-8", "surrogateescape")


def _fold_tokens(node: Node, keep_commas: bool) -> None:
    """Move keywords and operators into the node's text, and drop mere punctuation."""
    parts = node.children
    if parts and parts[0].kind == parts[-1].kind == "token":
        parts = parts[1:-1] if (parts[0].text, parts[-1].text) in BRACKETS else parts
    node.children = []
    for part in parts:
        if part.kind != "token":
            node.children.append(part)
        elif part.text not in (",", ";", "\n"):
            node.text += f"{len(node.children)}:{part.text} "
    if keep_commas:
        # `(a,)` is not `(a)` and `[a,,b]` is not `[a,b]`, but `(a,b,)` is `(a,b)`.
        commas = [i for i, part in enumerate(parts) if (part.kind, part.text) == ("token", ",")]
        if node.kind == "array":
            node.text += "".join(f"{i}:hole " for i in commas if not i or parts[i - 1].text == ",")
        elif len(commas) == 1 and all(part.kind == "token" for part in parts[commas[0] :]):
            node.text += ","


def seal(node: Node, language: Language, declaring: bool = False) -> Node:
    """Give every node its role, parent and digest. The tree is not changed after this."""
    node.role = language.roles.get(node.kind) or COMMON_ROLES.get(node.kind, "")
    if node.role == "name" and declaring:
        node.role = "binding"
    if node.role == "block":
        node.children = _sort_imports(node.children)
    text = node.text.encode("utf-8", "surrogateescape")
    parts = [f"{node.kind} {len(text)} ".encode(), text]
    for child in node.children:
        place = f"{node.kind}.{child.field}"
        child.parent = child.parent or node  # one that is shared stays in the new version
        if not child.digest:
            declares = place in language.declares or (declaring and place in language.patterns)
            seal(child, language, declares)
        if child.role == "name" and place in language.labels:
            child.role = "label"
        parts += (child.field.encode(), b":", child.digest)
    node.digest = blake2b(b"".join(parts), digest_size=16).digest()
    return node


def _sort_imports(statements: list[Node]) -> list[Node]:
    """Order each run of imports by name. Those that bind one name keep their order."""
    result: list[Node] = []
    for named, run in groupby(
        statements, lambda node: node.kind == "imported_name" and bool(node.name)
    ):
        result += sorted(run, key=lambda node: node.name if named else "")
    return result
