"""A Gemfile or a gemspec, which are Ruby programs."""

import re
from collections import defaultdict

from tree_sitter import Node

from scopeguard.dependencies.model import Role, Statement, VersionLiteral
from scopeguard.dependencies.project import ProjectSides
from scopeguard.dependencies.versions import span
from scopeguard.errors import Unreadable
from scopeguard.formats import syntax
from scopeguard.formats.text import decode
from scopeguard.model import Lines

MAX_BYTES = 2**20
DECLARES = rb"gem|add_(?:runtime_|development_)?dependency"
NAME = rb"""(["'])([\w.-]+)\1|%q<([\w.-]+)>"""
CONSTRAINT = r"""(["'])\s*+(?:[<>=!~]{1,2}\s*+)?\d[\w.]*+\s*+\1(?:\.freeze)?"""
# Ruby acts on these comments, or stops reading at them.
LIVE_COMMENT = rb"(?i)^(?!#)|coding[:=]|frozen.string|[\0\x04\x1a\r]"


def script(path: str, data: bytes, project: ProjectSides) -> list[Statement]:
    """Each line is a statement, once comments and version literals are blanked out."""
    source = decode(data, MAX_BYTES).encode()
    root = syntax.parse("ruby", source)
    if root.has_error:
        raise Unreadable("It cannot be parsed as Ruby.")
    blanks: list[tuple[int, int]] = []
    literals: dict[int, list[VersionLiteral]] = defaultdict(list)
    pending = [root]
    while pending:
        node = pending.pop()
        pending += reversed(node.children)
        if node.type == "comment" and not re.search(LIVE_COMMENT, node.text or b""):
            blanks.append((node.start_byte, node.end_byte))
        elif found := _gem(node) or _own_version(node):
            literal, start, end = found
            literals[node.start_point[0]].append(literal)
            blanks.append((start, end))
    kept, done = [], 0
    for start, end in sorted(blanks):
        if start >= done:
            kept += [source[done:start], b"\n" * source.count(b"\n", start, end)]
            done = end
    lines = b"".join([*kept, source[done:]]).decode().split("\n")
    return [
        Statement(
            line.strip(" \t"), Lines(row + 1, row + 1), _subject(literals[row]), literals[row]
        )
        for row, line in enumerate(lines)
        if line.strip(" \t") or lines[row - 1].endswith("\\")
    ]


def _gem(node: Node) -> tuple[VersionLiteral, int, int] | None:
    """For `gem "a", "~> 1.2", ">= 1.2.3"`: the constraints, and the bytes that they take up."""
    method, arguments = (node.child_by_field_name(name) for name in ("method", "arguments"))
    if not (method and arguments and re.fullmatch(DECLARES, method.text or b"")):
        return None
    given = arguments.named_children
    named = given and re.fullmatch(rb"(?:%b)(?:\.freeze)?" % NAME, given[0].text or b"")
    if not named:
        return None
    constraints, end = [], given[0].end_byte
    for argument in given[1:]:
        texts = list(
            map(_text, argument.named_children if argument.type == "array" else [argument])
        )
        if not all(re.fullmatch(CONSTRAINT, text) for text in texts):
            break
        constraints += [text.removesuffix(".freeze").strip("\"' ") for text in texts]
        end = argument.end_byte
    version = ", ".join(constraints)
    name = (named[2] or named[3]).decode()
    return VersionLiteral(name, version, span(version)), given[0].end_byte, end


def _own_version(node: Node) -> tuple[VersionLiteral, int, int] | None:
    """`spec.version = "1.2"`, unless the script reads it back."""
    left, right = (node.child_by_field_name(name) for name in ("left", "right"))
    if not (node.type == "assignment" and left and right):
        return None
    if not (re.fullmatch(r"\w+\.version", _text(left)) and re.fullmatch(CONSTRAINT, _text(right))):
        return None

    def role() -> Role:
        scope = _text(node.parent) if node.parent else ""
        readers = [line for line in scope.split("\n") if _text(left) in line]
        return "own" if sum("http" not in line for line in readers) == 1 else "other"

    literal = VersionLiteral("version", _text(right).strip("\"'"), role=role, is_package=False)
    return literal, right.start_byte, right.end_byte


def _subject(literals: list[VersionLiteral]) -> str:
    return literals[0].name if literals else ""


def _text(node: Node) -> str:
    return (node.text or b"").decode()
