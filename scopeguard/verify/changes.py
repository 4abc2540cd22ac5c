"""Sorts a patch's changes by what `verify` does with them: put back, keep, or leave out once."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from scopeguard.git.patch import Patch
from scopeguard.judge import judge
from scopeguard.model import REGULAR, Finding, Report
from scopeguard.policy.levels import every_level
from scopeguard.policy.terms import Policy
from scopeguard.rules.case import Case
from scopeguard.rules.switches import python_modules
from scopeguard.suites.paths import is_readable
from scopeguard.verify.contents import content
from scopeguard.verify.subjects import subjects_in

# A link that leaves the copy would bring in code that is no part of the candidate.
_PUT_BACK = ("tests", "checks", "unsafe-link")


class Move(NamedTuple):
    """A test that provably moved or was renamed. With no subjects: every test in a file."""

    old_path: str
    old_subject: str
    new_path: str
    new_subject: str


class Changes:
    def __init__(self, patch: Patch, policy: Policy, report: Report) -> None:
        self._patch = patch
        self._strict = _strict(policy)
        self._case = Case(patch, self._strict)
        self.graph = self._case.graph
        self.put_back = sorted(_causes(filter(_is_open, report.findings)))

    @cached_property
    def _strict_findings(self) -> list[Finding]:
        findings = judge(self._patch, self._strict, excerpts=False).findings
        return [finding for finding in findings if finding.rule in _PUT_BACK]

    @cached_property
    def _in_the_copy(self) -> list[Finding]:
        put_back = set(self.put_back)
        return [each for each in self._strict_findings if put_back.isdisjoint(_causes([each]))]

    @cached_property
    def lifted(self) -> list[Finding]:
        """Findings whose changes stay: approved, unprotected, waived, or at a lowered level."""
        return [each for each in self._in_the_copy if each.fails and each.rule != "unsafe-link"]

    @cached_property
    def kept(self) -> list[str]:
        return sorted(_causes(self.lifted))

    @cached_property
    def tests(self) -> set[str]:
        """The test files, helpers and data whose changes are in the copy."""
        covered = {
            touch.path for touch, _ in self._case.covered("tests") if touch.reach == "direct"
        }
        added = (touch.path for touch in self._patch.direct if touch.op == "add")
        collected = {path for path in added if path not in covered and self._is_collected(path)}
        return (covered | collected).difference(self.put_back)

    def _is_collected(self, path: str) -> bool:
        """Whether a runner finds tests in a new file that no pattern names."""
        if path.endswith(".rs") or not is_readable(path) or not self.graph.collectors(path):
            return False
        return bool(subjects_in(path, content(self._patch.new, path)))

    @cached_property
    def renames(self) -> dict[str, str]:
        """Of those files: old path to new path."""
        pairs = self._patch.renames.items() if self.tests else ()
        return {old: new for old, new in pairs if {old, new} <= self.tests}

    def notes(self, kind: str) -> list[Finding]:
        return [each for each in self._in_the_copy if each.label == f"tests.{kind}"]

    @cached_property
    def moves(self) -> list[Move]:
        files = [Move(old, "", new, "") for old, new in self.renames.items()]
        places = (
            (*note.before.partition("::")[::2], *note.after.partition("::")[::2])
            for note in self.notes("moved")
            if note.before  # a doctest's note gives no places
        )
        return [*files, *map(Move._make, places)]

    def awaited_modules(self) -> dict[str, list[str]]:
        """Each new Python module that the baseline's test files import, with those files."""
        added = (
            t for t in python_modules.suspects(self._patch.direct) if t.path not in self.put_back
        )
        return {touch.path: python_modules.awaited(self._case, touch) for touch in added}

    def is_judge(self, path: str) -> bool:
        """Whether the baseline has tests or checks, or what they read, in this file."""
        source, covers = content(self._patch.old, path), self._case.protection.covers(path)
        if any(rule in covers and not covers[rule].excepted for rule in ("tests", "checks")):
            return self._patch.old.entry(path).mode in REGULAR
        if path.endswith(".rs") and b"test]" in source:
            return True
        return bool(source) and any(s.rule in _PUT_BACK for s in self.graph.standings(path))

    def is_source(self, path: str) -> bool:
        """Whether a changed file is product code, even if it holds tests or one links to it."""
        is_file = not self._patch.by_path[path].modes.isdisjoint(REGULAR)
        covers = self._case.protection.covers(path).values()
        return is_file and all(cover.excepted for cover in covers) and path not in self._reached

    @cached_property
    def _reached(self) -> set[str | None]:
        """What judges the patch under a name that no pattern has."""
        return {*self.tests, *(each.path for each in self._strict_findings if each.chain)}


def _is_open(finding: Finding) -> bool:
    return finding.fails and finding.rule in _PUT_BACK


def _causes(findings: Iterable[Finding]) -> set[str]:
    return {cause.path for each in findings for cause in each.causes if cause.reach == "direct"}


def _strict(policy: Policy) -> Policy:
    """The rules on tests and checks as they are if no level, task or approval lifts them."""
    usual = every_level(policy.rules, {})
    levels = {
        label: usual[label] if label.partition(".")[0] in ("tests", "checks") else level
        for label, level in policy.levels.items()
    }
    tests = policy.groups["tests"]
    groups = {**policy.groups, "tests": tests._replace(permit=tests.permit & {"add"})}
    return policy._replace(levels=levels, groups=groups, unprotect=(), signers={}, floor=None)
