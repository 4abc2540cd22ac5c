"""Code that runs before the tests do: it may declare things and build values, nothing more."""

from collections.abc import Iterator
from itertools import islice

from scopeguard.model import Observation
from scopeguard.suites.edit import Edit
from scopeguard.suites.flow import function_named, origins
from scopeguard.suites.language import matches, objection
from scopeguard.suites.names import MAX_REPEATS, value_of
from scopeguard.suites.tables import is_table
from scopeguard.suites.tree import (
    Node,
    call_taking,
    callee,
    decorator_name,
    decorators,
    dotted,
    spine,
)


def runs_at_load(node: Node, edit: Edit) -> bool:
    """Whether the node is outside every function, but for groups and loops that declare tests."""
    return all(_is_suite(n, edit) for n in node.ancestors() if n.role == "function")


def _is_suite(function: Node, edit: Edit) -> bool:
    call = call_taking(function)
    language = edit.language
    if call is None:  # a helper that declares tests for its callers
        return edit.test_of(function) is None and edit.once(_declares_tests, function)
    return language.group_title(call) is not None or bool(language.loop_body(call))


def _declares_tests(function: Node, edit: Edit) -> bool:
    statements = (node for node in function.under("body") if node not in edit.added)
    return edit.language.hoists and any(
        node.role == "call" and edit.language.test_title(node) is not None for node in statements
    )


def check_inert(addition: Node, edit: Edit, in_helper: bool = False) -> Iterator[Observation]:
    """Objections to whatever the addition would run as soon as it is reached."""
    language = edit.language

    def runs(node: Node) -> bool:
        if node.field != "body" or node.parent is None or node is addition:
            return True
        return not language.is_lazy(node.parent) or _is_called_at_once(node.parent, edit)

    for node in filter(runs, addition.walk(runs)):
        if _passes_new_function(node, edit, in_helper):
            yield objection(node, f"New code may call {dotted(node)} before existing tests run.")
        elif node.role == "decorator":
            if not language.is_mark(node, edit):
                yield objection(node, f"The new @{decorator_name(node)} can reach other tests.")
        elif node.role == "call":
            inert = node.is_in("decorator") or _is_inert_call(node, edit)
            if not inert and (in_helper or not _calls_inert_helper(node, edit)):
                yield objection(node, f"New code calls {callee(node)} before existing tests run.")
        elif node.role in ("name", "member") and _is_dangerous_value(node, edit):
            yield objection(node, f"New code uses {dotted(node)} before existing tests run.")
        elif _is_statement(node) and not _is_declaration(node, edit):
            kind = node.kind.replace("_", " ")
            yield objection(node, f"New code ({kind}) takes effect before existing tests run.")


def _is_statement(node: Node) -> bool:
    return node.is_in("block") or node.kind.endswith(("_statement", "await_expression"))


def _is_declaration(node: Node, edit: Edit) -> bool:
    if node.kind == "return_statement":
        return node.enclosing("function") in edit.added
    if node.kind == "continue_statement":
        return node.enclosing("loop") in edit.added
    if node.role == "directive":
        return node.parent in edit.added
    return node.role == "import" or node.kind in edit.language.declarations


def _is_called_at_once(function: Node, edit: Edit) -> bool:
    call = call_taking(function)
    if call is None or edit.language.test_title(call) is not None:
        return False
    path = edit.names.resolve(call.children[0]).path
    return not matches(edit.language.deferring, path) and not _is_own_hook(call, edit)


def _is_dangerous_value(node: Node, edit: Edit) -> bool:
    """Even a harmless call can run a `skip` that is passed to it."""
    used = node.is_in("call") or node.is_in("member")
    return not used and matches(edit.language.aborts, edit.names.resolve(node).path)


def _passes_new_function(argument: Node, edit: Edit, in_helper: bool) -> bool:
    """Whether a new function, written elsewhere, is handed to a call that may run it."""
    if argument.role == "function" or argument.kind == "keyword_argument":
        return False
    if not _is_called_at_once(argument, edit):
        return False
    values = list(islice(origins(argument, edit), MAX_REPEATS))
    bindings = (b for value in values if value.role == "name" for b in edit.names.lookup(value)[:1])
    definitions = (b.parent for b in bindings if b.parent and b.field == "name")
    functions = (n for n in (*values, *definitions) if n.role == "function" and n in edit.added)
    return len(values) == MAX_REPEATS or any(
        in_helper or not edit.once(_builds_value, function) for function in functions
    )


def _is_inert_call(call: Node, edit: Edit) -> bool:
    if _is_new_method(call, edit):
        return False
    if edit.language.is_pure(call, edit) or _is_own_hook(call, edit):
        return True
    # A new row may be built the way the old ones are.
    return call.enclosing("list") is not None and callee(call) in edit.once(_builders, edit.root)


def _calls_inert_helper(call: Node, edit: Edit) -> bool:
    """A new function that only builds a value. It may not call another such function."""
    helper = None if call.is_in("block") else function_named(call.children[0], edit)
    return helper is not None and helper in edit.added and edit.once(_builds_value, helper)


def _builds_value(helper: Node, edit: Edit) -> bool:
    body = helper.child("body")
    return bool(body and not decorators(helper) and not any(check_inert(body, edit, True)))


def _is_new_method(call: Node, edit: Edit) -> bool:
    """A method of a new class or object is new code, though it be called `join` or `map`."""
    if call.children[0].role != "member":
        return False
    bindings = [b for b in edit.names.resolve(call).bindings[-1:] if b in edit.added]
    owners = [spine(call)[0], *(value_of(b) or b.parent or b for b in bindings)]
    return any(owner.role == "class" or owner.kind == "object" for owner in owners)


def _builders(root: Node, edit: Edit) -> set[str]:
    lists = (node for node in edit.old(root) if node.role == "list")
    rows = (row for node in lists if edit.once(is_table, node) for row in edit.old_children(node))
    calls = (node for row in rows for node in row.walk_outside_functions() if node.role == "call")
    return {callee(call) for call in calls if spine(call)[0].role == "name"}


def _is_own_hook(call: Node, edit: Edit) -> bool:
    """A hook inside a new group applies to new tests only."""
    language = edit.language
    groups = (n for n in call.ancestors() if n.role == "call" and language.group_title(n))
    path = edit.names.resolve(call.children[0]).path
    return matches(language.hook_calls, path) and next(groups, None) in edit.added
