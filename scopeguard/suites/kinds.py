"""Which kinds of finding a changed or new statement fits, the likeliest first."""

import re

from scopeguard.suites.edit import Edit
from scopeguard.suites.flow import Flow
from scopeguard.suites.steps import checks, exit_in
from scopeguard.suites.syntax.expressions import last_word, outside_functions, spelt
from scopeguard.suites.syntax.fingerprint import fingerprint
from scopeguard.suites.syntax.words import words_in
from scopeguard.suites.units import Unit

Kinds = tuple[str, ...]


def is_assertion(unit: Unit) -> bool:
    """Also `with raises(...)`, and an `if` that only fails."""
    if unit.role == "test":
        return False
    if unit.role == "branch" and not unit.file.language.hoists:
        inner = [each for block in unit.blocks for each in unit.file.units(block)]
        if inner and all(each.role == "assertion" for each in inner):
            return True
    return any(checks(unit, into_blocks=False))


def checks_through_helper(old: Unit, edit: Edit) -> bool:
    """A step that only calls a helper, which by its name or its body is there to check."""
    if old.core.role != "call" or old.routine is None:
        return False
    helper = Flow(edit.old_names).function_called(old.core)
    definition = helper and edit.old.unit_at(helper)
    is_named_so = re.match(
        r"(?i)_?(check|verify|expect|ensure|validate)", last_word(spelt(old.core))
    )
    return bool(is_named_so or (definition and checks(definition)))


def may_skip(text: str, unit: Unit) -> bool:
    skips = unit.file.language.tests.skips
    return any(word in skips for word in words_in(text.encode()))


def kinds_of_new(new: Unit, edit: Edit) -> Kinds:
    is_directive = new.code.kind in edit.language.grammar.comments
    if new.role == "row":
        return ("expectation",)
    if is_directive or may_skip(new.head if new.routine else new.code.text, new):
        return ("disabled", "setup")
    if new.routine is None:
        return ("setup",) if new.role == "hook" else ("interference", "setup")
    if exit_in(new, edit.names):
        return ("disabled", "setup")
    if new.role == "assertion":
        return ("expectation", "setup")
    return ("setup", *expectation_kinds(new, edit))


def expectation_kinds(unit: Unit, edit: Edit) -> Kinds:
    """Whether a step stands inside an assertion, or sets a value that one expects."""
    if any(is_assertion(each) for each in unit.lineage() if each.routine):
        return ("expectation",)
    names = edit.names if unit.file is edit.new else edit.old_names
    for binding in names.bound_by(unit) if unit.role == "variable" else ():
        users = (unit.file.unit_at(code) for code in names.uses(binding))
        is_plain = not any(outside_functions(unit.code, "call"))
        is_expected = is_plain or binding.name.lower().startswith(("expect", "want"))
        if is_expected and (unit.routine is None or any(u and checks(u) for u in users)):
            return ("expectation",)
    return ()


def kinds_of_modified(old: Unit, new: Unit, edit: Edit) -> Kinds:
    if old.code.node.has_error or new.code.node.has_error:
        return ("unread", "expectation", "disabled", "removed")
    if old.core.part("namespace"):
        return ("disabled", "setup")
    if old.role in ("test", "group"):
        lost = ("removed",) if len(checks(new)) < len(checks(old)) or old.name != new.name else ()
        same_marks = fingerprint(old.marks) == fingerprint(new.marks) and old.core.role != "call"
        if old.body is None or (edit.language.grammar.verbatim and old.name.startswith("Example")):
            return ("expectation", *lost)
        return (
            ("setup", "disabled", *lost)
            if same_marks
            else ("setup", "disabled", "expectation", *lost)
        )
    if old.role == "row" or is_assertion(old) or checks_through_helper(old, edit):
        lost = ("removed",) if len(checks(new)) < len(checks(old)) else ()
        return ("expectation", *lost)
    if old.code.kind in edit.language.grammar.comments:
        return ("disabled", "setup")
    if old.role in ("branch", "loop", "statement") and (checks(old) or any(old.tests())):
        return ("setup", "disabled", "expectation")
    if not (expects := (*expectation_kinds(old, edit), *expectation_kinds(new, edit))):
        return ("setup",)
    before, after = (fingerprint(unit.core.parts("value") or [unit.core]) for unit in (old, new))
    return ("setup",) if before == after else (*expects, "setup")
