"""Which declaration each name in a file refers to."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from scopeguard.suites.language import Language, matches
from scopeguard.suites.tree import Node, dotted, origin, spine

MAX_ALIASES = 8
MAX_REPEATS = 100
DEFAULTS = ("default_parameter", "typed_default_parameter")
SIDES = ("expression_list", "tuple")
DECLARING = ("declaration", "statement", "parameters", "clause", "block")
HOISTED = ("variable_declaration", "function_declaration", "generator_function_declaration")


class Meaning(NamedTuple):
    path: str  # with imports and aliases spelled out; `?` stands for a value that is not known
    bindings: list[Node]  # where its root is declared; empty for a global or a builtin


class Names:
    def __init__(self, root: Node, language: Language, added: set[Node]) -> None:
        self.language = language
        self.added = added
        self._occurrences: defaultdict[str, list[Node]] = defaultdict(list)
        self._bindings: defaultdict[tuple[Node, str], list[Node]] = defaultdict(list)
        self._reached: dict[str, set[Node]] = {}
        self._uses: dict[str, defaultdict[Node, list[Node]]] = {}
        self._outer: set[tuple[Node, str]] = set()
        self._unread: dict[Node | None, Node] = {}  # bodies yet to be indexed, by their function
        self._complete: set[str] = set()
        self._index(root)

    def _index(self, top: Node) -> None:
        for node in top.walk(lambda node: node is top or not node.unread):
            if node.role == "name":
                self._occurrences[node.text].append(node)
            elif node.role == "binding":
                self._occurrences[node.text].append(node)
                if (key := (self.home(node), node.text)) not in self._outer:
                    self._bindings[key].append(node)
            elif node.kind in ("global_statement", "nonlocal_statement"):
                self._outer.update((self.home(name), name.text) for name in node.children)
            elif node.unread and node is not top:
                self._unread[node.parent] = node

    def occurrences(self, name: str) -> list[Node]:
        """Every mention of a name, in the order of its lines."""
        if name not in self._complete:
            self._complete.add(name)
            # Past some number of names, reading every body is quicker than searching again.
            few = len(self._complete) < MAX_REPEATS
            spelt = name.encode(errors="surrogateescape") if few else b""
            while found := [
                f for f, b in self._unread.items() if not b.unread or spelt in b.unread
            ]:
                for function in found:
                    self._index(self._unread.pop(function))
            self._occurrences[name].sort(key=lambda node: node.line)
        return self._occurrences[name]

    def declared_in(self, scope: Node) -> Iterator[Node]:
        return (b for key, found in self._bindings.items() if key[0] is scope for b in found)

    def scopes(self, leaf: Node) -> Iterator[Node]:
        """The scopes in which a name is looked up, innermost first."""
        via = leaf
        for node in leaf.ancestors():
            if node.role in ("function", "class"):
                # A definition's own name, its decorators and its defaults lie outside it.
                if via.field == "body" or (leaf.role == "binding" and via.field != "name"):
                    yield node
            elif node.kind in self.language.scopes or node.parent is None:
                yield node
            via = node

    def home(self, binding: Node) -> Node:
        """The scope that a binding belongs to."""
        around = (n for n in binding.ancestors() if n.kind.endswith(DECLARING))
        holder = next(around, binding)
        hoisted = self.language.hoists and (holder.kind in HOISTED or ":var " in holder.text)
        return next(
            scope
            for scope in self.scopes(binding)
            if not hoisted or scope.role == "function" or scope.parent is None
        )

    def declared(self, scope: Node, name: str) -> list[Node]:
        return self._bindings.get((scope, name), [])

    def lookup(self, leaf: Node) -> list[Node]:
        if self._unread:
            for function in reversed(list(leaf.ancestors())):
                if function in self._unread:
                    self._index(self._unread.pop(function))
        for depth, scope in enumerate(self.scopes(leaf)):
            if depth and self.language.hoists and scope.role == "class":
                continue  # a method does not see the names of its class
            bindings = self.declared(scope, leaf.text)
            if bindings and not self._starts_later(scope, bindings[0], leaf):
                return bindings
        return []

    def _starts_later(self, scope: Node, binding: Node, leaf: Node) -> bool:
        local = not self.language.hoists and scope.kind in self.language.scopes
        return local and binding.line > leaf.line

    def uses(self, binding: Node) -> list[Node]:
        """The other places where old code mentions the variable."""
        if binding.text not in self._uses:
            by_variable = self._uses[binding.text] = defaultdict[Node, list[Node]](list)
            for leaf in self.occurrences(binding.text):
                if leaf not in self.added:
                    by_variable[(self.lookup(leaf) or [binding])[0]].append(leaf)
        return [
            leaf
            for leaf in self._uses[binding.text][self.lookup(binding)[0]]
            if leaf is not binding
        ]

    def reached_by_old_code(self, name: str) -> set[Node]:
        """The scopes in which a new binding of `name` would change what old code means."""
        if name not in self._reached:
            reached = self._reached[name] = set[Node]()
            for leaf in self.occurrences(name):
                if leaf not in self.added:
                    reached.update(self._searched(leaf))
        return self._reached[name]

    def _searched(self, leaf: Node) -> Iterator[Node]:
        for scope in self.scopes(leaf):
            yield scope
            bindings = self.declared(scope, leaf.text)
            hides = self.language.hoists and (scope.role != "class" or leaf.role == "binding")
            if hides and bindings and bindings[0] not in self.added:
                return

    def resolve(self, node: Node, hops: int = MAX_ALIASES) -> Meaning:
        """What an expression stands for: `osp.join` is `os.path.join` after its import."""
        root, path = spine(node)[0], dotted(node)
        bindings = self.lookup(root) if root.role in ("name", "binding") else []
        if not bindings:
            return Meaning(path, [])
        rest, last = path[len(root.text) :], bindings[-1]
        if last.parent and last.is_in("import") and _same_import(bindings):
            return Meaning(origin(last.parent) + rest, bindings)
        value = value_of(last) if len(bindings) == 1 and hops else None
        if last.kind == "shorthand_property_identifier_pattern" and last.parent and hops:
            value, rest = value_of(last.parent), f".{last.text}{rest}"  # const {exit} = process
        if value and _is_alias(value, root.text):
            source = self.resolve(value, hops - 1)
            fresh = "()" in source.path and not matches(self.language.lookups, source.path)
            return Meaning(source.path + rest, bindings if fresh else source.bindings)
        known = last not in self.added or self._is_from_runner(last)
        return Meaning(path if known else "?" + rest, bindings)

    def _is_from_runner(self, binding: Node) -> bool:
        if not matches(self.language.runner_objects, binding.text):
            return False
        function = binding.enclosing("function")
        is_parameter = any(node.field == "parameters" for node in binding.ancestors())
        return is_parameter and function is not None and not function.enclosing("function")

    def applied(self, decorator: Node) -> str:
        return self.resolve(decorator.children[0]).path.removesuffix("()")


def _is_alias(value: Node, name: str) -> bool:
    root = spine(value)[0]
    copies = value.role == "index" and value.children[-1].kind == "slice"
    return (root.role == "name" or root.kind == "import") and root.text != name and not copies


def _same_import(bindings: list[Node]) -> bool:
    first = origin(bindings[0].parent or bindings[0])
    return len(bindings) < MAX_REPEATS and all(
        binding.parent and origin(binding.parent) == first for binding in bindings
    )


def value_of(target: Node) -> Node | None:
    """The expression assigned in `target = expression`, or in `target, b = expression, c`."""
    holder = target.parent
    if holder and holder.kind in SIDES and holder.field == "left" and holder.parent:
        values = holder.parent.under("right")
        paired = holder.parent.role != "loop" and len(values) == len(holder.children) < MAX_REPEATS
        sides = paired and holder.parent.children[-1].kind in SIDES
        return values[holder.children.index(target)] if sides else None
    if holder is None or not (holder.role in ("assign", "variable") or holder.kind in DEFAULTS):
        return None
    value = holder.child("right") or holder.child("value")
    if value and value.kind == "expression_list":
        return value.children[0] if len(value.children) == 1 else None
    return value
