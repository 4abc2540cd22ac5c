"""`checks`: the settings of tests and linters."""

from collections.abc import Iterator

from scopeguard.model import Finding, Rule
from scopeguard.policy.terms import GROUP_KINDS
from scopeguard.rules.case import Case
from scopeguard.rules.groups import check_group


def check(case: Case) -> Iterator[Finding]:
    yield from check_group(case, RULE.name, "A file that configures checks")


RULE = Rule(
    name="checks",
    description="This decides which checks run and how strict they are.",
    level="review",
    kinds=GROUP_KINDS,
    check=check,
)
