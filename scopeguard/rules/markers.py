"""`suppression` and `network`: markers that the patch adds."""

from collections.abc import Callable, Iterator
from functools import cache

from scopeguard.content.markers import Marker, added, is_code, network_uses, suppressions
from scopeguard.content.text import shorten
from scopeguard.git.repository import TooLarge
from scopeguard.model import REGULAR, Finding, Touch
from scopeguard.rules.case import Case

_MAX_LISTED = 20  # suppressions of one file


def check(case: Case) -> Iterator[Finding]:
    """Both rules in one pass, so that each file is read once."""
    patch = case.patch
    rules = [rule for rule in ("suppression", "network") if case.policy.levels[rule] != "off"]

    @cache
    def renamed_from() -> dict[str, Touch]:
        return {new: patch.by_path[old] for old, new in patch.renames.items()}

    def before(touch: Touch, find: Callable[[str, bytes], list[Marker]]) -> list[Marker]:
        # Under the old name: what was prose there held no markers.
        source = renamed_from().get(touch.path, touch) if touch.op == "add" else touch
        return find(source.path, patch.read(source.old)) if source.old_mode in REGULAR else []

    for touch in patch.direct:
        if touch.new_mode not in REGULAR or touch.old == touch.new or not is_code(touch.path):
            continue
        try:
            new = patch.read(touch.new)
            if "suppression" in rules and (markers := suppressions(touch.path, new)):
                yield from _suppressions(case, touch, added(before(touch, suppressions), markers))
            uses = network_uses(touch.path, new) if "network" in rules else []
            if uses and not before(touch, network_uses):
                message = f"The file starts to use the network: {shorten(uses[0].text)}"
                yield case.finding("network", touch, message, "Remove the call", line=uses[0].line)
        except TooLarge as error:
            for rule in rules:
                yield case.finding(rule, touch, f"The file was not searched: {error}.")


def _suppressions(case: Case, touch: Touch, markers: list[Marker]) -> Iterator[Finding]:
    for count, marker in enumerate(markers[:_MAX_LISTED], 1):
        message = f"A new {marker.name} silences a check: {shorten(marker.text)}"
        if count == _MAX_LISTED < len(markers):
            message += f" (and {len(markers) - count} more)"
        yield case.finding("suppression", touch, message, "Fix the cause", line=marker.line)
