"""Changes that hide a judge without touching it. Each is the kind `hidden` of the judge's rule."""

from collections.abc import Iterable, Iterator
from functools import cache
from types import ModuleType

from scopeguard.errors import Unreadable
from scopeguard.git.repository import TooLarge
from scopeguard.model import Finding, Observation, Touch
from scopeguard.rules.case import Case
from scopeguard.rules.switches import (
    ignore_rules,
    ignored_files,
    installed,
    marker_files,
    other_modules,
    programs,
    python_modules,
    submodules,
    workspaces,
)

BASIS = "Hiding a protected file counts as changing it"
FINDERS = (
    ignore_rules,
    ignored_files,
    marker_files,
    other_modules,
    programs,
    python_modules,
    submodules,
    workspaces,
)


def check(case: Case) -> Iterator[Finding]:
    return _findings(case, FINDERS)


def installed_files(case: Case) -> Iterator[Finding]:
    return _findings(case, [installed])


def _findings(case: Case, finders: Iterable[ModuleType]) -> Iterator[Finding]:
    is_on = cache(case.policy.is_on)
    for finder in finders:
        for touch in finder.suspects(case.patch.touches):
            try:
                switches = list(finder.switches(case, touch))
            except (Unreadable, TooLarge) as error:
                seen = Observation("unread", f"What this change hides is unknown. {error}")
                switches = [("checks", seen)]
            for rule, seen in switches:
                if is_on(rule) and _is_held(case, rule, touch):
                    remedy = "Remove it" if touch.op == "add" else "Restore it"
                    yield case.finding(rule, touch, seen, remedy, BASIS, revertible=True)


def _is_held(case: Case, rule: str, touch: Touch) -> bool:
    """Not if the user exempts the path, or if the rule reports the whole file anyway."""
    if case.protection.unprotected(touch.path):
        return False
    cover = case.protection.covers(touch.path).get(rule)
    if cover and cover.excepted:
        return cover.pattern.source.startswith("built-in")
    is_read_inside = cover and (cover.keys or rule in ("tests", "dependencies"))
    return not cover or bool(is_read_inside) or touch.ops <= case.policy.groups[rule].permit
