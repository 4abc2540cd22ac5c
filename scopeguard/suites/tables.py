"""Tells a table of independent cases, which may grow, from a list that is a test's data."""

import re
from itertools import islice

from scopeguard.suites.names import Names
from scopeguard.suites.steps import checks, exit_in, is_caught, passes_by_failing
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import (
    arguments,
    call_of,
    call_taking,
    chain,
    key_of,
    last_word,
    spelt,
    unwrapped,
    whole_pattern,
    wrapped,
)
from scopeguard.suites.units import Unit

# Calls that hand on the rows that they are given, one for one.
_CARRIERS = ("asList", "of", "stream", "enumerate", "entries", "items", "iter", "into_iter")
_COLLECTIONS = ("Stream.", "List.", "Arrays.")


def is_table(rows: Code, names: Names) -> bool:
    if any(each.has_part("rows", rows) for each in islice(rows.ancestors(), 3)):
        return True
    call = rows.parent
    if call and call.has_part("arguments", rows):  # `List.of(a, b)`
        if last_word(spelt(call)) not in _CARRIERS or not spelt(call).startswith(_COLLECTIONS):
            return False
        rows = call
    value = _carried(rows)
    holder = value.parent
    if holder and holder.role == "variable" and holder.has_part("value", value):
        name = holder.part("binds")
        name = name.children[0] if name and name.role != "name" and name.children else name
        binding = name and names.binding(name)
        if not binding or not binding.is_whole:
            return False
        uses = list(names.uses(binding))
        return bool(uses) and all(_feeds_tests(_carried(use), names) for use in uses)
    return _feeds_tests(value, names)


def _carried(value: Code) -> Code:
    while True:
        value = wrapped(whole_pattern(value) if _is_alone(value) else value)
        parent = value.parent
        call = call_taking(value)
        if parent and parent.role == "member" and parent.has_part("object", value):
            call = call_of(parent)
        elif call and len(arguments(call)) > 1:
            call = None
        if call is None or last_word(spelt(call)) not in _CARRIERS:
            return value
        value = call


def _is_alone(value: Code) -> bool:
    return value.parent is not None and value.parent.node.named_child_count == 1


def _feeds_tests(value: Code, names: Names) -> bool:
    tables, parent = names.language.tests.tables, value.parent
    unit = names.file.unit_at(value)
    if parent is None or unit is None:
        return False
    if parent.role == "exit":
        return unit.routine is not None and provides_rows(unit.routine, names)
    keyword = key_of(parent) if parent.role == "pair" else ""
    if call := call_taking(parent if keyword else value):
        word = last_word(spelt(call))
        place = keyword or str(arguments(call).index(value) if value in arguments(call) else "")
        return f"{word}({place})" in tables
    looped = parent.parent if parent.role == "binder" else parent
    if looped and looped.role == "loop" and parent.has_part("value", value):
        return looped is unit.core and _runs_cases(unit, names)
    is_object = parent.has_part("object", value)
    call = parent if parent.role == "call" else call_of(parent)
    return is_object and call is unit.core and unit.role == "loop" and _runs_cases(unit, names)


def provides_rows(function: Unit, names: Names) -> bool:
    """A method that returns the arguments of a parameterised test."""
    tables = names.language.tests.tables
    if any(f"@{last_word(spelt(mark))}" in tables for mark in function.marks):
        return True
    result = function.core.part("result")
    if result and f"->{result.text}" in tables:
        return True
    uses = list(names.mentions(function.name, names.file.root))
    marks = [code.enclosing("call") for code in uses if code is not function.title]
    words = [last_word(spelt(mark)) if mark else "" for mark in marks]
    in_comments = rb"@(\w+)[ \t]+%b\b" % re.escape(function.name.encode())
    words += (word.decode() for word in re.findall(in_comments, names.tree.text))
    return bool(words) and all(f"{word}(name)" in tables for word in words)


def _runs_cases(loop: Unit, names: Names) -> bool:
    """Each turn checks something, none can end the loop, and nothing checks the sum of them."""
    body = loop.body or (loop.callback and loop.callback.part("body"))
    if body is None:
        return False
    if loop.routine is None:
        declared = (
            unwrapped(body).role == "call"
            and chain(body)[0].text in names.language.tests.test_calls
        )
        return any(loop.tests()) or declared
    if is_caught(loop, loop.routine) or passes_by_failing(loop.routine, names):
        return False
    subtests = [unit for unit in loop.descendants() if unit.role == "test"]
    steps = [unit for unit in loop.children if unit.role != "test"]
    if any(exit_in(unit, names, "continue") for unit in steps):
        return False
    later = (
        unit
        for around in loop.lineage()
        if around.routine is loop.routine
        for unit in names.file.units(around.block)
        if unit.start > around.start
    )
    ends_test = all(unit.role in ("test", "loop") or unit.is_closing for unit in later)
    return ends_test and bool(subtests or checks(loop)) and loop.routine.role == "test"
