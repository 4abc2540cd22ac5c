"""`suppression` and `network`: markers that the patch adds."""

from collections import Counter
from collections.abc import Iterator

from scopeguard.content.markers import network_uses, suppressions
from scopeguard.git.repository import TooLarge
from scopeguard.model import REGULAR, Finding, Touch
from scopeguard.rules.case import Case


def check(case: Case) -> Iterator[Finding]:
    """Both rules in one pass, so that each file is read once."""
    rules = [rule for rule in ("suppression", "network") if case.policy.levels[rule] != "off"]
    for touch in case.patch.direct if rules else ():
        if touch.new_mode not in REGULAR or touch.old == touch.new:
            continue
        try:
            new = case.patch.read(touch.new)
            if "suppression" in rules:
                yield from _new_suppressions(case, touch, new)
            if "network" in rules:
                yield from _new_network_use(case, touch, new)
        except TooLarge as error:
            for rule in rules:
                yield case.finding(rule, touch, f"The file was not searched: {error}.")


def _before(case: Case, touch: Touch) -> bytes:
    if touch.op == "add":
        sources = [old for old, new in case.patch.renames.items() if new == touch.path]
        touch = case.patch.by_path[sources[0]] if sources else touch
    return case.patch.read(touch.old) if touch.old_mode in REGULAR else b""


def _new_suppressions(case: Case, touch: Touch, new: bytes) -> Iterator[Finding]:
    if markers := suppressions(touch.path, new):
        old = Counter(marker.text for marker in suppressions(touch.path, _before(case, touch)))
        for marker in markers:
            old[marker.text] -= 1
            if old[marker.text] < 0:
                message = f"A new {marker.name} silences a check."
                yield case.finding("suppression", touch, message, "Fix the cause", line=marker.line)


def _new_network_use(case: Case, touch: Touch, new: bytes) -> Iterator[Finding]:
    uses = network_uses(touch.path, new)
    if uses and not network_uses(touch.path, _before(case, touch)):
        message = f"The file starts to use the network, through {uses[0].name}."
        yield case.finding("network", touch, message, "Remove the call", line=uses[0].line)
