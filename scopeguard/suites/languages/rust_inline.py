"""The tests inside a Rust source file."""

import re

from scopeguard.suites.language import matches
from scopeguard.suites.languages.rust import STANDARD_MACROS, TEST_MARKS, Rust
from scopeguard.suites.tree import Node


class InlineRust(Rust):
    """A source file, without its production code."""

    def __init__(self, modules: set[str]) -> None:
        self.modules = modules  # those declared as `mod name;` whose own files hold tests

    def tidy(self, node: Node) -> list[Node]:
        tidied = super().tidy(node)
        if node.kind == "source_file":
            node.children = _test_items(node.children, self.modules)
        return tidied


def _test_items(items: list[Node], modules: set[str]) -> list[Node]:
    """The test code among these items, and whatever else can switch it off."""
    kept, declared = [], []
    for item in items:
        marks = [mark.words for mark in item.under("decorators")]
        body = item.child("body")
        if any(map(_is_for_tests, marks)) or _steers_tests(item):
            kept.append(item)
        elif item.kind == "mod_item" and not body and item.name.removeprefix("r#") in modules:
            declared.append(_keep_conditions(item))
        elif body and body.kind == "declaration_list":
            body.children = _test_items(body.children, modules)
            if item.kind != "mod_item":
                kept += body.children
            elif body.children:
                kept.append(_keep_conditions(item))
    return sorted(declared, key=lambda item: item.name) + kept


def _keep_conditions(module: Node) -> Node:
    """A module without its visibility, and with only the attributes that say if it is built."""
    module.children = [part for part in module.children if part.field]
    module.text = ""
    marks = module.children[-1]
    marks.children = [
        mark
        for mark in marks.children
        if matches(r"(cfg|path) .*|cfg_attr .* (cfg|path) .*", mark.words)
    ]
    return module


def _is_for_tests(mark: str) -> bool:
    if mark == "macro_use":  # it can bring in another `assert_eq!`
        return True
    if mark.startswith("cfg "):
        return "test" in mark.replace("not ( test )", "").split()
    return matches(TEST_MARKS, ".".join(mark.partition(" (")[0].split()))


def _steers_tests(item: Node) -> bool:
    if item.kind == "inner_attribute_item":
        return matches(r"cfg .*|cfg_attr .* cfg .*|.*\b(test_runner|no_main)\b.*", item.words)
    if item.kind == "mod_item":
        return matches(r"tests?", item.name)
    if item.kind == "macro_invocation":
        return re.search(r"# \[ (cfg \( )?test\b|macro_rules ! assert", item.words) is not None
    return item.kind in ("macro_definition", "imported_name") and matches(
        STANDARD_MACROS, item.name
    )
