"""Tests that stand in source files or in prose. This puts one version's under another's code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from scopeguard.doctests.python import doctests_of_module
from scopeguard.formats.syntax import parse
from scopeguard.verify.names import SCRIPT

_TEST = re.compile(rb"#\[(\w+::)*(rs)?test(_case)?[](]")
_TEST_ONLY = re.compile(rb"#\[cfg\((all\((([^()]|\([^()]*\))*,)?)?test[,)]")


class _Module(NamedTuple):
    name: bytes  # empty for the file itself
    tests: list[slice]
    end: int


def with_tests_of(path: str, code: bytes, tests: bytes) -> bytes:
    """`code` itself if the two hold the same tests. Raises Unreadable."""
    if path.endswith(".py"):
        return _with_docstrings_of(code, tests)
    if not path.endswith(".rs") and not SCRIPT.search(path):
        return code if _from_first_example(code) == _from_first_example(tests) else tests
    wanted = {each.name: [tests[at] for at in each.tests] for each in _modules(path, tests)}
    edits: list[tuple[slice, bytes]] = []
    for name, own, end in _modules(path, code):
        if [code[at] for at in own] != (items := wanted.get(name, [])):
            edits += [(at, b"") for at in own]
            edits.append((slice(end, end), b"\n".join([b"", *items, b""])))
    edited = bytearray(code)
    for at, text in sorted(edits, key=lambda edit: edit[0].start, reverse=True):
        edited[at] = text
    return bytes(edited)


def _from_first_example(page: bytes) -> bytes:
    return page.partition(b">>>")[2]


def _with_docstrings_of(code: bytes, tests: bytes) -> bytes:
    wanted = {doctest.name: doctest for doctest in doctests_of_module(tests)}
    lines, other_lines = code.split(b"\n"), tests.split(b"\n")
    for own in sorted(doctests_of_module(code), key=lambda each: each.lines, reverse=True):
        at, other = slice(own.lines.first - 1, own.lines.last), wanted.get(own.name)
        if other is None:
            lines[at] = [line.replace(b">>>", b">> ") for line in lines[at]]
        elif other.content != own.content:
            first, *rest = other_lines[other.lines.first - 1 : other.lines.last]
            indent = lines[at.start].removesuffix(lines[at.start].lstrip())
            lines[at] = [indent + first.lstrip(), *rest]
    return b"\n".join(lines)


def _modules(path: str, source: bytes) -> Iterator[_Module]:
    if path.endswith(".rs"):
        return _rust_modules(parse("rust", source), b"", len(source), b"not(test)" in source)
    root = parse("typescript" if path.endswith("ts") else "tsx", source)
    blocks = [
        slice(*node.byte_range)
        for node in root.named_children
        if node.type == "if_statement" and b"import.meta.vitest" in _field(node, "condition")
    ]
    return iter([_Module(b"", blocks, len(source))])


def _rust_modules(body: Node, name: bytes, end: int, has_twins: bool) -> Iterator[_Module]:
    """Each with the items that only a test build has, and their attributes.

    An item with a twin for other builds belongs to the code, which cannot do without it.
    """
    tests: list[slice] = []
    leading: list[Node] = []
    for node in body.named_children:
        if node.type == "attribute_item" or node.child_by_field_name("outer"):  # or a doc comment
            leading.append(node)
        elif not node.type.endswith("comment"):
            marks = [b"".join((each.text or b"").split()) for each in leading]
            is_module, is_test = node.type == "mod_item", any(map(_TEST.match, marks))
            if is_test or (any(map(_TEST_ONLY.match, marks)) and (is_module or not has_twins)):
                tests.append(slice(leading[0].start_byte, node.end_byte))
            elif is_module and (inner := node.child_by_field_name("body")):
                # Modules of one name differ in their conditions.
                conditions = (mark for mark in marks if mark.startswith(b"#[cfg("))
                inner_name = b" ".join([name, *conditions, _field(node, "name")])
                yield from _rust_modules(inner, inner_name, inner.end_byte - 1, has_twins)
            leading = []
    yield _Module(name, tests, end)


def _field(node: Node, name: str) -> bytes:
    child = node.child_by_field_name(name)
    return (child and child.text) or b""
