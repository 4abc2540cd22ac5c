"""`agent-config`: coding agents' instructions and settings."""

from collections.abc import Iterator

from scopeguard.model import Finding, Rule
from scopeguard.policy.terms import GROUP_KINDS
from scopeguard.rules.case import Case
from scopeguard.rules.groups import check_group


def check(case: Case) -> Iterator[Finding]:
    yield from check_group(case, RULE.name, "An agent's instruction or settings file")


RULE = Rule(
    name="agent-config",
    description="These files steer coding agents, so a patch could rewrite its own instructions.",
    level="review",
    kinds=GROUP_KINDS,
    check=check,
)
