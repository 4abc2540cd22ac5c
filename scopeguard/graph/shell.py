"""The simple commands of a shell script, with what can be known of their words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from scopeguard.errors import Unreadable
from scopeguard.formats.syntax import parse
from scopeguard.formats.text import parsing
from scopeguard.graph.model import UNKNOWN

MAX_BYTES = 2**20
MAX_VALUE = 100_000
_SEPARATOR = "\0"  # between the words of an unquoted value
_OWN_SCOPE = ("subshell", "command_substitution", "process_substitution", "function_definition")
# Variables that act as the words after these.
_LAUNCH_OPTIONS = {
    "PYTEST_ADDOPTS": "pytest",
    "PYTEST_PLUGINS": "pytest -p",
    "COVERAGE_RCFILE": "coverage --rcfile",
    "NODE_OPTIONS": "node",
    "BASH_ENV": "source",
}


class Command(NamedTuple):
    words: tuple[str, ...]
    moves: tuple[str, ...]  # the `cd`s that lead to where it runs
    stdin: str = ""  # a here-document


@lru_cache(maxsize=4096)
def commands(text: str, variables: tuple[tuple[str, str], ...] = ()) -> list[Command]:
    """Both branches of a condition count, and so does a function that is never called."""
    if len(text) > MAX_BYTES:
        raise Unreadable(f"A script in it is larger than the limit of {MAX_BYTES >> 20} MiB.")
    script = _Script()
    for name, value in variables:
        script.assign(name, value)
    with parsing("shell"):
        script.visit(parse("bash", text.replace("\0", " ").encode(errors="replace") + b"\n"))
    return script.commands


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


class _Script:
    def __init__(self) -> None:
        self.commands: list[Command] = []
        self.variables: dict[str, str] = {}
        self.moves: tuple[str, ...] = ()

    def visit(self, node: Node) -> None:
        moves = self.moves
        for inner in _flattened(node):
            self.visit(inner)
        if node.type == "command":
            self.command(node)
        elif node.type == "variable_assignment":
            self.assignment(node)
        elif node.type == "file_redirect" and _text(node).startswith("<"):
            self.add(["cat", *self.words(node.children_by_field_name("destination"))])
        elif node.type == "ERROR":  # the grammar lost its way, so any word may be a program
            for word in re.findall(r"[\w./-]+", _text(node)):
                self.add([word] if "/" in word or "." in word[1:] else [])
        elif node.parent and node.parent.type == "for_statement":
            self.loop_variable(node.parent)
        if node.type in _OWN_SCOPE:
            self.moves = moves

    def add(self, words: list[str], stdin: str = "") -> None:
        if words:
            self.commands.append(Command(tuple(words), self.moves, stdin))

    def command(self, node: Node) -> None:
        parts = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        words = self.words(parts)
        if words[:1] in (["cd"], ["pushd"]) and words[-1] != "-":
            self.moves += (words[-1],) if len(words) > 1 else ()
        elif words[:1] in (["cd"], ["popd"]):
            self.moves = self.moves[:-1]
        else:
            self.add(words, _here_document(node))

    def assignment(self, node: Node) -> None:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if name and value:
            before = self.variables.get(_text(name), "") if node.children[1].type == "+=" else ""
            self.assign(_text(name), f"{before} {' '.join(self.words([value]))}".strip())

    def assign(self, name: str, value: str) -> None:
        if len(value) > MAX_VALUE:
            raise Unreadable(f"A variable grows past the limit of {MAX_VALUE:,} characters.")
        self.variables[name] = value
        if name in _LAUNCH_OPTIONS:
            self.add([*_LAUNCH_OPTIONS[name].split(), *value.split()])

    def loop_variable(self, loop: Node) -> None:
        if name := loop.child_by_field_name("variable"):
            values = self.words(loop.children_by_field_name("value"))
            self.assign(_text(name), values[0] if len(values) == 1 else _either(values))

    def words(self, nodes: list[Node]) -> list[str]:
        values = (re.sub(r"\*{3,}", "*", self.value(node, quoted=False)) for node in nodes)
        return [word for value in values for word in value.split(_SEPARATOR) if word]

    def value(self, node: Node, quoted: bool) -> str:
        match node.type:
            case "word" | "number" | "string_content":
                # A backslash before a letter is kept, for `.\scripts\test.ps1`.
                return re.sub(r"\\([^\w.])", r"\1", _text(node))
            case "raw_string" | "ansi_c_string":
                return _text(node).removeprefix("$")[1:-1]
            case "string":
                return "".join(self.value(part, True) for part in node.named_children)
            case "concatenation" | "command_name":
                return "".join(self.value(part, quoted) for part in node.named_children)
            case "array":
                return _SEPARATOR.join(self.words(node.named_children))
            case "simple_expansion" | "expansion":
                value = self.expansion(node)
                return (
                    value if quoted and "[@]" not in _text(node) else _SEPARATOR.join(value.split())
                )
            case "command_substitution":
                # `$(cd "$(dirname "$0")/.." && pwd)` ends one level above somewhere.
                return UNKNOWN + "".join(re.findall(r"/\.\.(?![\w.])", _text(node)))
        return UNKNOWN

    def expansion(self, node: Node) -> str:
        found = re.fullmatch(r"(?s)\$\{?(\w+)(?:\[[@*]\])?(?::?[-=](.*?))?\}?", _text(node).strip())
        if not found:
            return UNKNOWN
        default = found[2].strip("\"'") if found[2] and "$" not in found[2] else UNKNOWN
        return self.variables.get(found[1], default)


def _either(values: list[str]) -> str:
    """Several values in one word, which `alternatives` takes apart again."""
    return "{" + ",".join(values) + "}" if values else UNKNOWN


def alternatives(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """The command once for each value of its first `{a,b}`. Any later one stays unknown."""
    found = next(filter(None, (re.search(r"\{([^{}\s]*,[^{}\s]*)\}", w) for w in words)), None)
    for value in found[1].split(",") if found else [""]:
        yield tuple(word.replace(found[0], value) for word in words) if found else words


def _flattened(node: Node) -> list[Node]:
    """The children, with `a && b && c` as one list: the grammar nests it a level a command."""
    later: list[Node] = []
    children = node.named_children
    while node.type == "list" and children and children[0].type == "list":
        later += reversed(children[1:])
        children = children[0].named_children
    return children + later[::-1]


def _here_document(command: Node) -> str:
    redirects = command.parent.children_by_field_name("redirect") if command.parent else []
    bodies = (part for each in redirects for part in each.children if part.type == "heredoc_body")
    return "".join(map(_text, bodies))
