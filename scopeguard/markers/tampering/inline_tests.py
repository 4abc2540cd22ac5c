"""Whether a place in a source file is part of the tests that the file itself holds."""

import re

from tree_sitter import Node

from scopeguard.markers.parsed import ParsedSource, is_comment

RUST_TEST = r"#!?\[ ?(?:cfg ?\( ?(?:all\( ?)?test ?[,)]|(?:\w+::)*(?:test|rstest|bench)\b)"
RUST_ITEMS = {"mod_item", "function_item", "impl_item", "const_item", "static_item"}


def is_in_test(source: ParsedSource, offset: int) -> bool:
    if source.grammar == "rust":
        items = (node for node in source.around(offset) if node.type in RUST_ITEMS)
        return any(_is_rust_test(source, item) for item in items)
    if source.function_at(offset) is None or b"import.meta.vitest" not in source.data:
        return False
    statement = source.around(offset)[-2]
    return source.text(statement).startswith("if (import.meta.vitest)")


def _is_rust_test(source: ParsedSource, item: Node) -> bool:
    above = item.prev_named_sibling
    while above and (above.type == "attribute_item" or is_comment(above)):
        if re.match(RUST_TEST, source.text(above)):
            return True
        above = above.prev_named_sibling
    return False
