"""Where code may be added: to a suite, after a test's last statement, or to a table."""

import re
from collections.abc import Iterator

from scopeguard.model import Observation
from scopeguard.suites import effects, imports, loading, tables
from scopeguard.suites.edit import Edit
from scopeguard.suites.language import matches, objection
from scopeguard.suites.tree import Node, callee, origin
from scopeguard.suites.wording import describe_insertion, subject

# A `with` block that may expect an error, a warning or a log line is itself an assertion.
EXPECTING = r"(?i)rais|warn|logs|suppress|fail|error|except|expect|assert|deprecat|throw|check"


def check_addition(node: Node, edit: Edit) -> Iterator[Observation]:
    """Nothing, if the added node cannot reach an existing test."""
    assert node.parent is not None
    if node.parent.role == "list" and edit.once(tables.is_table, node.parent):
        yield from edit.language.check_row(node, edit)
        yield from loading.check_inert(node, edit)
    elif node.parent.role == "block" and loading.runs_at_load(node, edit):
        yield from _check_declaration(node, edit)
    elif node.parent.role == "block" and _follows_test_code(node, edit):
        yield from _check_appended(node, edit)
    else:
        yield describe_insertion(node, edit.language)
    yield from effects.check_effects(node, edit)
    for part in node.walk():
        if part.role == "import":
            yield from imports.check_import(part, edit)


def _check_declaration(node: Node, edit: Edit) -> Iterator[Observation]:
    assert node.parent is not None
    title = edit.language.test_title(node)
    if title and (callee(node), title) in edit.once(_old_titles, node.parent):
        yield objection(node, f"A new test takes the name of the existing test {title}.")
    yield from _check_bindings(node, edit)
    yield from edit.language.check_declaration(node, edit)
    yield from loading.check_inert(node, edit)


def _old_titles(block: Node, edit: Edit) -> set[tuple[str, str | None]]:
    """Titles that are templates, as in `it.each(rows)("adds %i")`, may repeat."""
    tests = (node for node in edit.old_children(block) if "()" not in callee(node))
    return {(callee(node), edit.language.test_title(node)) for node in tests}


def _check_bindings(statement: Node, edit: Edit) -> Iterator[Observation]:
    """No name that the statement brings into an existing scope may mean something already."""
    for node in statement.walk():
        if node.role == "import" and not node.name and _is_visible(node, edit):
            if not edit.language.is_harmless_wildcard(node):
                yield objection(node, f"The new import of {origin(node)} can reach any test.")
        elif node.role == "binding" and (scope := edit.names.home(node)) not in edit.added:
            in_test = not loading.runs_at_load(statement, edit)
            if not in_test and edit.language.is_reserved(node.text):
                yield objection(node, f"The new name {node.text} has a meaning for other tests.")
            elif scope in edit.names.reached_by_old_code(node.text) and not (
                edit.language.may_rebind(node, edit)
            ):
                yield objection(node, f"New code rebinds {node.text}, which existing code uses.")


def _is_visible(node: Node, edit: Edit) -> bool:
    return next(edit.names.scopes(node)) not in edit.added or edit.language.hoists


def _follows_test_code(node: Node, edit: Edit) -> bool:
    """Whether the statement is in a test, where the test's own code has all run."""
    assert node.parent is not None
    if edit.language.test_title(node) is not None:
        return node in edit.once(_among_subtests, node.parent)
    while edit.comes_last(node) and node.parent and (owner := node.parent.parent):
        if owner.role == "function":
            return edit.test_of(owner) is not None
        if owner.role != "with" or not edit.once(_is_plain_context, owner):
            break
        node = owner
    return False


def _among_subtests(block: Node, edit: Edit) -> set[Node]:
    """The statements of a test that are followed by nothing old but other subtests."""
    found: set[Node] = set()
    for node in reversed(block.children if edit.test_of(block.parent) else []):
        if node not in edit.added and not tables.only_declares_tests(node, edit):
            break
        found.add(node)
    return found


def _is_plain_context(statement: Node, edit: Edit) -> bool:
    body = [node for node in statement.under("body") if node not in edit.added]
    expects = re.search(EXPECTING, statement.children[0].words)
    return not expects and bool(body) and edit.language.is_assertion(body[-1])


def _check_appended(node: Node, edit: Edit) -> Iterator[Observation]:
    language = edit.language
    function = node.enclosing("function")
    assert function is not None
    assert node.parent is not None
    where = subject(node, language)
    for part in node.walk_outside_functions():
        if part.kind in language.exits or language.is_exit_call(part) or _names_exit(part, edit):
            yield objection(part, f"New code can skip {where} or change how it ends.")
    for part in node.walk():
        if language.is_exit_call(part) and _belongs_to(function, part, edit):
            yield objection(part, f"New code can skip {where} from inside a subtest.")
    if edit.once(_is_inverted, function):
        yield objection(node, f"New code can give {where} the outcome that it expects.")
    if edit.comes_last(node) and not edit.once(_gains_assertion, node.parent):
        yield objection(node, f"Code that asserts nothing was added to {where}.")
    if language.hoists or node.kind in language.items:
        yield from _check_bindings(node, edit)


def _names_exit(call: Node, edit: Edit) -> bool:
    """An exit under another name, as after `from pytest import skip as leave`."""
    return call.role == "call" and matches(
        edit.language.exit_calls, edit.names.resolve(call.children[0]).path
    )


def _belongs_to(test: Node, call: Node, edit: Edit) -> bool:
    """Whether the call is on a parameter of the test itself, such as its `t`."""
    return any(edit.names.home(binding) is test for binding in edit.names.resolve(call).bindings)


def _is_inverted(function: Node, edit: Edit) -> bool:
    """Whether a failure, or one more assertion, could be just what makes the test pass."""
    marked = [edit.test_of(function) or function]
    marked += [mark for group in function.ancestors() for mark in group.under("decorators")]
    file_marks = edit.names.declared(edit.root, edit.language.file_marks)
    marked += [binding.parent for binding in file_marks if binding.parent]
    leaves = (leaf for node in marked for leaf in edit.old(node) if not leaf.children)
    return any(edit.language.inverts(leaf) for leaf in leaves)


def _gains_assertion(block: Node, edit: Edit) -> bool:
    return any(
        edit.holds_assertion(node) or tables.only_declares_tests(node, edit)
        for node in block.children
        if node in edit.added
    )
