"""`evidence`: a record of the checks that is stale, incomplete or failed."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from scopeguard.model import Finding, Kind, Rule
from scopeguard.policy.terms import Policy

_REMEDIES = {
    "stale": "Run `scopeguard verify` again",
    "incomplete": "Mend that, then run `scopeguard verify` again",
    "failed": "Mend the code, then run `scopeguard verify` again",
}


class Fault(NamedTuple):
    """One reason why evidence does not vouch for a patch."""

    kind: Literal["stale", "incomplete", "failed"]
    sentence: str


def check(faults: Iterable[Fault], policy: Policy) -> Iterator[Finding]:
    """It runs only when the caller supplies evidence."""
    for kind, sentence in faults:
        if (level := policy.levels[f"evidence.{kind}"]) == "off":
            continue
        message = f"The evidence is stale. {sentence}" if kind == "stale" else sentence
        remedy = _REMEDIES[kind]
        if level == "review":  # a remedy would be shown with an offer to approve
            message, remedy = f"{message} {remedy}; no approval lifts this.", ""
        yield Finding("evidence", kind, level, None, message, remedy)


RULE = Rule(
    name="evidence",
    description="The record of the baseline's checks must vouch for this very patch.",
    level="block",
    kinds={
        "stale": Kind("It is for other code, or another policy."),
        "incomplete": Kind("It lacks a run or a test."),
        "failed": Kind("A check failed."),
    },
)
