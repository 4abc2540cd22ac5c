"""Follows a value back through variables, containers, loops and the file's own functions."""

from collections import defaultdict
from collections.abc import Iterator

from scopeguard.suites.edit import Edit
from scopeguard.suites.language import Source, words
from scopeguard.suites.names import value_of
from scopeguard.suites.tree import Node, call_taking

MAX_LEVELS = 4
CONTAINERS = words("list tuple set dictionary array object")
CHOICES = words("conditional_expression ternary_expression boolean_operator binary_expression")
LAST_PART = words("named_expression sequence_expression type_assertion pair keyword_argument")
SPREADS = words("list_splat dictionary_splat spread_element")


def origins(value: Node, edit: Edit) -> Iterator[Node]:
    """Each expression on the way by which a value may have come, the value itself first."""
    pending = [Source(value, 0)]
    seen = set(pending)
    yield value
    while pending:
        for source in _step_back(*pending.pop(), edit):
            if source not in seen and source.levels <= MAX_LEVELS:
                seen.add(source)
                pending.append(source)
                yield source.node


def function_named(name: Node, edit: Edit) -> Node | None:
    """The function of this file that a name stands for."""
    bindings = edit.names.resolve(name).bindings if name.role == "name" else []
    definition = (value_of(bindings[0]) or bindings[0].parent) if len(bindings) == 1 else None
    return definition if definition and definition.role == "function" else None


def results(function: Node) -> Iterator[Node]:
    """What a function returns or yields."""
    body = function.child("body")
    if body and body.role != "block":
        yield body
    for node in body.walk_outside_functions() if body else []:
        if node.kind in ("return_statement", "yield"):
            yield from node.children


def _step_back(node: Node, levels: int, key: str, edit: Edit) -> Iterator[Source]:
    parts = node.children
    if node.role in ("member", "index"):
        if parts[-1].kind != "slice":
            named = node.role == "member" or parts[-1].kind == "string"
            yield Source(parts[0], levels + 1, parts[-1].words if named else "")
        elif levels:  # a slice is a copy, but of the same items
            yield Source(parts[0], levels)
    elif node.role in ("name", "binding"):
        for variable in edit.names.lookup(node)[:1]:
            for given in edit.once(_values_given, variable) if variable in edit.added else []:
                yield Source(given.node, levels + given.levels, "" if given.levels else key)
    elif node.role == "call":
        if function := function_named(parts[0], edit):
            yield from (Source(result, levels, key) for result in edit.once(_results, function))
    elif node.role == "wrapper" or node.kind == "expression_list":
        yield Source(parts[0], levels, key)
    elif node.kind in SPREADS:
        yield Source(parts[0], levels + 1)
    elif node.kind in LAST_PART:
        yield Source(parts[-1], levels, key)
    elif node.kind in CHOICES:
        values = parts[::2] if node.kind == "conditional_expression" else parts
        if node.kind != "binary_expression" or node.text.endswith(("|| ", "?? ")):
            yield from (Source(part, levels) for part in values if part.field != "condition")
    elif node.kind in CONTAINERS and levels:
        yield from (Source(part, levels - 1) for part in parts if _may_be_named(part, key))


def _may_be_named(entry: Node, key: str) -> bool:
    name = entry.child("key") or entry
    is_plain = name.kind.endswith("property_identifier") or (name.field, name.kind) == (
        "key",
        "string",
    )
    return not key or not is_plain or name.words == key


def _results(function: Node, _edit: Edit) -> list[Node]:
    return list(results(function))


def _values_given(variable: Node, edit: Edit) -> list[Source]:
    mentions = edit.once(_mentions, edit.root)[variable]
    return [source for mention in mentions for source in _given_at(mention, edit)]


def _mentions(_root: Node, edit: Edit) -> dict[Node, list[Node]]:
    """Where new code mentions each variable, by the variable's first binding."""
    mentions = defaultdict[Node, list[Node]](list)
    for node in edit.added:
        if node.role in ("name", "binding"):
            for variable in edit.names.lookup(node)[:1]:
                mentions[variable].append(node)
    return mentions


def _given_at(name: Node, edit: Edit) -> Iterator[Source]:
    """The values that a variable gets at one place where it is named."""
    holder = name.parent
    if holder is None:
        return
    if name.field in ("left", "name") or holder.field == "left":
        value = value_of(name)
        if value and holder.kind != "augmented_assignment":
            yield Source(value, 0)
    if name.role != "binding":
        return
    if holder.kind == "named_expression":
        yield Source(holder, 0)
    elif holder.role == "loop" and (rows := holder.child("right") or holder.child("value")):
        yield Source(rows, 1)
    elif holder.kind == "pair_pattern" and holder.parent and (whole := value_of(holder.parent)):
        yield Source(whole, 1)
    elif parameter := next((n for n in (name, holder) if _is_parameter(n)), None):
        yield from _arguments_for(parameter, name.text, edit)
        yield from edit.language.supplied(name, edit)


def _is_parameter(node: Node) -> bool:
    return node.parent is not None and node.parent.field == "parameters"


def _arguments_for(parameter: Node, name: str, edit: Edit) -> Iterator[Source]:
    function = parameter.enclosing("function")
    if function is None or parameter.parent is None:
        return
    position = parameter.parent.children.index(parameter)
    for call in edit.once(_calls, edit.root)[function]:
        for index, argument in enumerate(call.under("arguments")):
            by_name = argument.kind == "keyword_argument"
            if argument.name == name if by_name else index == position:
                yield Source(argument, 0)
    each = call_taking(function)
    if each and not position and edit.language.loop_body(each):  # rows.forEach(row => ...)
        yield Source(each.children[0].children[0], 1)


def _calls(_root: Node, edit: Edit) -> dict[Node, list[Node]]:
    """The new calls of each function in the file."""
    calls = defaultdict[Node, list[Node]](list)
    for node in edit.added:
        if node.role == "call":
            calls[function_named(node.children[0], edit) or node.children[0]].append(node)
    return calls
