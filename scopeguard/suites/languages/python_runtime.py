"""What a new Python test gets hold of as it runs: fixtures, rows, and names found by reflection."""

import re
from collections.abc import Iterator

from scopeguard.suites import flow
from scopeguard.suites.edit import Edit
from scopeguard.suites.language import Source, matches
from scopeguard.suites.languages.python_declarations import is_fixture
from scopeguard.suites.names import value_of
from scopeguard.suites.tree import Node, call_taking, callee, decorator_name, decorators

ITERATORS = r"zip|map|filter|iter|enumerate|reversed|(itertools\.)?(product|chain)|itertools\.\w+"


def reached_by(node: Node, edit: Edit) -> str | None:
    if node.role == "name" and (_is_old_iterator(node, edit) or _hands_on_old_test(node, edit)):
        return node.text
    if node.kind == "yield" and _holds_patch_open(node):
        return "a patch in a fixture that outlives its test"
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


def _hands_on_old_test(name: Node, edit: Edit) -> bool:
    """An old test may be called or inherited from. As a value, it can be given a skip mark."""
    for binding in edit.names.declared(edit.root, name.text)[-1:]:
        definition = binding.parent
        if definition is None or binding in edit.added or binding not in edit.names.lookup(name):
            return False
        value = name
        if name.parent and name.is_in("member"):
            value = name.parent
            if not value.children[-1].text.startswith("test"):
                return False
        holder = value.parent or value
        harmless = holder.role == "call" or holder.field == "superclasses"
        if not harmless and callee(call_taking(value) or value) != "super":
            return edit.once(_is_test_or_suite, definition)
    return False


def _is_test_or_suite(definition: Node, edit: Edit) -> bool:
    if definition.role != "class":
        return edit.language.test_title(definition) is not None
    return any(map(edit.language.test_title, definition.under("body"))) or (
        matches(r"Test\w*|\w*Test(s|Case)?", definition.name)
        and bool(definition.under("superclasses"))
    )


def _holds_patch_open(pause: Node) -> bool:
    """A fixture of the module or session waits at its `yield` while later tests run."""
    fixture = pause.enclosing("function")
    if fixture is None or scope_of(fixture) not in ("module", "package", "session"):
        return False
    for node in pause.ancestors():
        if node.role == "with" and re.search(r"\b(patch|MonkeyPatch)\b", node.children[0].words):
            return True
        ending = node.children[-1].walk() if node.kind == "try_statement" else iter(())
        if any(part.role == "assign" and part.children[0].role != "binding" for part in ending):
            return True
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
