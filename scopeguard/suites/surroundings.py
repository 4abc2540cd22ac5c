"""The code that a test depends on in its file: its groups, their hooks, and what those name."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise

from scopeguard.suites.scopes import Scopes
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import outside_functions, spelt
from scopeguard.suites.syntax.fingerprint import Fingerprint, fingerprint
from scopeguard.suites.syntax.words import words_in
from scopeguard.suites.units import SuiteFile, Unit

PASSIVE = ("import", "function", "fixture", "class", "variable", "type")


class Surroundings:
    """Keeps what it learns of each block, since all the tests in it are often asked about."""

    def __init__(self) -> None:
        self._others = cache(_others)
        self._head = cache(_head)
        self.times_named = cache(_times_named)

    def heads(self, test: Unit) -> list[tuple[Fingerprint, list[str]]]:
        """What each enclosing group says, and why its name is collected."""
        heads = (self._head(outer, inner.block) for inner, outer in pairwise(test.lineage()))
        return list(filter(None, heads))

    def of(self, test: Unit) -> list[Unit]:
        """The statements that apply to a test, and the definitions that any of them names."""
        lineage = list(test.lineage())
        levels = [self._others(test.file, unit.block) for unit in reversed(lineage)]
        units = {unit: applies for level in levels for unit, applies in level.items()}
        units = {unit: applies for unit, applies in units.items() if unit not in lineage}
        heads = (unit.head.encode() for unit in lineage[1:])
        always = [unit for unit, applies in units.items() if applies]
        return named_from(b" ".join([test.raw, *heads]), list(units), always)


def named_from(text: bytes, units: list[Unit], always: list[Unit]) -> list[Unit]:
    """Of the units, those that always count, and those that the text or any of those names."""
    chosen = set(always)
    words = words_in(b" ".join([text, *(unit.raw for unit in always)]))
    while named := [unit for unit in units if unit not in chosen and unit.name in words]:
        chosen.update(named)
        words |= words_in(b" ".join(unit.raw for unit in named if not unit.imported))
    return [unit for unit in units if unit in chosen]


def _times_named(file: SuiteFile, block: Code) -> Counter[str]:
    return Counter(unit.name for unit in file.units(block) if unit.name)


def _head(unit: Unit, block: Code) -> tuple[Fingerprint, list[str]] | None:
    """All but the block that holds the test, so that one branch does not pass for another."""
    if _is_bare(unit):
        return None
    holes = [block, *filter(None, [unit.title])]
    return fingerprint(unit.codes, holes), unit.file.language.tests.group_names.matching(unit.name)


def _is_bare(unit: Unit) -> bool:
    """A group that gives its tests a name and nothing else."""
    if unit.role != "group" or unit.marks:
        return False
    if unit.core.role != "call":
        return unit.core.part("namespace") is not None
    path, tests = spelt(unit.core), unit.file.language.tests
    takes_nothing = re.search(r"(\(\s*\)\s*(=>)?|\bdo)\s*$", unit.head) is not None
    is_plain = path in tests.group_calls and path not in tests.skips
    return is_plain and unit.is_plain_call and takes_nothing


def _others(file: SuiteFile, block: Code) -> dict[Unit, bool]:
    """A block's units but for its tests, and whether each applies without being named."""
    scopes = Scopes(file)
    is_package = file.language.package_scope and block is file.root  # its names serve every file
    return {
        unit: _always_applies(unit) or _is_for_effect(unit) or _binds_other_names(unit, scopes)
        for unit in file.split(file.units(block))
        if unit.role not in ("test", "docstring", "script")
        if not (is_package and unit.name and not unit.imported)
    }


def _binds_other_names(unit: Unit, scopes: Scopes) -> bool:
    """As `a, b = ...` does. A test that uses one need not spell the unit's own name."""
    return unit.role == "variable" and any(b.name != unit.name for b in scopes.bound_by(unit))


def _is_for_effect(unit: Unit) -> bool:
    """An import or a call whose name its file never uses, as that of an automatic fixture."""
    file, language = unit.file, unit.file.language
    if unit.role not in ("import", "variable") or not language.imports_run or not unit.name:
        return False
    if unit.imported and (unit.imported.only_type or language.is_library(unit.imported)):
        return False
    acts = unit.imported or any(outside_functions(unit.code, "call"))
    return bool(acts) and all(unit.start <= at < unit.end for at in file.tree.offsets(unit.name))


def _always_applies(unit: Unit) -> bool:
    language = unit.file.language
    if unit.role in ("group", "loop") and any(unit.tests()):
        return False
    if unit.role not in PASSIVE or not unit.name:
        return True
    is_private = language.private and re.match(language.private, unit.head)
    is_setting = unit.name in language.inherited or not (is_private or unit.role == "function")
    return (
        unit.name in language.reserved
        or unit.name in language.tests.fixtures
        or (unit.is_member and is_setting)
        or (unit.role == "variable" and bool(unit.marks))
    )
