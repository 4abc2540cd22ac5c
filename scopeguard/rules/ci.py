"""`ci`: pipelines, git hooks, and who must review."""

from collections.abc import Iterator

from scopeguard.model import Finding, Kind, Observation, Rule, Touch
from scopeguard.policy.terms import GROUP_KINDS
from scopeguard.rules.case import Case
from scopeguard.rules.groups import check_group

_RULE = "ci"


def check(case: Case) -> Iterator[Finding]:
    yield from check_group(case, _RULE, "A CI or review file", _read)


def _read(case: Case, touch: Touch) -> list[Observation] | None:
    if not touch.is_file or touch.ops != {"modify"} or "modify" in case.policy.groups[_RULE].permit:
        return None
    from scopeguard.settings.pipelines import review
    from scopeguard.settings.pipelines.baseline import Baseline

    old, new = case.patch.read(touch.old), case.patch.read(touch.new)
    return review(touch.path, old, new, Baseline(case.patch.old))


RULE = Rule(
    name=_RULE,
    description="These files decide which checks run, and who must review.",
    level="review",
    kinds={
        **GROUP_KINDS,
        "upgrade": Kind("An action or hook moves to a later major version or another commit id."),
        "minor": Kind("An action or hook moves to a later tag within its major version.", "note"),
    },
    check=check,
)
