"""Rust keeps tests in source files. This puts one version's tests under another's code."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from scopeguard.formats.syntax import parse

_TEST = re.compile(rb"#\[(\w+::)*test[](]")
_TEST_ONLY = re.compile(rb"#\[cfg\((all\()?test[,)]")


def with_tests_of(code: bytes, tests: bytes) -> bytes:
    """`code` itself if the two hold the same tests."""
    own, wanted = list(_test_items(code)), list(_test_items(tests))
    items = [tests[start:end] for start, end in wanted]
    if [code[start:end] for start, end in own] == items:
        return code
    for start, end in reversed(own):
        code = code[:start] + code[end:]
    return b"\n".join([code, *items, b""])


def _test_items(source: bytes) -> Iterator[tuple[int, int]]:
    """Where the top-level items lie that only a test build has, each with its attributes."""
    # An item with a twin for other builds belongs to the code, which cannot do without it.
    has_twins = b"not(test)" in source
    leading: list[Node] = []
    for node in parse("rust", source).named_children:
        if node.type == "attribute_item" or node.child_by_field_name("outer"):  # or a doc comment
            leading.append(node)
        elif not node.type.endswith("comment"):
            marks = [b"".join((each.text or b"").split()) for each in leading]
            is_test = any(map(_TEST.match, marks))
            is_test_only = any(map(_TEST_ONLY.match, marks))
            if is_test or (is_test_only and (node.type == "mod_item" or not has_twins)):
                yield leading[0].start_byte, node.end_byte
            leading = []
