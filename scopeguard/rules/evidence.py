"""`evidence`: a record of the checks that is stale, incomplete or failed."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from scopeguard.model import Finding, Kind, Observation, Rule
from scopeguard.policy.terms import Policy
from scopeguard.rules.case import Case

_REMEDIES = {
    "stale": "Run `scopeguard verify` again",
    "incomplete": "Mend that, then run `scopeguard verify` again",
    "failed": "Mend the code, then run `scopeguard verify` again",
}


class Fault(NamedTuple):
    """One reason why evidence does not vouch for a patch."""

    kind: Literal["stale", "incomplete", "failed", "missing"]
    sentence: str
    subject: str = ""  # the test


def check(faults: Iterable[Fault], policy: Policy) -> Iterator[Finding]:
    """It runs only when the caller supplies evidence. No approval lifts these."""
    for kind, sentence, _ in faults:
        if (level := policy.levels[f"evidence.{kind}"]) == "off":
            continue
        message = f"The evidence is stale. {sentence}" if kind == "stale" else sentence
        remedy = _REMEDIES[kind]
        if level == "review":  # a remedy would be shown with an offer to approve
            message, remedy = f"{message} {remedy}; no approval lifts this.", ""
        yield Finding("evidence", kind, level, None, message, remedy)


def reporting_missing(faults: Sequence[Fault], policy: Policy) -> Policy:
    """A policy under which `judge` reports these missing tests, so that approvals apply to them."""
    rule = policy.rules["evidence"]._replace(check=partial(_check_missing, tuple(faults)))
    return policy._replace(rules={**policy.rules, "evidence": rule})


def _check_missing(faults: Iterable[Fault], case: Case) -> Iterator[Finding]:
    """Any part of a patch can make a test vanish, so an approval binds to the whole of it."""
    for kind, sentence, test in faults:
        yield case.finding("evidence", None, Observation(kind, sentence, test), "Make it run again")


RULE = Rule(
    name="evidence",
    description="The record of the baseline's checks must vouch for this very patch.",
    level="block",
    kinds={
        "stale": Kind("It is for other code, or another policy."),
        "incomplete": Kind("It lacks a run or a report."),
        "failed": Kind("A check failed."),
        "missing": Kind("A test that ran on the baseline does not run again as it was.", "review"),
    },
)
