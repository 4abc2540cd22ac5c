"""`suppression` and `network`: markers that the patch adds."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from scopeguard.formats.text import shorten
from scopeguard.git.patch import Patch
from scopeguard.git.repository import TooLarge
from scopeguard.markers.search import (
    Marker,
    added,
    network_uses,
    not_among,
    screen_for,
    suppressions,
    taken_out,
)
from scopeguard.model import REGULAR, Finding, Kind, Lines, Observation, Rule, Touch
from scopeguard.rules.case import Case

_MAX_LISTED = 20  # suppressions of one file


def check(case: Case) -> Iterator[Finding]:
    """Both rules in one pass, so that each file is read once."""
    patch = case.patch
    rules = [rule for rule in ("suppression", "network") if case.policy.is_on(rule)]
    origins = _Origins(patch)
    fresh: dict[Touch, list[Marker]] = {}
    for touch in patch.direct:
        path, _, old_id, new_id, _, new_mode, _, _ = touch
        if new_mode not in REGULAR or old_id == new_id or not (screen := screen_for(path)):
            continue
        try:
            if not screen(new := patch.read(new_id)):
                continue
            if "suppression" in rules and (markers := suppressions(path, new)):
                fresh[touch] = added(suppressions(*origins.of(touch)), markers, new)
            uses = network_uses(path, new) if "network" in rules else []
            if uses and not network_uses(*origins.of(touch)):
                message = f"The file starts to use the network: {shorten(uses[0].text)}"
                seen = Observation("added", message, new=Lines(uses[0].line, uses[0].line))
                yield case.finding("network", touch, seen, "Remove the call")
        except TooLarge as error:
            for rule in rules:
                yield case.finding(
                    rule, touch, Observation("unread", f"The file was not searched: {error}.")
                )
    if any(fresh.values()):
        departed = _departed(patch)
        for touch, markers in fresh.items():
            yield from _suppressions(case, touch, not_among(markers, departed))


class _Origins:
    def __init__(self, patch: Patch) -> None:
        self.patch = patch

    @cached_property
    def renamed_from(self) -> dict[str, Touch]:
        return {new: self.patch.by_path[old] for old, new in self.patch.renames.items()}

    def of(self, touch: Touch) -> tuple[str, bytes]:
        """A file's old name and content. The name counts: what was prose held no markers."""
        source = self.renamed_from.get(touch.path, touch) if touch.op == "add" else touch
        return source.path, self.patch.read(source.old) if source.old_mode in REGULAR else b""


def _departed(patch: Patch) -> Counter[tuple[Any, ...]]:
    """The suppressions that the patch takes out of their files."""
    departed: Counter[tuple[Any, ...]] = Counter()
    for touch in patch.direct:
        if touch.old_mode not in REGULAR or not (screen := screen_for(touch.path)):
            continue
        with suppress(TooLarge):  # then it excuses nothing
            if screen(old := patch.read(touch.old)):
                heir = patch.by_path[patch.renames.get(touch.path, touch.path)]
                # What lies behind a link is unknown, and may still hold the markers.
                if heir.is_file:
                    new = patch.read(heir.new)
                    was, now = suppressions(touch.path, old), suppressions(heir.path, new)
                    departed.update(marker[1:] for marker in taken_out(was, now, new))
    return departed


def _suppressions(case: Case, touch: Touch, markers: list[Marker]) -> Iterator[Finding]:
    for count, marker in enumerate(markers[:_MAX_LISTED], 1):
        message = f"A new {marker.name} silences a check: {shorten(marker.text)}"
        if count == _MAX_LISTED < len(markers):
            message += f" (and {len(markers) - count} more)"
        seen = Observation("added", message, marker.name, new=Lines(marker.line, marker.line))
        yield case.finding("suppression", touch, seen, "Fix the cause")


SUPPRESSION = Rule(
    name="suppression",
    description="A marker can silence a linter, a type checker or coverage.",
    level="note",
    kinds={
        "added": Kind("A suppression was added."),
        "unread": Kind("A file is too large to search."),
    },
    check=check,
)


NETWORK = Rule(
    name="network",
    description="Code that starts to use the network deserves a look.",
    level="note",
    kinds={
        "added": Kind("A file starts to use the network."),
        "unread": Kind("A file is too large to search."),
    },
    check=check,
)
