"""`checks`: the settings of tests and linters."""

from collections.abc import Iterator

from scopeguard.model import Finding, Observation, Rule, Touch
from scopeguard.policy.terms import GROUP_KINDS
from scopeguard.rules.case import Case
from scopeguard.rules.groups import check_group

_RULE = "checks"


def check(case: Case) -> Iterator[Finding]:
    yield from check_group(case, _RULE, "A file that configures checks", _read_file)


def _read_file(case: Case, touch: Touch) -> list[Observation] | None:
    if not touch.is_file or touch.ops != {"modify"} or "modify" in case.policy.groups[_RULE].permit:
        return None
    from scopeguard.settings.checks import review_file

    return review_file(touch.path, case.patch.read(touch.old), case.patch.read(touch.new))


RULE = Rule(
    name=_RULE,
    description="This decides which checks run and how strict they are.",
    level="review",
    kinds=GROUP_KINDS,
    check=check,
)
