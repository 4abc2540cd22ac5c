"""A syntax tree whose nodes get their roles from the language's query, each when first asked."""

import re
import sys
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from functools import cache, cached_property
from weakref import WeakValueDictionary

from tree_sitter import Node

from scopeguard.errors import Unreadable
from scopeguard.formats import syntax
from scopeguard.model import Lines
from scopeguard.suites.syntax.grammar import Grammar
from scopeguard.suites.syntax.parsing import MAX_DEPTH, Parse, too_deep
from scopeguard.suites.syntax.query import Query, read_query

_WORD_BYTES = frozenset(b for b in range(256) if b > 127 or chr(b).isalnum() or chr(b) == "_")
STEPS_PER_BYTE = 5
_FREE_STEPS = 1_000_000
_LARGE_FILE = 200_000
_RECENT_NODES = 10_000
_NO_PARTS: Mapping[str, list[Node]] = {}
_MANY_WORDS = 300
_SPACE = ord(" ")
_SPACE_OUT = bytes(b if b in _WORD_BYTES else _SPACE for b in range(256))


def words_in(text: bytes) -> set[str]:
    spaced = text.translate(_SPACE_OUT).decode(errors="replace")
    return set((spaced if text.isascii() else unicodedata.normalize("NFKC", spaced)).split())


def fresh(node: Node) -> Node:
    """A node keeps every child that it has handed out, so a whole subtree is read from a copy."""
    return node.walk().node or node


@cache
def _role_of_kind(grammar: Grammar) -> dict[str, str | None]:
    """None where that is for the query to say."""
    fixed = {
        "tokens": grammar.token_lists,
        "block": grammar.blocks,
        "string": grammar.strings,
        "label": grammar.labels,
        "name": grammar.names,
    }
    by_kind = {kind: role for role, kinds in fixed.items() for kind in kinds}
    return dict.fromkeys(read_query(grammar.name, *grammar.queries).kinds) | by_kind


@cache
def _kinds_with(grammar: Grammar, roles: tuple[str, ...]) -> set[str]:
    """The kinds of node that may have one of these roles."""
    query = read_query(grammar.name, *grammar.queries)
    fixed = {kind for kind, role in _role_of_kind(grammar).items() if role in roles}
    return fixed.union(*(query.kinds_captured_as(f"is.{role}") for role in roles))


@cache
def _writes(grammar: Grammar) -> Query:
    return Query(grammar.name, grammar.writes)


class Code:
    """One node. There is one such object for it, so `is` compares places."""

    __slots__ = (
        "__weakref__",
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
        self._parts: Mapping[str, list[Node]] = _NO_PARTS
        if self.depth > MAX_DEPTH:
            raise too_deep()

    @property
    def role(self) -> str:
        if self._role is None:
            self._role = self._role_by_query()
        return self._role

    def has_role(self, *roles: str) -> bool:
        """Cheaper than `role`, since it runs no query on a node that cannot have one of them."""
        return self.kind in _kinds_with(self.tree.grammar, roles) and self.role in roles

    def _role_by_query(self) -> str:
        role, parts = "", dict[str, list[Node]]()
        for match in self.tree.roles.matches(self.node):
            own = next(name for name, _ in match if name.startswith("is."))
            role = role or own
            for name, node in match if own == role else ():
                if name != own:
                    parts.setdefault(name, []).append(node)
        self._parts = parts or _NO_PARTS
        return role.removeprefix("is.")

    def parts(self, name: str) -> list["Code"]:
        nodes = self._parts.get(name, ()) if self.role else ()
        comments = self.tree.grammar.comments
        return [self.find(node) for node in nodes if node.type not in comments]

    def part(self, name: str) -> "Code | None":
        return next(iter(self.parts(name)), None)

    def has_part(self, name: str, code: "Code") -> bool:
        return bool(self.role) and code.node in self._parts.get(name, ())

    @property
    def children(self) -> list["Code"]:
        comments = self.tree.grammar.comments
        return [self.child(node) for node in self.node.named_children if node.type not in comments]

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
        kinds = _kinds_with(self.tree.grammar, roles)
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


class CodeTree:
    def __init__(self, parsed: Parse, grammar: Grammar) -> None:
        self.parsed, self.text, self.grammar = parsed, parsed.text, grammar
        self.roles = read_query(grammar.name, *grammar.queries)
        self.role_of_kind = _role_of_kind(grammar)
        self.root = Code(parsed.tree.root_node, None, self)
        # In a large file, a node is kept only while it is recent or something refers to it.
        is_large = len(self.text) > _LARGE_FILE
        self.known: MutableMapping[int, Code] = WeakValueDictionary() if is_large else {}
        self.known[self.root.node.id] = self.root
        self.recent: deque[Code] = deque(maxlen=_RECENT_NODES)
        self._steps_left = _FREE_STEPS + STEPS_PER_BYTE * len(self.text)
        self._offsets: dict[str, list[int]] = {}
        self._phrases: dict[bytes, list[int]] = {}

    def count_step(self) -> None:
        """Bounds the time by the work done, which is the same on every machine."""
        self._steps_left -= 1
        if self._steps_left < 0:
            raise Unreadable(f"comparing it takes more than {STEPS_PER_BYTE} steps for each byte")

    @cached_property
    def words(self) -> set[str]:
        return words_in(self.text)

    @cached_property
    def directives(self) -> list[bytes]:
        return [
            found for each in self.grammar.file_directives for found in re.findall(each, self.text)
        ]

    def offsets(self, word: str) -> list[int]:
        """Where a word is spelt. Searching the bytes is far cheaper than walking the tree."""
        if word and not _WORD_BYTES.issuperset(spelt := word.encode(errors="replace")):
            return self._offsets_of_phrase(spelt)
        if len(self._offsets) >= _MANY_WORDS:
            return self._every_word.get(word, [])
        if word not in self._offsets:
            found = self._offsets[word] = list(self._odd_spellings.get(word, ()))
            sought, spaced = word.encode(), self._spaced
            at = spaced.find(sought) if sought else -1
            while at >= 0:
                end = at + len(sought)
                if spaced[at - 1] == spaced[end] == _SPACE:
                    found.append(at - 1)
                at = spaced.find(sought, end)
            found.sort()
        return self._offsets[word]

    @cached_property
    def _every_word(self) -> dict[str, list[int]]:
        """One pass for all words, where a search for each would take quadratic time."""
        index = {word: list(found) for word, found in self._odd_spellings.items()}
        for word in re.finditer(rb"[^ ]+", self._spaced):
            index.setdefault(word[0].decode(errors="replace"), []).append(word.start() - 1)
        return {word: sorted(found) for word, found in index.items()}

    def _offsets_of_phrase(self, phrase: bytes) -> list[int]:
        """For a name that is more than a word, such as `$a`, `valid?` or `my-helper`."""
        if phrase not in self._phrases:
            found = (
                each.start() for each in re.finditer(re.escape(phrase) + rb"(?!\w)", self.text)
            )
            joins = phrase[0] in _WORD_BYTES
            self._phrases[phrase] = [at for at in found if not joins or self._spaced[at] == _SPACE]
        return self._phrases[phrase]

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

    @cached_property
    def _spaced(self) -> bytes:
        return b" " + self.text.translate(_SPACE_OUT)

    @cached_property
    def _odd_spellings(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        if self.grammar.normal_names and not self.text.isascii():
            for rest in re.finditer(rb"[\x80-\xff][^ ]*", self._spaced):
                start = self._spaced.rindex(_SPACE, 0, rest.start())
                spelt = self._spaced[start + 1 : rest.end()].decode(errors="replace")
                if (normal := unicodedata.normalize("NFKC", spelt)) != spelt:
                    found.setdefault(normal, []).append(start)
        return found
