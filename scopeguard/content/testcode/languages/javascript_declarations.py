"""How a new JavaScript declaration reaches old tests without their naming it."""

from collections.abc import Iterator

from scopeguard.content import Observation
from scopeguard.content.testcode.edit import Edit
from scopeguard.content.testcode.language import Language, matches, objection
from scopeguard.content.testcode.tree import Node, call_taking, callee


def check(node: Node, edit: Edit) -> Iterator[Observation]:
    for part in node.walk_outside_functions():
        if part.role == "export" and part.child("declaration") is None:
            yield objection(part, "A new export changes what other tests import.")
        elif part.role == "export" and "default" in part.text:
            yield objection(part, "A new default export changes what other tests import.")
    if node.role == "import" and node.name and _is_only_for_effects(node, edit):
        yield objection(node, f"No new code uses the new import {node.name}.")
    for part in node.walk():
        if _is_focus_option(part, edit.language):
            yield objection(part, "A new test is focused, so the others are skipped.")


def makes_subject(call: Node, edit: Edit) -> bool:
    """`new Cart()`, of a class that the file imported already, from the project itself."""
    bindings = edit.names.lookup(call.children[0]) if call.kind == "new_expression" else []
    imports = (b.parent for b in bindings if b.parent and b.is_in("import") and b not in edit.added)
    return any(_source(statement).startswith(".") for statement in imports)


def _is_only_for_effects(statement: Node, edit: Edit) -> bool:
    source = _source(statement)
    is_new_module = source not in edit.once(_old_sources, edit.root)
    return (
        source.startswith((".", "~", "@/", "#"))
        and is_new_module
        and not edit.is_used(statement.name)
    )


def _source(statement: Node) -> str:
    return statement.text.partition("\0")[2].partition(" ")[0]


def _old_sources(root: Node, edit: Edit) -> set[str]:
    return {_source(node) for node in edit.old_children(root) if node.role == "import"}


def _is_focus_option(node: Node, language: Language) -> bool:
    call = call_taking(node) if node.kind == "object" else None
    if call is None or not matches(f"{language.test_calls}|{language.group_calls}", callee(call)):
        return False
    return any(option.words.split()[:1] == ["only"] for option in node.children)
