"""The strings of a program, each with where it stands, and the modules that Python imports."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from scopeguard.errors import Unreadable
from scopeguard.formats.syntax import parse
from scopeguard.formats.text import MAX_BYTES
from scopeguard.graph.files import as_text
from scopeguard.graph.model import UNKNOWN

# The kinds of node, in all the grammars together.
_STRINGS = {
    *("string", "template_string", "interpreted_string_literal", "raw_string_literal"),
    *("string_literal", "encapsed_string", "subshell", "regex", "bare_string"),
}
_HOLES = {"interpolation", "template_substitution", "variable_name"}
_LISTS = {"list", "tuple", "array", "string_array", "argument_list", "arguments", "argument"}
_CHAINS = {"binary_operator", "binary_expression", "binary", "parenthesized_expression"}
_CALLS = {"call", "call_expression", "new_expression", "function_call_expression"}
_IMPORTS = {"import_statement", "export_statement", "import_spec"}
_IMPORTS |= {
    f"{word}{once}_expression" for word in ("require", "include") for once in ("", "_once")
}
_NAMED = {"pair": "key", "assignment": "left", "variable_declarator": "name"}
_NAMED |= {"keyword_argument": "name", "augmented_assignment": "left"}
# What every string or import holds. Ruby and PHP have strings with no quotes.
_SIGNS = {"python": rb"[\"']|import", "go": rb'["`]', "rust": rb'"'}
_SIGNS |= dict.fromkeys(("javascript", "typescript", "tsx"), rb"[\"'`/]")


class StringRun(NamedTuple):
    """Strings that stand side by side: a call's arguments, a list, or the parts of a path."""

    words: tuple[str, ...]  # UNKNOWN for each part that is no string
    keys: tuple[str, ...]  # the names that they are assigned to, from the outside in
    callee: str  # the function that gets them; "import" for an import, "/" for a path's parts


def literals(data: bytes, language: str) -> list[StringRun]:
    if len(data) > MAX_BYTES:
        raise Unreadable(f"It is larger than the size limit of {MAX_BYTES >> 20} MiB.")
    found: list[StringRun] = []
    source = as_text(data).encode()
    pending: list[tuple[Node, tuple[str, ...], str]] = [(parse(language, source), (), "")]
    # Passing over code that has no string in it saves half of the time.
    next_sign = re.compile(_SIGNS.get(language, b".")).search
    while pending:
        node, keys, callee = pending.pop()
        if not next_sign(source, node.start_byte, node.end_byte):
            continue
        kind, rest = node.type, node.named_children
        if language == "python" and kind in ("import_statement", "import_from_statement"):
            found += (StringRun((name,), (), "import") for name in _python_imports(node))
            continue
        if kind in _STRINGS or kind in _LISTS or kind in _CHAINS:
            parts = list(_parts(node))
            rest = [part for part in parts if part.type not in _STRINGS]
            if len(rest) < len(parts):
                words = tuple(_value(p) if p.type in _STRINGS else UNKNOWN for p in parts)
                found.append(StringRun(words, keys, _receiver(node, callee)))
        elif kind in _CALLS:
            function = node.child_by_field_name("method") or (rest[0] if rest else node)
            callee = _text(function)[-60:].rpartition(".")[2]
        elif kind in _NAMED and (name := node.child_by_field_name(_NAMED[kind])):
            keys = (*keys[-8:], _text(name).strip("\"':")[:100])
            rest, callee = [part for part in rest if part != name], ""
        elif kind in _IMPORTS and (
            kind != "export_statement" or node.child_by_field_name("source")
        ):
            callee = "import"
        else:
            callee = ""
        pending += ((part, keys, callee) for part in reversed(rest))
    return found


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _receiver(node: Node, callee: str) -> str:
    if node.type == "subshell":
        return "system"
    return "/" if node.type in _CHAINS and callee != "import" else callee


def _parts(node: Node) -> Iterator[Node]:
    """`["a", ["b", x]]` and `x / "a" / "b"` as flat rows."""
    pending, joined = [node], _CHAINS if node.type in _CHAINS else _LISTS
    while pending:
        part = pending.pop()
        if part.type in joined:
            pending += reversed(part.named_children)
        elif part.type != "comment":
            yield part


def _value(string: Node) -> str:
    parts = [part for part in string.named_children if not part.type.endswith(("_start", "_end"))]
    text = "".join(UNKNOWN if part.type in _HOLES else _text(part) for part in parts)
    return text.replace("\\\\", "\\")


def _python_imports(statement: Node) -> Iterator[str]:
    """`from a import b` may load `a` and `a.b`."""
    named = statement.children_by_field_name("name")
    names = [_text(each.child_by_field_name("name") or each) for each in named]
    if module := statement.child_by_field_name("module_name"):
        start = _text(module)
        names = [start, *(f"{start}{'' if start.endswith('.') else '.'}{name}" for name in names)]
    for name in names:
        yield name
        while "." in name.lstrip("."):  # each package on the way runs too
            yield (name := name.rpartition(".")[0])
