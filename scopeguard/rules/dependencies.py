"""`dependencies`: new code from outside, or the same name from a new place."""

from collections.abc import Iterator

from scopeguard.content import Observation
from scopeguard.model import SUBMODULE, Finding, Touch
from scopeguard.rules.case import Case
from scopeguard.rules.groups import by_path, check_group, findings, sides

_RULE = "dependencies"


def check(case: Case) -> Iterator[Finding]:
    yield from check_group(case, _RULE, "A dependency file", _read_manifest)
    permit = case.policy.groups[_RULE].permit
    for touch in case.patch.direct:
        if SUBMODULE not in touch[4:6] or touch.op in permit:
            continue
        named = _RULE in case.protection.covers(touch.path, directory=True)
        if not named and not case.protection.unprotected(touch.path):
            seen = by_path("A submodule", touch)
            yield from findings(case, _RULE, touch, seen, "Every submodule is a dependency")


def _read_manifest(case: Case, touch: Touch) -> list[Observation] | None:
    if not touch.is_file or touch.ops <= case.policy.groups[_RULE].permit:
        return None
    from scopeguard.content.dependencies import review

    return review(touch.path, *sides(case, touch))
