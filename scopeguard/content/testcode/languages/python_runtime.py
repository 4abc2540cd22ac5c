"""What a new Python test gets hold of as it runs: fixtures, rows, and names found by reflection."""

import re
from collections.abc import Iterator

from scopeguard.content.testcode import flow
from scopeguard.content.testcode.edit import Edit
from scopeguard.content.testcode.language import Source, matches
from scopeguard.content.testcode.languages.python_declarations import is_fixture
from scopeguard.content.testcode.names import value_of
from scopeguard.content.testcode.tree import Node, callee, decorator_name, decorators

ITERATORS = r"zip|map|filter|iter|enumerate|reversed|(itertools\.)?(product|chain)|itertools\.\w+"


def reached_by(node: Node, edit: Edit) -> str | None:
    if node.role == "name" and _is_old_iterator(node, edit):
        return node.text
    if node.role != "call" or callee(node) not in ("getattr", "vars"):
        return None
    owner, name, *_ = *node.under("arguments"), None, None
    if owner is None:
        return None
    literal = name is not None and name.kind == "string" and not name.text
    path = f"{edit.names.resolve(owner).path}.{name.words if name and literal else '__dict__'}"
    return path if matches(edit.language.forbidden, path) else None


def _is_old_iterator(name: Node, edit: Edit) -> bool:
    """Rows that can be read only once. Whoever reads them first leaves the old test none."""
    for binding in edit.names.declared(edit.root, name.text)[-1:]:
        value = None if binding in edit.added else value_of(binding)
        if value and (value.kind == "generator_expression" or matches(ITERATORS, callee(value))):
            return binding in edit.names.lookup(name)
    return False


def supplied(parameter: Node, edit: Edit) -> Iterator[Source]:
    function = parameter.enclosing("function")
    if function is None or function.enclosing("function"):
        return
    for mark in decorators(function):
        if decorator_name(mark).endswith("parametrize"):
            yield from _column(parameter.text, mark.children[0].under("arguments"))
    for binding in edit.names.declared(edit.root, parameter.text)[-1:]:
        fixture = binding.parent
        if fixture and fixture.role == "function" and is_fixture(fixture):
            yield from (Source(result, 0) for result in flow.results(fixture))
            if fixture not in edit.added and scope_of(fixture) != "function":
                yield Source(binding, 0)  # one value serves old tests and new


def _column(name: str, arguments: list[Node]) -> Iterator[Source]:
    names = re.findall(r"\w+", arguments[0].words) if len(arguments) > 1 else []
    if names == [name]:
        yield Source(arguments[1], 1)
    elif name in names and arguments[1].role != "list":
        yield Source(arguments[1], 2)
    elif name in names:
        for row in arguments[1].children:
            cells = row.under("arguments") if row.role == "call" else row.children
            yield from (Source(cell, 0) for cell in cells[names.index(name) :][:1])


def scope_of(fixture: Node) -> str:
    options = (n for mark in decorators(fixture) for n in mark.children[0].under("arguments"))
    return next((n.children[-1].words for n in options if n.name == "scope"), "function")


def follows_yield(function: Node, node: Node) -> bool:
    """The end of a fixture, which has run before the next test starts."""
    if not is_fixture(function) or scope_of(function) != "function":
        return False
    return any(part.kind == "yield" and part.line < node.line for part in function.under("body"))
