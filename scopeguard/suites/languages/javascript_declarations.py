"""How a new JavaScript declaration reaches old tests without their naming it."""

from collections.abc import Iterator
from itertools import islice

from scopeguard.model import Observation
from scopeguard.suites import flow
from scopeguard.suites.edit import Edit
from scopeguard.suites.language import matches, objection
from scopeguard.suites.languages.javascript_new_files import source_of
from scopeguard.suites.names import MAX_REPEATS, value_of
from scopeguard.suites.tree import Node, call_taking, callee


def check(node: Node, edit: Edit) -> Iterator[Observation]:
    for part in node.walk_outside_functions():
        if part.role == "export" and part.child("declaration") is None:
            yield objection(part, "A new export changes what other tests import.")
        elif part.role == "export" and "default" in part.text:
            yield objection(part, "A new default export changes what other tests import.")
    if node.role == "import" and node.name and _is_only_for_effects(node, edit):
        yield objection(node, f"No new code uses the new import {node.name}.")
    for part in node.walk():
        if _is_focus_option(part, edit):
            yield objection(part, "A new test is focused, so the others are skipped.")


def makes_subject(call: Node, edit: Edit) -> bool:
    """`new Cart()`, of a class that the file imported already, from the project itself."""
    bindings = edit.names.lookup(call.children[0]) if call.kind == "new_expression" else []
    imports = (b.parent for b in bindings if b.parent and b.is_in("import") and b not in edit.added)
    return any(source_of(statement).startswith(".") for statement in imports)


def _is_only_for_effects(statement: Node, edit: Edit) -> bool:
    source = source_of(statement)
    is_new_module = source not in edit.once(_old_sources, edit.root)
    return (
        source.startswith((".", "~", "@/", "#"))
        and is_new_module
        and not edit.is_used(statement.name)
    )


def _old_sources(root: Node, edit: Edit) -> set[str]:
    return {source_of(node) for node in edit.old_children(root) if node.role == "import"}


def _is_focus_option(node: Node, edit: Edit) -> bool:
    """`{only: true}` after a title, written in place or held by a variable."""
    call = call_taking(node) if node.role != "function" else None
    language = edit.language
    if call is None or not matches(f"{language.test_calls}|{language.group_calls}", callee(call)):
        return False
    origins = islice(flow.origins(node, edit), MAX_REPEATS)
    names = (b for name in origins if name.role == "name" for b in edit.names.lookup(name)[:1])
    values = [node, *filter(None, map(value_of, names))] if node.role == "name" else [node]
    options = (part for value in values if value.kind == "object" for part in value.walk())
    return any(
        part.text == "only" or part.kind in ("computed_property_name", "spread_element")
        for part in options
    )
