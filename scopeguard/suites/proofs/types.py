"""Only types change, where nothing reads them as it runs, and no test is about them."""

import re

from scopeguard.suites.changes import Added, Change, Doubt, Modified
from scopeguard.suites.edit import Edit
from scopeguard.suites.names import Names
from scopeguard.suites.scopes import Binding
from scopeguard.suites.syntax.expressions import arguments, call_of, chain
from scopeguard.suites.syntax.fingerprint import fingerprint
from scopeguard.suites.units import SuiteFile, Unit


def prove(change: Change, edit: Edit) -> list[Doubt] | None:
    if isinstance(change, Added) and _is_new_type_test(change.new, edit):
        return []
    if not isinstance(change, Modified) or not edit.language.grammar.types:
        return None
    old, new = change.old, change.new
    if old.imported or old.code.node.has_error or new.code.node.has_error:
        return None
    before = fingerprint(old.codes, change.old_holes, types=False)
    is_type = old.role == new.role == "type" and not edit.language.open_functions
    if not is_type and before != fingerprint(new.codes, change.new_holes, types=False):
        return None
    if checks_types(edit.old):
        return [Doubt("In a test of types, they are the assertion.", None, ("expectation",))]
    if not edit.language.open_functions:
        decorated = any(unit.marks for unit in new.lineage())
        return None if decorated else []
    kinds = edit.language.grammar.types
    annotations = (
        code for code in new.code.walk(lambda c: c.role != "block") if code.kind in kinds
    )
    for code in (part for annotation in annotations for part in annotation.walk()):
        if code.role in ("call", "variable", "function", "pause"):
            return [Doubt("The annotation runs code.", code, ("setup", "interference"))]
    if new.core.role == "function":
        return [] if is_only_called(new, edit.names) else None
    in_class = new.parent is not None and new.parent.core.role == "class"
    return [] if new.role == "variable" and not in_class else None


def checks_types(file: SuiteFile) -> bool:
    pattern = file.language.type_checks.encode()
    return _never_runs(file) or bool(pattern and re.search(pattern, file.tree.text))


def _is_new_type_test(unit: Unit, edit: Edit) -> bool:
    """A check outside any test, which the compiler makes. In a `.test-d` file nothing runs."""
    if unit.core.role != "call" or not re.match(edit.language.type_checks or "$^", unit.code.text):
        return False
    if _never_runs(edit.new):
        return True
    start, rest = chain(unit.core)
    if re.search(r"\(\)\(\)|constructor|\?", rest) or (
        edit.language.open_functions and rest != "()"
    ):
        return False  # Python's give back their argument, on which anything could be called
    given = (each for call in unit.code.search("call") for each in arguments(call))
    runs = any(any(each.search("call", "assign")) for each in given)
    return not runs and not any(_may_do_more(each, edit) for each in edit.names.lookup(start))


def _never_runs(file: SuiteFile) -> bool:
    return bool(re.search(r"\.test-d\.[cm]?tsx?$", file.path))


def _may_do_more(checker: Binding, edit: Edit) -> bool:
    """The patch may give any function the name of a check."""
    if not edit.names.is_new_binding(checker):
        return False
    imported = checker.imported
    if imported is None or imported.member != imported.name:
        return True
    return not edit.project.written.isdisjoint(edit.project.new.locate(imported, edit.new))


def is_only_called(definition: Unit, names: Names) -> bool:
    """Whether no decorator or callee can look at its signature or its docstring."""
    if definition.role in ("test", "group", "hook", "fixture"):
        return True
    binding = definition.title and names.binding(definition.title)
    if definition.role != "function" or definition.marks or not binding:
        return False
    in_other_class = definition.parent is not None and definition.parent.role == "class"
    return not in_other_class and all(map(call_of, names.uses(binding)))
