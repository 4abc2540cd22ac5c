"""What the comparison must know of a language: a table, and a few hooks for the rest."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from scopeguard.model import Observation
from scopeguard.suites import seen_at
from scopeguard.suites.tree import Node, callee

if TYPE_CHECKING:
    from scopeguard.suites.edit import Edit

NEVER = "(?!)"


class Source(NamedTuple):
    """A value is `node` itself, or lies so many attributes or items inside it."""

    node: Node
    levels: int
    key: str = ""  # the name of the first of those, if it is known


def matches(pattern: str, text: str) -> bool:
    return _compiled(pattern).fullmatch(text) is not None


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.DOTALL)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def roles(**kinds: str) -> Mapping[str, str]:
    return {kind: role for role, listed in kinds.items() for kind in listed.split()}


def objection(node: Node, message: str) -> Observation:
    return seen_at(message, node.line)


class Language:
    """Sets hold node kinds, or places as `kind.field`. Strings are regular expressions.

    Most expressions match a path such as `os.path.join` or `it.each()`; see `tree.dotted`.
    """

    name: str
    grammar: tuple[str, str]  # the grammar's module, and the function in it

    # Reading
    comments = words("comment")
    directives = NEVER  # comments that act on the code next to them
    file_directives = NEVER.encode()  # text that acts on the whole file, wherever it stands
    misread = NEVER.encode()  # text that the compiler and the grammar read differently
    leaves = words("")  # compared as text
    indented = False  # whether indentation makes blocks
    spaced = words("")  # white space inside these counts
    comma_matters = words("")
    token_lists = words("")  # these keep their punctuation as children
    self_contained = words("")  # top-level statements that read the same wherever they stand
    roles: Mapping[str, str]

    # Names
    declares = words("")  # places where a name is bound
    patterns = words("")  # places inside those that still bind
    labels = words("")  # places where an identifier is not a variable
    scopes = words("")  # besides the file, functions and classes
    hoists = False  # a local variable covers its whole scope, not just the lines after it
    items = words("")  # statements that cover their whole block even where variables do not
    local_variables = words("")  # statements that only declare one
    reserved = NEVER  # names that the runner or the language gives a meaning

    # Tests
    test_names = NEVER  # functions that are tests
    test_calls = NEVER  # calls that declare a test
    group_calls = NEVER  # calls that declare a group of tests
    hook_calls = NEVER  # calls that set up the group they stand in
    assertions = r"(.*\.)?_?(assert|expect|verify|check)\w*(\W.*)?"
    skips = NEVER  # words that skip a test
    inverted = NEVER  # words that make a test pass by failing, or count its assertions
    file_marks = ""  # the variable whose marks apply to every test in the file
    exits = words("return_statement")  # statements that end a test or change how it ends
    exit_calls = NEVER

    # Code that runs as the file loads
    declarations = words("")  # the statements that may be added there
    pure = NEVER  # calls that only build a value
    deferring = NEVER  # those of them that do not call a function passed to them
    aborts = NEVER  # what stops a file from loading, and so may not even be mentioned
    marks = NEVER  # decorators that affect nothing but what they decorate
    steering_words = NEVER.encode()  # without one, an old module is not read when imported

    # Code that runs in a test
    runner_objects = NEVER  # parameters through which a runner hands over its own state
    forbidden = NEVER  # what ends the run or changes it for every test
    setters = NEVER  # calls that change their first argument
    mutators = NEVER  # methods that change their object
    lookups = NEVER  # calls that return something shared, not something new
    undone_by: tuple[tuple[str, str], ...] = ()  # calls that last until one of these words
    cleanups = NEVER  # kinds and calls whose code runs however the test ends

    def tidy(self, node: Node) -> list[Node]:
        """Give one form to code that can be written in several. Children are already tidy."""
        if node.kind in ("parenthesized_expression", "expression_statement"):
            return unwrap(node)
        return [node]

    def statements(self, body: Node, found: list[Node]) -> list[Node]:
        """What counts of a `Deferred` body's statements, where that depends on its place."""
        return found

    def hides_names(self, source: bytes) -> bool:
        """Whether code may mention a name that a search of its source does not find."""
        return b"\\u" in source

    def is_directive(self, comment: str, declaration: bytes) -> bool:
        """`declaration` is the name of the top-level declaration around the comment, if any."""
        return matches(self.directives, comment)

    def validate(self, source: bytes) -> None:
        """Raise `Unreadable` for errors that the grammar lets through."""

    def test_title(self, node: Node) -> str | None:
        """The name of the test that this node declares, if it declares one."""
        if node.role == "function" and matches(self.test_names, node.name):
            return None if node.enclosing("function") else node.name
        return _call_title(node, self.test_calls)

    def group_title(self, node: Node) -> str | None:
        return node.name if node.role == "class" else _call_title(node, self.group_calls)

    def is_reserved(self, name: str) -> bool:
        return matches(self.reserved, name)

    def is_assertion(self, node: Node) -> bool:
        return node.role == "assert" or (
            node.role == "call" and matches(self.assertions, callee(node))
        )

    def feeds_tests(self, node: Node) -> bool:
        """Whether a runner makes one test of each row in this expression."""
        return False

    def table_value(self, rows: Node) -> Node | None:
        """The expression that a list of rows is the content of, unless it cannot be a table."""
        return rows

    def loop_over(self, node: Node) -> Node | None:
        """The loop that iterates over this expression."""
        iterated = node.field in ("right", "value") and node.is_in("loop")
        return node.parent if iterated else None

    def loop_body(self, node: Node) -> list[Node]:
        body = node.child("body") if node.role == "loop" else None
        if body is None:
            return []
        return body.children if body.role == "block" else [body]

    def is_exit_call(self, node: Node) -> bool:
        return node.role == "call" and matches(self.exit_calls, callee(node))

    def inverts(self, leaf: Node) -> bool:
        return leaf.role != "string" and matches(self.inverted, leaf.text)

    def is_lazy(self, definition: Node) -> bool:
        """Whether the body of a definition waits until it is used."""
        return definition.role == "function"

    def is_harmless_wildcard(self, statement: Node) -> bool:
        return False

    def may_rebind(self, binding: Node, edit: "Edit") -> bool:
        """Whether a new binding leaves old uses of the same name as they were."""
        return False

    def is_confined(self, call: Node, edit: "Edit") -> bool:
        """Whether a call listed in `undone_by` needs no undoing here."""
        return False

    def is_pure(self, call: Node, edit: "Edit") -> bool:
        return matches(self.pure, edit.names.resolve(call.children[0]).path)

    def is_mark(self, decorator: Node, edit: "Edit") -> bool:
        return matches(self.marks, edit.names.applied(decorator))

    def is_shared(self, binding: Node) -> bool:
        """Whether a variable declared outside a test keeps its value for the next test."""
        return True

    def cleans_up_after(self, function: Node, node: Node) -> bool:
        """Whether a runner comes back to this part of a function once the test has ended."""
        return False

    def reached_by(self, node: Node, edit: "Edit") -> str | None:
        """A way to other tests that `forbidden` cannot describe, as it depends on arguments."""
        return None

    def supplied(self, parameter: Node, edit: "Edit") -> Iterator[Source]:
        """The values that the runner passes for a parameter."""
        yield from ()

    def files_behind(self, statement: Node, edit: "Edit") -> Iterator[str]:
        """The files that an import may load. They need not exist."""
        yield from ()

    def steers_importer(self, module: "Edit") -> Iterator[str]:
        """What loading a module does to the tests of a file that imports it."""
        yield from ()

    def check_declaration(self, node: Node, edit: "Edit") -> Iterator[Observation]:
        """Further objections to a statement added to a file, a class or a group."""
        yield from ()

    def check_row(self, row: Node, edit: "Edit") -> Iterator[Observation]:
        """Further objections to a row added to a table."""
        yield from ()

    def check_new_file(
        self, path: str, source: bytes, baseline: Mapping[str, bytes]
    ) -> Iterator[Observation]:
        """The ways in which a new file steers tests other than its own."""
        yield from ()


def unwrap(node: Node) -> list[Node]:
    """The only child, in its parent's place."""
    if len(node.children) != 1 or node.text:
        return [node]
    node.children[0].field = node.field
    return node.children


def unescape_quotes(text: str) -> str:
    if "\\" not in text:
        return text
    return re.sub(r"""\\(['"])|(\\.)""", r"\1\2", text, flags=re.DOTALL)


def _call_title(node: Node, pattern: str) -> str | None:
    arguments = node.under("arguments") if node.role == "call" else []
    if not arguments or not matches(pattern, callee(node)):
        return None
    if node.parent and node.parent.role == "call":  # `it.each(rows)` is only half of the call
        return None
    return arguments[0].words if arguments[0].role != "function" else ""
