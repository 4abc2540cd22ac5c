"""The few policy lines that would have saved the most approvals, and what each gives up."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scopeguard.commands.audit.history import AuditedCommit, Reason
from scopeguard.policy.protection import protection
from scopeguard.policy.terms import Policy

MAX_SUGGESTIONS = 4
_LEAST_SAVED = 2  # a line that saves one approval fits that commit, not the project
# Without these, the gate would no longer do what it is for.
_KEPT_RULES = ("policy", "tampering")
_KEPT_KINDS = ("tests.removed", "tests.disabled", "tests.expectation", "tests.interference")
_PLAIN_PATH = re.compile(r"[\w.@+/-]+")  # needs no escaping in a pattern


class Relaxation(NamedTuple):
    table: str
    line: str
    gives_up: str


class Suggestion(NamedTuple):
    relaxation: Relaxation
    saves: int  # commits, besides those that the suggestions before it save


def suggestions(commits: Sequence[AuditedCommit], policy: Policy) -> Iterator[Suggestion]:
    """Each in turn is the line that lets the most of the remaining commits through."""
    stopped = [each.reasons for each in commits if each.reasons and not each.task]
    lifting = {reason: set(_relaxations(reason, policy)) for each in stopped for reason in each}
    for _ in range(MAX_SUGGESTIONS):
        saved = Counter(
            relaxation
            for reasons in stopped
            for relaxation in sorted(set.intersection(*(lifting[reason] for reason in reasons)))
        )
        # Of two that save as much, the one about a single file gives up less.
        best = max(saved, key=lambda each: (saved[each], each.table != "levels"), default=None)
        if best is None or saved[best] < _LEAST_SAVED:
            return
        yield Suggestion(best, saved[best])
        left = (tuple(r for r in reasons if best not in lifting[r]) for reasons in stopped)
        stopped = list(filter(None, left))


def _relaxations(reason: Reason, policy: Policy) -> Iterator[Relaxation]:
    rule, path = policy.rules[reason.rule], reason.path
    if rule.name in _KEPT_RULES or reason.label in _KEPT_KINDS:
        return
    if policy.floor and policy.floor.levels.get(reason.label) in ("review", "block"):
        return  # no line of the repository's would lift it
    gives_up = f"Stops asking when: {rule.kinds[reason.kind].description} {rule.description}"
    yield Relaxation("levels", f'"{reason.label}" = "note"', gives_up)
    if rule.name in policy.groups and rule.name != "tests" and path and _PLAIN_PATH.fullmatch(path):
        cover = protection(policy).covers(path).get(rule.name)
        if not (cover and cover.always):
            gives_up = f"Stops asking, under {rule.name}, about any change to {path}."
            yield Relaxation(
                f"protect.{rule.name}", f"paths = [{json.dumps('!/' + path)}]", gives_up
            )
