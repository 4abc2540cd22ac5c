"""When a piece of code runs: as its file loads, in a test, or in that test's clean-up."""

import re

from scopeguard.suites.names import Names
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import (
    call_of,
    last_word,
    outside_functions,
    spelt,
    wrapped,
)
from scopeguard.suites.units import Unit

_AFTER = r"(?i)after|tear_?down|dispose|cleanup"
_ONCE = r"(?i)all$|class$|module$|suite$|^(before|after)$"
_MAX_CALLERS = 5


def routine_of(code: Code, names: Names) -> Unit | None:
    unit = names.file.unit_at(code)
    return unit if unit and unit.role in ("test", "hook") else unit and unit.routine


def runs_at_load(code: Code, names: Names, callers: int = _MAX_CALLERS) -> bool:
    """At the top of the file, or in one of its functions that is called from there."""
    around = (each for each in code.ancestors() if each.role == "function")
    function = next((f for f in around if any(b.holds(code) for b in f.parts("body"))), None)
    if function is None:
        return code.enclosing("script") is None and names.language.runs_at_load
    unit = names.file.unit_at(function)
    if unit and unit.callback is function and unit.role in ("group", "loop"):
        return runs_at_load(unit.code, names, callers)
    if (function, callers) not in names.called_at_load:  # else the time grows with each caller
        names.called_at_load[function, callers] = _is_called_at_load(function, names, callers)
    return names.called_at_load[function, callers]


def _is_called_at_load(function: Code, names: Names, callers: int) -> bool:
    marks = names.tree.grammar.marks
    for use in names.references(function) if callers else ():
        call = wrapped(use) if wrapped(use).kind in marks else call_of(use)
        if call and runs_at_load(call, names, callers - 1):
            return True
    return False


def outlasts_tests(code: Code, names: Names) -> bool:
    """As the file loads, or in a hook or fixture that is in force while old tests run."""
    routine = routine_of(code, names)
    if routine is None:
        return code.enclosing("function") is None
    if routine.role == "hook" and routine.core.role == "call":
        return not (routine.parent and names.is_new(routine.parent.code))
    if not routine.marks_match(names.language.long_lived):
        return False
    return not names.all_new or routine.marks_match("session|package")


def is_cleanup(code: Code, names: Names) -> bool:
    """Whether this code runs when its test ends, however it ends."""
    cleanups = names.language.hazards.cleanups
    for around in code.ancestors():
        if around.role == "cleanup" or (around.role == "call" and spelt(around) in cleanups):
            return True
    routine = routine_of(code, names)
    if routine is None or routine.role == "test":
        return False
    return _is_after_hook(routine) or any(pause.end <= code.start for pause in _pauses(routine))


def follows(first: Code, later: Code, names: Names) -> bool:
    """Whether `later` is sure to run after `first`, and before any other test."""
    routine, other = routine_of(first, names), routine_of(later, names)
    if routine is None or other is None:
        return False
    if other.role == "hook" and not routine.code.holds(other.code):
        is_in_time = runs_for_each_test(other) or names.is_new(other.block)
        return is_in_time and other.block.holds(first) and is_cleanup(later, names)
    if is_cleanup(later, names):
        return other in routine.lineage() or routine.code.holds(later)
    return other is routine and first.end <= later.start and _is_reached(first, later, names)


def _is_reached(first: Code, later: Code, names: Names) -> bool:
    """A plain later step will do, if nothing can pass it by: a failure leaves the run red."""
    unit = names.file.unit_at(later)
    if unit is None or not unit.block.holds(first):
        return False
    between = (code for code in later.ancestors() if unit.code.holds(code))
    if any(code.role in ("branch", "loop", "choice", "function") for code in between):
        return False
    exits = names.language.tests.exits
    return not any(
        code.role == "exit" or spelt(code) in exits
        for code in outside_functions(unit.block, "exit", "call")
        if first.end <= code.start < later.start
    )


def runs_for_each_test(hook: Unit) -> bool:
    is_once = re.search(_ONCE, _name(hook)) or hook.marks_match(hook.file.language.long_lived)
    return not is_once


def cleans_up(hook: Unit) -> bool:
    return _is_after_hook(hook) or bool(_pauses(hook))


def _is_after_hook(routine: Unit) -> bool:
    return routine.role == "hook" and bool(re.search(_AFTER, _name(routine)))


def _name(hook: Unit) -> str:
    if hook.core.role == "call":
        return spelt(hook.core)
    known = hook.file.language.tests.hook_marks
    marks = (last_word(spelt(mark)) for mark in hook.marks)
    return next((mark for mark in marks if mark in known), hook.name)


def _pauses(routine: Unit) -> list[Code]:
    """Where a fixture or a context manager hands over to the test."""
    if not routine.marks or routine.body is None or b"yield" not in routine.raw:
        return []
    return list(outside_functions(routine.body, "pause"))
