"""Every rule, and the one place that runs them."""

from collections.abc import Iterator
from itertools import filterfalse

from scopeguard.model import LEVELS, Finding, Rule
from scopeguard.rules import (
    agent_config,
    checks,
    ci,
    dependencies,
    evidence,
    markers,
    oscillation,
    policy,
    scope,
    size,
    switches,
    tampering,
    tests,
    unsafe_link,
    unsafe_path,
)
from scopeguard.rules.case import Case
from scopeguard.rules.groups import check_group, unread_files

_RECORDS = (
    scope.RULE,
    tests.RULE,
    tampering.RULE,
    agent_config.RULE,
    ci.RULE,
    checks.RULE,
    dependencies.RULE,
    policy.RULE,
    size.RULE,
    unsafe_link.RULE,
    unsafe_path.RULE,
    markers.SUPPRESSION,
    markers.NETWORK,
    oscillation.RULE,
    evidence.RULE,
)
RULES: dict[str, Rule] = {rule.name: rule for rule in _RECORDS}


def run_rules(case: Case) -> Iterator[Finding]:
    found = [finding for finding in _every_finding(case) if finding.level != "off"]
    # A task that CI or an agent runs may use an entry that `checks` has already reported.
    checked = {(f.path, f.subject): f.level for f in found if f.rule == "checks" and f.subject}

    def is_repeat(finding: Finding) -> bool:
        level = checked.get((finding.path, finding.subject), "off")
        is_reached = bool(finding.chain) and finding.rule != "checks"
        return is_reached and LEVELS.index(level) >= LEVELS.index(finding.level)

    return filterfalse(is_repeat, found)


def _every_finding(case: Case) -> Iterator[Finding]:
    on = [rule for rule in case.policy.rules.values() if case.policy.is_on(rule.name)]
    # Rules that search the same files share one check.
    for check in dict.fromkeys(rule.check for rule in on if rule.check):
        yield from check(case)
    yield from switches.check(case)
    for rule in on:
        if not rule.built_in:
            yield from check_group(case, rule.name)
    yield from unread_files(case)
