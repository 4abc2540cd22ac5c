"""A syntax tree whose nodes get their roles from the language's query, each when first asked."""

import re
import sys
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator, MutableMapping
from functools import cache, cached_property, lru_cache
from weakref import WeakValueDictionary

from tree_sitter import Node

from scopeguard.errors import Unreadable
from scopeguard.formats import syntax
from scopeguard.model import Lines
from scopeguard.suites.syntax.grammar import Grammar
from scopeguard.suites.syntax.parsing import MAX_DEPTH, Parse, too_deep
from scopeguard.suites.syntax.query import Query, read_query
from scopeguard.suites.syntax.roles import kinds_with, role_of_kind
from scopeguard.suites.syntax.words import Words

STEPS_PER_BYTE = 5
_FREE_STEPS = 1_000_000
_LARGE_FILE = 200_000
_RECENT_NODES = 10_000


def fresh(node: Node) -> Node:
    """A node keeps every child that it has handed out, so a whole subtree is read from a copy."""
    return node.walk().node or node


@lru_cache(maxsize=1000)
def _shared(names: tuple[str, ...]) -> tuple[str, ...]:
    """One object for equal tuples."""
    return names


@cache
def _writes(grammar: Grammar) -> Query:
    return Query(grammar.name, grammar.writes)


class Code:
    """One node. There is one such object for it, so `is` compares places."""

    __slots__ = (
        "__weakref__",
        "_part_names",
        "_parts",
        "_role",
        "depth",
        "end",
        "kind",
        "node",
        "parent",
        "start",
        "tree",
    )

    def __init__(self, node: Node, parent: "Code | None", tree: "CodeTree") -> None:
        self.node, self.parent, self.tree = node, parent, tree
        self.kind, self.start, self.end = sys.intern(node.type), node.start_byte, node.end_byte
        self.depth: int = parent.depth + 1 if parent else 0
        self._role = tree.role_of_kind.get(self.kind, "")
        self._parts: tuple[Node, ...] = ()
        self._part_names: tuple[str, ...] = ()
        if self.depth > MAX_DEPTH:
            raise too_deep()

    @property
    def role(self) -> str:
        if self._role is None:
            self._role = self._role_by_query()
        return self._role

    def has_role(self, *roles: str) -> bool:
        """Cheaper than `role`, since it runs no query on a node that cannot have one of them."""
        return self.kind in kinds_with(self.tree.grammar, roles) and self.role in roles

    def _role_by_query(self) -> str:
        role, names, nodes = "", [], []
        for match in self.tree.roles.matches(fresh(self.node)):
            own = next(name for name, _ in match if name.startswith("is."))
            role = role or own
            for name, node in match if own == role else ():
                if name != own and node.type not in self.tree.grammar.comments:
                    names.append(name)
                    nodes.append(node)
        self._part_names, self._parts = _shared(tuple(names)), tuple(nodes)
        return sys.intern(role.removeprefix("is."))

    def parts(self, name: str) -> list["Code"]:
        named = zip(self._part_names, self._parts, strict=True) if self.role else ()
        return [self.find(node) for each, node in named if each == name]

    def part(self, name: str) -> "Code | None":
        if self.role and name in self._part_names:
            return self.find(self._parts[self._part_names.index(name)])
        return None

    def has_part(self, name: str, code: "Code") -> bool:
        if not (self.role and name in self._part_names):
            return False
        return (name, code.node) in zip(self._part_names, self._parts, strict=True)

    @property
    def children(self) -> list["Code"]:
        comments = self.tree.grammar.comments
        return [self.child(n) for n in fresh(self.node).named_children if n.type not in comments]

    def child(self, node: Node) -> "Code":
        tree = self.tree
        tree.count_step()
        code = tree.known.get(node.id)
        if code is None:
            code = tree.known[node.id] = Code(node, self, tree)
            tree.recent.append(code)
        return code

    def find(self, descendant: Node) -> "Code":
        code = self.tree.known.get(descendant.id, self)
        while code.node != descendant:
            code = code.child(code.node.child_with_descendant(descendant) or descendant)
        return code

    def ancestors(self) -> Iterator["Code"]:
        code = self.parent
        while code:
            yield code
            code = code.parent

    def enclosing(self, *roles: str) -> "Code | None":
        return next((code for code in self.ancestors() if code.has_role(*roles)), None)

    def holds(self, other: "Code") -> bool:
        return self.start <= other.start and other.end <= self.end

    def walk(self, enter: Callable[["Code"], bool] | None = None) -> Iterator["Code"]:
        """This node and those below it, but none below one that `enter` refuses."""
        pending = [self]
        while pending:
            code = pending.pop()
            yield code
            if enter is None or enter(code):
                pending += reversed(code.children)

    def search(
        self, *roles: str, enter: Callable[["Code"], bool] | None = None
    ) -> Iterator["Code"]:
        """As `walk`, for only the nodes with these roles. It is several times as fast."""
        kinds = kinds_with(self.tree.grammar, roles)
        pending = [fresh(self.node)] if kinds else []
        while pending:
            node = pending.pop()
            if node.type in kinds and (code := self.find(node)).role in roles:
                yield code
                if enter and not enter(code):
                    continue
            if node.named_child_count:
                self.tree.count_step()
                pending += reversed(node.named_children)

    @property
    def raw(self) -> bytes:
        return self.tree.text[self.start : self.end]

    @property
    def text(self) -> str:
        text = self.raw.decode(errors="replace")
        if text.isascii() or not self.tree.grammar.normal_names or self.role != "name":
            return text
        return unicodedata.normalize("NFKC", text)

    @property
    def unquoted(self) -> str:
        quoted = re.fullmatch(r"""(?s)[a-zA-Z@]{0,2}(["'`])(.*)\1""", self.text)
        return quoted[2] if quoted else self.text

    @property
    def lines(self) -> Lines:
        return syntax.lines_of(self.node)


class CodeTree(Words):
    def __init__(self, parsed: Parse, grammar: Grammar) -> None:
        super().__init__(parsed.text, grammar.normal_names)
        self.parsed, self.grammar = parsed, grammar
        self.roles = read_query(grammar.name, *grammar.queries)
        self.role_of_kind = role_of_kind(grammar)
        self.root = Code(parsed.tree.root_node, None, self)
        # In a large file, a node is kept only while it is recent or something refers to it.
        is_large = len(self.text) > _LARGE_FILE
        self.known: MutableMapping[int, Code] = WeakValueDictionary() if is_large else {}
        self.known[self.root.node.id] = self.root
        self.recent: deque[Code] = deque(maxlen=_RECENT_NODES)
        self._steps_left = _FREE_STEPS + STEPS_PER_BYTE * len(self.text)

    def count_step(self) -> None:
        """Bounds the time by the work done, which is the same on every machine."""
        self._steps_left -= 1
        if self._steps_left < 0:
            raise Unreadable(f"comparing it takes more than {STEPS_PER_BYTE} steps for each byte")

    @cached_property
    def directives(self) -> list[bytes]:
        return [
            found for each in self.grammar.file_directives for found in re.findall(each, self.text)
        ]

    def at(self, offset: int) -> Code:
        """The innermost node there, or the whole string."""
        self.count_step()
        node = self.root.node.named_descendant_for_byte_range(offset, offset + 1)
        code = self.root.find(node) if node else self.root
        if code.parent and code.parent.kind in self.grammar.names:  # the `a` of `$a`
            return code.parent
        in_string = code.parent and code.parent.kind in self.grammar.strings
        return code.parent if code.parent and in_string and code.role != "name" else code

    def write_targets(self, within: Code) -> list[Code]:
        found = _writes(self.grammar).captures(within.node, [(within.start, within.end)])
        nodes = set(found.get("target", ())).difference(found.get("own", ()))
        return sorted(map(within.find, nodes), key=lambda code: (code.start, -code.end))
