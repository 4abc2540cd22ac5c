"""What a step does to its test: check something, or end it."""

import re
from collections.abc import Collection

from scopeguard.suites.names import Names
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import chain, is_label, outside_functions, spelt
from scopeguard.suites.units import Unit

_CATCHES = r"(?i)raise|throw|warn|suppress|assert|expect|error|fail"
_DEFERS = "lambda|proc|new|define|stub|catch|retry|eventual|wait|invalid|bad"
_EXPECTS_FAILURE = "raise|throw|rescue|catch"


def checks(unit: Unit, into_blocks: bool = True) -> list[Code]:
    """The outermost assertions in a unit."""
    assertions = unit.file.language.tests.assertions

    def is_check(code: Code) -> bool:
        return code.role == "assertion" or (code.role == "call" and spelt(code) in assertions)

    def is_entered(code: Code) -> bool:
        return into_blocks if code.role == "block" else not is_check(code)

    roles = ("assertion", "call") if into_blocks else ("assertion", "call", "block")
    return list(filter(is_check, unit.code.search(*roles, enter=is_entered)))


def exit_in(unit: Unit, names: Names, *allowed: str) -> Code | None:
    """What can end the unit's test early, or change how it ends. `allowed` are keywords."""
    exits = names.language.tests.exits
    for code in outside_functions(unit.code, "pause", "cleanup", "exit", "tokens"):
        if code.role == "pause" or (code.role == "cleanup" and code is unit.core):
            return code
        if code.role == "exit" and not code.text.startswith(allowed or "\0"):
            loop = code.enclosing("loop") if code.text.startswith(("break", "continue")) else None
            if not (loop and unit.code.holds(loop)):
                return code
        elif code.role == "tokens" and any(n.type == "return" for n in code.node.children):
            return code
    roles = ("call", "name") if names.language.bare_calls else ("call",)
    for code in unit.code.search(*roles, enter=lambda each: not _is_subtest(each, names)):
        if code.role == "call" and (spelt(code) in exits or names.resolve(code).path in exits):
            return code
        if code.role == "name" and code.text in exits and names.is_bare_call(code):
            return code
    return None


def is_caught(step: Unit, test: Unit, plain: Collection[Code | None] = ()) -> bool:
    """Whether something between the step and its test may take its failure for the expected one.

    The `plain` callbacks are known not to.
    """
    for code in step.code.ancestors():
        if code is test.body:
            break
        managers = code.parts("value") if code.role == "context" else []
        if code.role in ("catch", "function") and code not in plain:
            return True
        if any(re.search(_CATCHES, manager.text) for manager in managers):
            return True
    return False


def runs_its_callback(step: Unit, names: Names) -> bool:
    """In place, as `each` or `Dir.chdir` does, and with no sign that it expects a failure."""
    if step.role == "loop" or step.callback is None:
        return step.callback is not None
    if not (step.role == "statement" and names.language.block_results):
        return False
    start, _ = chain(step.core)
    helpers = [each.binder.text for each in names.lookup(start)] if start.role == "name" else []
    return not re.search(f"{_CATCHES}|{_DEFERS}", step.head) and not any(
        re.search(_EXPECTS_FAILURE, helper) for helper in helpers
    )


def passes_by_failing(test: Unit, names: Names) -> bool:
    """By a word in the test, or in code of the file that belongs to no other test."""
    for word in names.language.tests.inverted.last_words & names.tree.words:
        for code in names.mentions(word, names.file.root, new=False):
            holder = names.file.unit_at(code)
            if holder is None or holder.role == "import" or code.role == "string":
                continue
            is_local = not is_label(code) and any(each.scope.parent for each in names.lookup(code))
            owner = next((unit for unit in holder.lineage() if unit.role == "test"), None)
            if not is_local and (owner is None or owner in test.lineage()):
                return True
    return False


def _is_subtest(code: Code, names: Names) -> bool:
    unit = names.file.unit_at(code) if code.role == "call" else None
    return unit is not None and unit.core is code and unit.role == "test"
