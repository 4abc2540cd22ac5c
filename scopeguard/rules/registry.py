"""Every rule, and the one place that runs them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from scopeguard.model import Finding
from scopeguard.rules import (
    checks,
    dependencies,
    markers,
    oscillation,
    policy,
    references,
    scope,
    size,
    tests,
    unsafe_link,
    unsafe_path,
)
from scopeguard.rules.case import Case
from scopeguard.rules.groups import check_group

Rule = Callable[[Case], Iterable[Finding]]

# The rules that each function reports under. It runs unless all of them are off.
RULES: dict[tuple[str, ...], Rule] = {
    ("scope",): scope.check,
    ("tests",): tests.check,
    ("agent-config",): partial(references.check, group="agent-config"),
    ("ci",): partial(references.check, group="ci"),
    ("checks",): checks.check,
    ("dependencies",): dependencies.check,
    ("policy",): policy.check,
    ("size",): size.check,
    ("unsafe-link",): unsafe_link.check,
    ("unsafe-path",): unsafe_path.check,
    ("suppression", "network"): markers.check,
    ("oscillation",): oscillation.check,
}


def run_rules(case: Case) -> Iterator[Finding]:
    known = {name for names in RULES for name in names}
    own_groups = {
        (name,): partial(check_group, name=name) for name in case.policy.groups if name not in known
    }
    for names, rule in (RULES | own_groups).items():
        if any(case.policy.levels[name] != "off" for name in names):
            yield from rule(case)
