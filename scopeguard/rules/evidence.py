"""`evidence`: a record of the checks that is stale, incomplete or failed."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from scopeguard.model import Finding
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
    """Not in the registry: it runs only when the caller supplies evidence."""
    level = policy.levels["evidence"]
    for kind, sentence in faults if level != "off" else ():
        message = f"The evidence is stale. {sentence}" if kind == "stale" else sentence
        remedy = _REMEDIES[kind]
        if level == "review":  # a remedy would be shown with an offer to approve
            message, remedy = f"{message} {remedy}; no approval lifts this.", ""
        yield Finding("evidence", level, None, message, remedy)
