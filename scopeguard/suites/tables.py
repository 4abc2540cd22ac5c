"""Tells a table of test cases, which may grow, from any other list, which is data."""

from scopeguard.suites.edit import Edit
from scopeguard.suites.names import value_of
from scopeguard.suites.tree import Node

LOOP_EXITS = ("break_statement", "break_expression", "goto_statement")


def is_table(rows: Node, edit: Edit) -> bool:
    """Whether the old code does nothing with the list but run each row as a case."""
    value = edit.language.table_value(rows)
    while value and value.parent and value.parent.role == "wrapper":
        value = value.parent
    if value is None:
        return False
    if _is_run_by_row(value, edit):
        return True
    variable = _variable_holding(value)
    if variable is None or variable.enclosing("export"):
        return False
    uses = edit.names.uses(variable)
    return bool(uses) and all(_is_run_by_row(use, edit) for use in uses)


def _variable_holding(value: Node) -> Node | None:
    statement = value.enclosing("assign", "variable")
    target = statement and next((n for n in statement.walk() if n.role == "binding"), None)
    return target if target and value_of(target) is value else None


def _is_run_by_row(node: Node, edit: Edit) -> bool:
    if edit.language.feeds_tests(node):
        return True
    loop = edit.language.loop_over(node) or _loop_indexing(node, edit)
    return loop is not None and edit.once(_has_independent_rounds, loop)


def _loop_indexing(node: Node, edit: Edit) -> Node | None:
    """The loop over `cases` that sets the `i` of `cases[i]`."""
    loop = node.enclosing("loop")
    if loop is None or node.parent is None or not node.is_in("index"):
        return None
    header = [n for part in loop.children if part.field != "body" for n in part.walk()]
    index = node.parent.children[-1].text
    counts = any(n.role == "binding" and n.text == index for n in header)
    ranges = any(n.text == node.text and edit.language.loop_over(n) is loop for n in header)
    return loop if counts and ranges else None


def _has_independent_rounds(loop: Node, edit: Edit) -> bool:
    if only_declares_tests(loop, edit):
        return True
    # In a plain loop, a row could end the test early, or prepare what later code asserts.
    language = edit.language
    return (
        edit.test_of(loop.enclosing("function")) is not None
        and loop.parent is not None
        and loop.parent.parent is loop.enclosing("function")
        and edit.comes_last(loop)
        and edit.holds_assertion(loop)
        and not any(
            node.kind in (*LOOP_EXITS, "return_statement") or language.is_exit_call(node)
            for node in loop.walk_outside_functions()
        )
    )


def only_declares_tests(node: Node, edit: Edit) -> bool:
    """Whether this is a test or a group, or a loop over nothing else but local variables."""
    language = edit.language
    if language.test_title(node) is not None or language.group_title(node) is not None:
        return True
    body = language.loop_body(node)
    others = [statement for statement in body if not only_declares_tests(statement, edit)]
    return len(others) < len(body) and all(n.kind in language.local_variables for n in others)
