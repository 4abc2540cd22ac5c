"""What a step does to its test: check something, or end it."""

from scopeguard.suites.names import Names
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import outside_functions, spelt
from scopeguard.suites.units import Unit


def checks(unit: Unit) -> list[Code]:
    """The outermost assertions in a unit."""
    assertions = unit.file.language.tests.assertions

    def is_check(code: Code) -> bool:
        return code.role == "assertion" or (code.role == "call" and spelt(code) in assertions)

    return [code for code in unit.code.walk(lambda each: not is_check(each)) if is_check(code)]


def exit_in(unit: Unit, names: Names, *allowed: str) -> Code | None:
    """What can end the unit's test early, or change how it ends. `allowed` are keywords."""
    token_lists, exits = names.tree.grammar.token_lists, names.language.tests.exits
    for code in outside_functions(unit.code):
        if code.role == "pause" or (code.role == "cleanup" and code is unit.core):
            return code
        if code.role == "exit" and not code.text.startswith(allowed or "\0"):
            loop = code.enclosing("loop") if code.text.startswith(("break", "continue")) else None
            if not (loop and unit.code.holds(loop)):
                return code
        elif code.kind in token_lists and any(n.type == "return" for n in code.node.children):
            return code
    for code in unit.code.walk(lambda each: not _is_subtest(each, names)):
        if code.role == "call" and (spelt(code) in exits or names.resolve(code).path in exits):
            return code
    return None


def _is_subtest(code: Code, names: Names) -> bool:
    unit = names.file.unit_at(code) if code.role == "call" else None
    return unit is not None and unit.core is code and unit.role == "test"
