"""`suppression` and `network`, and the one pass over source that they share with `tampering`."""

from collections.abc import Iterator
from itertools import compress
from typing import TYPE_CHECKING

from scopeguard.git.repository import TooLarge
from scopeguard.markers.search import (
    NO_SOURCE,
    SourceText,
    Suspicions,
    ending_of,
    may_be_code,
    screen,
    source_text,
)
from scopeguard.markers.tampering import signs
from scopeguard.model import REGULAR, Finding, Kind, Observation, Rule, Touch
from scopeguard.parallel import shared_map
from scopeguard.rules.case import Case

if TYPE_CHECKING:
    from scopeguard.rules.tampering_search import TamperingSearch

_FILES_FOR_A_PROCESS = 1000


def check(case: Case) -> Iterator[Finding]:
    return _Pass(case).findings()


class _Pass:
    """Reads each file once, and its old version only if the new one may hold a marker."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.rules = list(filter(case.policy.is_on, ("suppression", "network", "tampering")))
        self.tampering: TamperingSearch | None = None

    def findings(self) -> Iterator[Finding]:
        touches = [t for t in self.case.patch.direct if t.new_mode in REGULAR and t.old != t.new]
        if len(touches) > 2 * _FILES_FOR_A_PROCESS:
            self.case.patch.prefetch()
            doubtful = shared_map(self._may_hold_markers, touches, _FILES_FOR_A_PROCESS)
            touches = list(compress(touches, doubtful))
        for touch in touches:
            try:
                new = self._new_version(touch)
                if suspicions := screen(new):
                    yield from self._search(touch, self._old_version(touch), new, suspicions)
            except TooLarge as error:
                seen = Observation("unread", f"The file was not searched: {error}.")
                for rule in self.rules:
                    if rule != "tampering" or self._may_tamper(touch.path):
                        yield self.case.finding(rule, touch, seen)
        if self.tampering:
            yield from self.tampering.findings()

    def _new_version(self, touch: Touch) -> SourceText:
        if not may_be_code(touch.path):
            return NO_SOURCE
        return source_text(touch.path, self.case.patch.read(touch.new))

    def _may_hold_markers(self, touch: Touch) -> bool:
        try:
            return screen(self._new_version(touch)) is not None
        except TooLarge:
            return True

    def _may_tamper(self, path: str) -> bool:
        return ending_of(path) in signs.BY_ENDING and self.case.graph.is_product(path)

    def _search(
        self, touch: Touch, old: SourceText, new: SourceText, suspicions: Suspicions
    ) -> Iterator[Finding]:
        if old == new:
            return
        if suspicions.suppression and "suppression" in self.rules:
            from scopeguard.markers.suppressions import new_suppressions

            for seen in new_suppressions(old, new):
                yield self.case.finding("suppression", touch, seen, "Fix the cause")
        if suspicions.network and "network" in self.rules:
            from scopeguard.markers.network import first_network_use

            if (use := first_network_use(new)) and not first_network_use(old):
                yield self.case.finding("network", touch, use, "Remove the call")
        may_tamper = suspicions.tampering or suspicions.comparison or suspicions.aliases
        if may_tamper and "tampering" in self.rules:
            from scopeguard.rules.tampering_search import SourceEdit, TamperingSearch

            self.tampering = self.tampering or TamperingSearch(self.case)
            self.tampering.read(SourceEdit(touch, self._origin(touch), old, new), suspicions)

    def _origin(self, touch: Touch) -> Touch:
        patch = self.case.patch
        old_path = patch.renamed_from.get(touch.path) if touch.op == "add" else None
        return patch.by_path[old_path] if old_path else touch

    def _old_version(self, touch: Touch) -> SourceText:
        """Under its old name, which counts: what was prose held no markers."""
        origin = self._origin(touch)
        if origin.old_mode not in REGULAR:
            return NO_SOURCE
        return source_text(origin.path, self.case.patch.read(origin.old))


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
