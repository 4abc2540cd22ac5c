"""Compares the findings of two states of a work tree, as values and never as sentences."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from scopeguard.agents.session import Session, fingerprint
from scopeguard.git.patch import Patch
from scopeguard.git.repository import TooLarge
from scopeguard.judge import judge
from scopeguard.model import REGULAR, Finding
from scopeguard.policy.terms import Policy


class Findings:
    """The open findings of a patch, each with a fingerprint that outlasts the process."""

    def __init__(self, pairs: Iterable[tuple[Finding, str]] = ()) -> None:
        self._pairs = list(pairs)
        self.values = [finding for finding, _ in self._pairs]
        self.fingerprints = [mark for _, mark in self._pairs]

    @classmethod
    def of(cls, patch: Patch, policy: Policy) -> "Findings":
        found = [finding for finding in judge(patch, policy).findings if finding.fails]
        return cls((f, fingerprint((f.identity, _beyond_identity(f, patch)))) for f in found)

    def __bool__(self) -> bool:
        return bool(self._pairs)

    def split(self, known: Mapping[str, int]) -> tuple["Findings", "Findings"]:
        """Those that are known, and the rest. Of two that are alike, one may be known."""
        left = Counter(known)
        among: list[tuple[Finding, str]] = []
        rest: list[tuple[Finding, str]] = []
        for finding, mark in self._pairs:
            left[mark] -= 1
            (among if left[mark] >= 0 else rest).append((finding, mark))
        return Findings(among), Findings(rest)

    def without(self, known: Mapping[str, int]) -> "Findings":
        return self.split(known)[1]

    def where(self, wanted: Callable[[Finding], bool]) -> "Findings":
        return Findings(pair for pair in self._pairs if wanted(pair[0]))


def approved_by_user(session: Session) -> Counter[str]:
    approved: Counter[str] = Counter()
    for fingerprints in session.approvals():
        approved |= Counter(fingerprints)
    return approved


def _beyond_identity(finding: Finding, patch: Patch) -> object:
    """The content that a finding is about, where its excerpt does not hold all of it."""
    from scopeguard.excerpts import MAX_WIDTH  # loaded already, since there is a finding

    if finding.path is None:  # a limit is one finding, however the patch grows
        return None
    whole_files = [(cause.path, cause.new, cause.new_mode) for cause in finding.causes]
    if not (finding.span or finding.subject):
        return whole_files
    lines = finding.excerpt.lines
    if lines and not finding.excerpt.left_out and all(len(n.text) <= MAX_WIDTH for n in lines):
        return None
    if finding.old and not finding.new:  # it is gone, and cannot get worse
        return None
    entry = patch.new.entry(finding.path)
    if finding.new and entry.mode in REGULAR:
        with suppress(TooLarge):
            return patch.read(entry.id).split(b"\n")[finding.new.first - 1 : finding.new.last]
    return whole_files
