"""Tests inside a source file, as Rust has them. The production code around them changes freely."""

import re

from scopeguard.suites.changes import Added, Change, Inserted, Modified, Moved, Removed
from scopeguard.suites.edit import Edit
from scopeguard.suites.rust_modules import STEERING, TEST_ONLY, holds_tests
from scopeguard.suites.units import Unit

_CONDITION = r"#\[\s*(cfg|path)\b|#\[\s*cfg_attr\b.*\b(cfg|path)\b"


def concerns_tests(change: Change, edit: Edit) -> bool:
    if isinstance(change, Added | Inserted):
        return is_test_code(change.new)
    if isinstance(change, Moved) and change.old.routine is None and not _steers(change.old):
        return False
    if is_test_code(change.old):
        return True
    if isinstance(change, Removed):
        return _leads_to_tests(change.old, edit) and change.old.body is None
    if isinstance(change, Modified) and change.old.code.node.has_error:
        return bool(re.search(TEST_ONLY, change.old.code.text + change.new.code.text))
    return is_test_code(change.new) or (
        _conditions(change.old) != _conditions(change.new) and _leads_to_tests(change.old, edit)
    )


def is_test_code(unit: Unit) -> bool:
    return _steers(unit) or any(map(_is_for_tests, unit.lineage()))


def _is_for_tests(unit: Unit) -> bool:
    is_test_module = bool(unit.core.part("namespace")) and unit.name in ("test", "tests")
    marks = (re.sub(r"not\s*\(\s*test\s*\)", "", mark.text) for mark in unit.marks)
    return unit.role == "test" or is_test_module or any(re.match(TEST_ONLY, m) for m in marks)


def _steers(unit: Unit) -> bool:
    """What can switch tests off, or give them another `assert_eq!`, from outside their module."""
    if unit.imported or unit.core.part("ordered"):
        return unit.name in unit.file.language.reserved and unit.name.islower()
    if unit.marks_match(r"\bmacro_use\b") and not unit.core.part("namespace"):
        return True
    is_opaque = unit.role == "statement" and unit.routine is None
    return is_opaque and bool(re.search(STEERING, unit.code.text))


def _conditions(module: Unit) -> list[str]:
    marks = ("".join(mark.text.split()) for mark in module.marks)
    return [mark for mark in marks if re.match(_CONDITION, mark, re.S)] + [str(bool(module.body))]


def _leads_to_tests(unit: Unit, edit: Edit) -> bool:
    if not unit.core.part("namespace"):
        return False
    return any(unit.tests()) or holds_tests(edit.old.path, unit.raw, edit.project.old.read)
