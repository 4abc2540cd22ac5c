"""Every rule, and the one place that runs them."""

from collections.abc import Iterator
from itertools import filterfalse

from scopeguard.graph.model import GRAPH_RULES
from scopeguard.model import LEVELS, Finding, Rule
from scopeguard.policy.terms import Policy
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
_ABOUT_OWN_CODE = (*GRAPH_RULES, "tampering", "suppression", "network")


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
    installed = list(switches.installed_files(case))
    own = _without(case, installed)
    # Rules that search the same files share one check.
    checks = {rule.check: rule.name in _ABOUT_OWN_CODE for rule in on if rule.check}
    for check, is_about_own_code in checks.items():
        yield from check(own if is_about_own_code else case)
    yield from installed
    yield from switches.check(own)
    for rule in on:
        if not rule.built_in:
            yield from check_group(case, rule.name)
    yield from unread_files(own)


def _without(case: Case, installed: list[Finding]) -> Case:
    """The rest of the patch, if reading the files that already ask could change no outcome.

    That takes a node_modules of 12,000 files from a minute to a second.
    """
    asking = {f.path for f in installed if f.kind == "hidden" and f.level in ("review", "block")}
    if not asking or not all(map(_asks_alike, filter(None, [case.policy, case.policy.floor]))):
        return case
    asking.difference_update(touch.path for touch, _ in case.covered_by_name("agent-config"))
    return Case(case.patch.without(asking), case.policy)


def _asks_alike(terms: Policy) -> bool:
    """Whether none of these rules blocks, or has owners of its own."""
    apart = {label.partition(".")[0] for label, level in terms.levels.items() if level == "block"}
    apart |= {name for name, group in terms.groups.items() if group.owners or group.approvals}
    return apart.isdisjoint(_ABOUT_OWN_CODE)
