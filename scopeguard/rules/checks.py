"""`checks`: the settings of tests and linters."""

from collections.abc import Iterator

from scopeguard.errors import Unreadable
from scopeguard.model import Finding, Observation, Rule, Touch
from scopeguard.policy.terms import GROUP_KINDS
from scopeguard.rules.case import Case
from scopeguard.rules.dependencies import moved
from scopeguard.rules.groups import check_group, sides

_RULE = "checks"


def check(case: Case) -> Iterator[Finding]:
    yield from check_group(case, _RULE, "A file that configures checks", _read_file, _read_keys)


def _read_file(case: Case, touch: Touch) -> list[Observation] | None:
    if not touch.is_file or touch.ops != {"modify"} or "modify" in case.policy.groups[_RULE].permit:
        return None
    from scopeguard.settings.checks import review_file

    return review_file(touch.path, case.patch.read(touch.old), case.patch.read(touch.new))


def _read_keys(case: Case, touch: Touch, keys: tuple[str, ...]) -> list[Observation]:
    if touch.op in ("link", "mode"):
        return []
    if not touch.is_file:
        raise Unreadable("its protected keys now lie, or lay, behind a link")
    from scopeguard.settings.checks import review_keys

    old, new = sides(case, touch)
    if origin := _moved_from(case, touch, keys):
        if touch.op == "delete":
            return []  # what changed is told at the new path
        old = case.patch.read(origin.old)
    return list(review_keys(touch.path, old, new, keys, case.patch.old))


def _moved_from(case: Case, touch: Touch, keys: tuple[str, ...]) -> Touch | None:
    """The deletion that belongs to a manifest's move, if both its paths have just these keys."""
    if touch.op not in ("add", "delete") or touch.reach != "direct":
        return None
    alike = {each.path for each, cover in case.covered_by_name(_RULE) if cover.keys == keys}
    for old, new in moved(case).items():
        if touch.path in (old, new) and {old, new} <= alike:
            return case.patch.by_path[old]
    return None


RULE = Rule(
    name=_RULE,
    description="This decides which checks run and how strict they are.",
    level="review",
    kinds=GROUP_KINDS,
    check=check,
)
