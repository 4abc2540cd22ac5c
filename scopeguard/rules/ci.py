"""`ci`: pipelines, git hooks, and who must review."""

from collections.abc import Iterator

from scopeguard.model import Finding, Kind, Rule
from scopeguard.policy.terms import GROUP_KINDS
from scopeguard.rules.case import Case
from scopeguard.rules.groups import check_group


def check(case: Case) -> Iterator[Finding]:
    yield from check_group(case, RULE.name, "A CI or review file")


RULE = Rule(
    name="ci",
    description="These files decide which checks run, and who must review.",
    level="review",
    kinds={
        **GROUP_KINDS,
        "upgrade": Kind("An action or hook moves to a later major version or another commit id."),
    },
    check=check,
)
