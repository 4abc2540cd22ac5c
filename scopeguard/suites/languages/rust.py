"""Rust, under `cargo test`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from scopeguard.model import Observation
from scopeguard.suites.edit import Edit
from scopeguard.suites.language import (
    Language,
    matches,
    objection,
    roles,
    unwrap,
    words,
)
from scopeguard.suites.tree import (
    Node,
    callee,
    decorator_name,
    decorators,
    imported,
    origin,
)

TEST_MARKS = r"(\w+\.)*(test|rstest|test_case|bench|quickcheck|wasm_bindgen_test)"
STANDARD_MACROS = r"(debug_)?assert\w*|panic|unreachable|matches|vec|format|test"
CONTAINERS = ("source_file", "declaration_list", "block")


class Rust(Language):
    name = "Rust"
    grammar = ("tree_sitter_rust", "language")

    comments = words("line_comment block_comment")
    leaves = words("string_literal raw_string_literal")
    comma_matters = words("tuple_expression tuple_pattern tuple_type")
    token_lists = words("token_tree token_tree_pattern token_repetition token_repetition_pattern")
    roles = roles(
        name="identifier type_identifier",
        keyword="self super crate",
        member="field_expression scoped_identifier scoped_type_identifier",
        index="index_expression",
        call="call_expression macro_invocation",
        wrapper="try_expression await_expression generic_function generic_type attribute",
        string="string_literal raw_string_literal",
        function="function_item closure_expression",
        decorator="attribute_item",
        block="source_file declaration_list block",
        list="array_expression",
        loop="for_expression",
        variable="let_declaration",
        **{"class": "mod_item impl_item trait_item"},
    )

    declares = words(
        """function_item.name mod_item.name struct_item.name enum_item.name union_item.name
        trait_item.name type_item.name const_item.name static_item.name macro_definition.name
        let_declaration.pattern"""
    )
    labels = words("scoped_identifier.name scoped_type_identifier.name")
    reserved = f"{STANDARD_MACROS}|Some|None|Ok|Err|Vec|String|Box|Option|Result|drop|std|core"

    assertions = Language.assertions + r"|(\w+\.)*(debug_assert\w*|panic|eqnice)"
    skips = "ignore|should_panic|cfg"
    inverted = "should_panic"
    exits = words("return_expression")

    declarations = words(
        """function_item mod_item struct_item enum_item trait_item type_item const_item static_item
        impl_item macro_definition macro_invocation"""
    )
    items = declarations | {"imported_name"}
    marks = (
        rf"{TEST_MARKS}|ignore|should_panic|cfg|cfg_attr|derive|allow|expect|track_caller|inline"
        r"|case|fixture|serde|repr|rustfmt\.skip|serial|doc"
    )

    forbidden = r"(.*\.)?process\.exit|libc\._?exit|(.*\.)?panic\.set_hook"
    undone_by = ((r"(.*\.)?env\.set_var", "remove_var"),)

    def tidy(self, node: Node) -> list[Node]:
        kind = node.kind
        if kind == "empty_statement":
            return []
        if kind == "use_declaration":
            imports = _split_use(node.children[-1], "")
            return [Node("imports", "", list(imports), node.line)]
        if kind == "token_tree":
            _tidy_tokens(node)
        elif kind == "macro_invocation" and node.children[-1].children[-2].text == ",":
            del node.children[-1].children[-2]
        elif kind in CONTAINERS:
            if kind != "block":  # among items, only a macro can be a statement
                node.children = [
                    item.children[0] if item.kind == "expression_statement" else item
                    for item in node.children
                ]
            node.children = list(_attach_attributes(node.children))
            if kind == "block" and node.children and _is_ok(node.children[-1]):
                node.children.pop()  # assertions go before it
        elif kind == "expression_statement":
            # Elsewhere a semicolon matters: it discards a result that the test would return.
            plain = node.children[0].kind == "for_expression" or _is_assert_macro(node.children[0])
            return unwrap(node) if plain else [node]
        return super().tidy(node)

    def test_title(self, node: Node) -> str | None:
        if node.kind != "function_item":
            return None
        marked = any(matches(TEST_MARKS, decorator_name(mark)) for mark in decorators(node))
        return node.name if marked else None

    def is_exit_call(self, node: Node) -> bool:
        return node.text == "return"  # inside a macro's arguments

    def is_lazy(self, definition: Node) -> bool:
        return definition.role in ("function", "class")

    def is_pure(self, call: Node, edit: Edit) -> bool:
        """Nothing runs as a crate loads, but a macro among the items can declare anything."""
        if not call.is_in("block"):
            return (
                call.enclosing("function") is None
                or call.kind == "macro_invocation"
                or (
                    matches(r"Some|Ok|Err|[A-Z]\w*(\.[A-Z]\w*|\.new|\.from)?|\?\.\w+", callee(call))
                )
            )
        return call.parent is not None and callee(call) in edit.once(_old_macros, call.parent)

    def is_harmless_wildcard(self, statement: Node) -> bool:
        return statement.enclosing("function") is not None and origin(statement).startswith("std.")

    def check_declaration(self, node: Node, edit: Edit) -> Iterator[Observation]:
        owner = node.enclosing("class")
        if (
            owner
            and owner.kind != "mod_item"
            and (owner.child("trait") or node.name in edit.old_words)
        ):
            yield objection(
                node, f"An existing type gains {node.name}, which can replace a method."
            )
        for part in node.walk():
            if part.kind == "impl_item" and not _is_for_new_type(part, edit):
                yield objection(part, "A new `impl` changes a type that existing tests use.")
            elif part.kind == "attribute" and re.search(
                r"\b(ctor|link_section|macro_use|macro_export|no_mangle|export_name|global_allocator)\b",
                part.words,
            ):
                yield objection(part, "The new attribute acts beyond its own item.")


def _is_ok(node: Node) -> bool:
    arguments = [argument.kind for argument in node.under("arguments")]
    return arguments == ["unit_expression"] and node.children[0].text == "Ok"


def _is_assert_macro(node: Node) -> bool:
    return node.kind == "macro_invocation" and matches(r"assert\w*", node.children[0].text)


def _old_macros(block: Node, edit: Edit) -> set[str]:
    """The macros that declare the existing tests of a module."""
    calls = (node for node in edit.old_children(block) if node.kind == "macro_invocation")
    return {callee(call) for call in calls} - {"include"}


def _is_for_new_type(implementation: Node, edit: Edit) -> bool:
    target = implementation.child("type")
    bindings = edit.names.resolve(target).bindings if target else []
    return any(
        binding in edit.added
        and binding.parent
        and binding.parent.kind in ("struct_item", "enum_item")
        for binding in bindings
    )


def _split_use(node: Node, prefix: str) -> Iterator[Node]:
    if node.kind in ("use_list", "scoped_use_list"):
        path = node.child("path")
        prefix += path.words.replace(" ", ".") + "." if path else ""
        for item in node.children if node.kind == "use_list" else node.under("list"):
            yield from _split_use(item, prefix)
        return
    alias = node.child("alias")
    full = prefix + (node.children[0] if alias else node).words.replace(" ", ".")
    full = full.removesuffix(".self")
    name = alias.text if alias else full.rpartition(".")[2]
    yield imported("" if node.kind == "use_wildcard" else name, full, node.line)


def _attach_attributes(items: list[Node]) -> Iterator[Node]:
    marks: list[Node] = []
    for item in items:
        if item.kind == "attribute_item":
            marks.append(item)
            continue
        for part in item.children if item.kind == "imports" else [item]:
            if marks or part.kind.endswith("_item"):
                part.children.append(Node("decorators", "", marks, part.line, "decorators"))
            yield part
        marks = []
    yield from marks


def _tidy_tokens(tree: Node) -> None:
    tokens = tree.children
    for before, token in pairwise(tokens):
        if before.text == "." and token.kind == "identifier":
            token.kind = "field_identifier"
        is_call = token.kind == "token_tree" and before.kind.endswith("identifier")
        if is_call and token.children[-2].text == ",":
            del token.children[-2]
    # A last comma means nothing, except in `(a,)`.
    commas = [token for token in tokens if token.text == ","]
    if commas and commas[-1] is tokens[-2] and (len(commas) > 1 or tokens[0].text != "("):
        del tokens[-2]
