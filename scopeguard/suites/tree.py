"""The syntax tree that every language is reduced to: no comments, no layout, common roles."""

from collections.abc import Callable, Iterator


class Node:
    """`kind` is the grammar's name for a node; `role` is its name in every language, if any.

    A leaf's `text` is its source. An inner node's `text` holds its keywords and operators.
    Two nodes have the same `digest` only if they are the same code.
    """

    __slots__ = ("children", "digest", "field", "kind", "line", "parent", "role", "text")

    unread = b""  # see `Deferred`

    def __init__(
        self, kind: str, text: str, children: list["Node"], line: int, field: str = ""
    ) -> None:
        self.kind = kind
        self.text = text
        self.children = children
        self.line = line
        self.field = field
        self.role = ""
        self.digest = b""
        self.parent: Node | None = None

    def child(self, field: str) -> "Node | None":
        return next((child for child in self.children if child.field == field), None)

    def under(self, field: str) -> list["Node"]:
        """The children of the child in `field`: a call's arguments, a body's statements."""
        child = self.child(field)
        return child.children if child else []

    def walk(self, enter: Callable[["Node"], bool] | None = None) -> Iterator["Node"]:
        """This node and all below it, in source order, but not below those `enter` refuses."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            if (node.unread or node.children) and (enter is None or enter(node)):
                stack.extend(reversed(node.children))

    def walk_outside_functions(self) -> Iterator["Node"]:
        return self.walk(lambda node: node.role != "function")

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def enclosing(self, *roles: str) -> "Node | None":
        return next((node for node in self.ancestors() if node.role in roles), None)

    def is_in(self, role: str) -> bool:
        return self.parent is not None and self.parent.role == role

    @property
    def name(self) -> str:
        """What a function, class or keyword argument is called."""
        child = self.child("name")
        return child.text if child else ""

    @property
    def words(self) -> str:
        """The text of the leaves, for messages and for patterns."""
        return " ".join(node.text for node in self.walk() if not node.children)


class Deferred(Node):
    """A function's body that both versions hold byte for byte. Most are never looked into.

    `unread` is its source, until something asks for its children and `read` builds them.
    """

    __slots__ = ("read", "unread")

    def __init__(
        self, kind: str, source: bytes, line: int, read: Callable[["Deferred"], None]
    ) -> None:
        super().__init__(kind, "", [], line, "body")
        del self.children
        self.unread = source
        self.read = read

    def __getattr__(self, name: str) -> list[Node]:
        if name != "children":
            raise AttributeError(name)
        self.read(self)
        self.unread = b""
        return self.children


def spine(node: Node) -> list[Node]:
    """The steps of `a.b[0].c()` from the root `a` outwards."""
    steps = [node]
    while node.role in ("member", "index", "call", "wrapper") and node.children:
        node = node.children[0]
        steps.append(node)
    return steps[::-1]


def dotted(node: Node) -> str:
    """An expression as a path such as `a.b[].c()`. A root that is not a name reads `?`."""
    root, *steps = spine(node)
    path = root.text if root.role in ("name", "binding", "keyword") else "?"
    for step in steps:
        if step.role == "member":
            path += "." + step.children[-1].text
        else:
            path += {"index": "[]", "call": "()", "wrapper": ""}[step.role]
    return path


def callee(node: Node) -> str:
    """The path of what a call calls; empty for any other node."""
    return dotted(node.children[0]) if node.role == "call" else ""


def call_taking(argument: Node) -> Node | None:
    """The call to which this node is passed, by position or by keyword."""
    holder = argument.parent
    if holder and holder.kind == "keyword_argument":
        holder = holder.parent
    return holder.parent if holder and holder.field == "arguments" else None


def decorators(node: Node) -> list[Node]:
    """What is applied to a definition: decorators, annotations or attributes."""
    return [child for child in node.under("decorators") if child.role == "decorator"]


def decorator_name(decorator: Node) -> str:
    return dotted(decorator.children[0]).removesuffix("()")


def imported(name: str, path: str, line: int, detail: str = "") -> Node:
    """One name that an import binds, the path it stands for, and what else tells it apart.

    Without a name it is a wildcard, or an import for its effects.
    """
    binding = [Node("binding", name, [], line, "name")] if name else []
    return Node("imported_name", f"{path}\0{detail}", binding, line)


def origin(statement: Node) -> str:
    return statement.text.partition("\0")[0]
