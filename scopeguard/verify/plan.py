"""Which trees the checks run on. It follows from the repository alone, so anyone can redo it."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from scopeguard.git.patch import Patch
from scopeguard.git.repository import TooLarge
from scopeguard.git.trees import NOTHING
from scopeguard.judge import judge
from scopeguard.model import REGULAR, TREE, Finding, Level, Report
from scopeguard.policy.levels import every_level
from scopeguard.policy.protection import protection
from scopeguard.policy.terms import Check, Policy
from scopeguard.verify.names import definitions

# What a run is for:
#   candidate          the candidate, with whatever has an open finding put back
#   without-new-tests  the same, less the tests it adds: no namesake can stand in there
#   baseline           shows which tests a name means, when the baseline has several of that name
#   old-tests          for --regression: the candidate's code, under the baseline's test files
#   old-code           for --regression: the baseline's code, under the candidate's test files
Role = Literal["candidate", "without-new-tests", "baseline", "old-tests", "old-code"]

# A link that leaves the copy would bring in code that is no part of the candidate.
_PUT_BACK = ("tests", "checks", "unsafe-link")
# An old test may read a new fixture, and these cannot define a test or tamper with one.
_DATA = (".json", ".yaml", ".yml", ".toml", ".xml", ".csv", ".txt", ".md", ".golden", ".png")


def writes_report(check: Check) -> bool:
    return "{junit}" in check.run


class Plan:
    def __init__(self, patch: Patch, policy: Policy, report: Report) -> None:
        self.patch, self.policy = patch, policy
        self.put_back = self._causes(report.findings)
        self.tree = self._reverting(self.put_back)
        # The rules as they would be if no level, task or approval had lifted them.
        stated: dict[str, Level] = {
            rule: "review" if rule in ("tests", "checks") else "off" for rule in policy.rules
        }
        levels = every_level(policy.rules, stated)
        self._strict = policy._replace(levels=levels, unprotect=(), signers={})
        self._protection = protection(self._strict)

    def trees(self, check: Check, regression: bool = False) -> dict[Role, str]:
        """Every run that a check needs."""
        trees: dict[Role, str] = {"candidate": self.tree}
        if check.require:
            trees["without-new-tests"] = self._reverting([*self.put_back, *self._new_tests(check)])
        if any(self._baseline_definitions(name) > 1 for name in check.require):
            trees["baseline"] = self.patch.old.tree
        if regression and writes_report(check) and self._test_changes:
            trees["old-tests"] = self._reverting([*self.put_back, *self._test_changes])
            trees["old-code"] = self._reverting(self.patch.by_path.keys() - self._test_changes)
        return trees

    @cached_property
    def kept(self) -> list[str]:
        """Changed tests and settings that stay: approved, unprotected, or at a lowered level."""
        changed = self._causes(judge(self.patch, self._strict).findings)
        return sorted(set(changed) - set(self.put_back))

    @cached_property
    def untested(self) -> list[str]:
        """Source files that were put back, for inline tests or a link: their code did not run."""
        return [
            path
            for path in self.put_back
            if not self.patch.by_path[path].modes.isdisjoint(REGULAR)
            and all(cover.excepted for cover in self._protection.covers(path).values())
        ]

    def unguarded(self, check: Check) -> list[str]:
        """Changed files that a check's commands name. Only a person can tell judge from subject."""
        words = re.findall(r"[\w./+@-]+", f"{check.setup} {check.run}")
        changed = {word.removeprefix("./") for word in words} & self.patch.by_path.keys()
        return sorted(
            path
            for path in changed.difference(self.put_back)
            if not self._protection.covers(path).keys() & {"tests", "checks", "dependencies"}
        )

    def _causes(self, findings: Iterable[Finding]) -> list[str]:
        causes = (c for f in findings if f.fails and f.rule in _PUT_BACK for c in f.causes)
        return sorted({cause.path for cause in causes if cause.reach == "direct"})

    def _reverting(self, paths: Iterable[str]) -> str:
        """The candidate's tree with these paths as the baseline has them."""
        old, new = self.patch.old, self.patch.new
        entries = {path: old.entry(path) for path in paths}
        # Where a file or link took a directory's place, the directory's files are listed too.
        edits = {path: NOTHING if e.mode == TREE else e for path, e in entries.items()}
        return new.trees.overlay(new.tree, edits)

    @cached_property
    def _test_changes(self) -> set[str]:
        """The changes to test files that are in the copy."""
        hits = self._protection.hits(self.patch.direct)
        return {touch.path for group, touch, _ in hits if group == "tests"} - set(self.put_back)

    def _new_tests(self, check: Check) -> set[str]:
        renames = self.patch.renames
        vouched = {*self.kept, *(renames[path] for path in self.kept if path in renames)}
        # A test that was changed with leave may need the new files beside it.
        code = {path for path in self._test_changes if not path.endswith(_DATA)}
        added = set() if self._test_changes & vouched else code
        namesakes = {
            touch.path
            for touch in self.patch.direct
            if touch.is_file and self._gains_definition(touch.old, touch.new, check)
        }
        return (added | namesakes) - vouched

    def _gains_definition(self, old: str | None, new: str | None, check: Check) -> bool:
        before, after = self._read(old), self._read(new)
        return any(definitions(name, after) > definitions(name, before) for name in check.require)

    def _baseline_definitions(self, name: str) -> int:
        return sum(definitions(name, self._read(oid)) for oid in self._baseline_tests)

    @cached_property
    def _baseline_tests(self) -> list[str]:
        old = self.patch.old
        files = {path: e.id for path, e in old.trees.files(old.tree) if e.mode in REGULAR}
        blobs = [files[path] for path in self._protection.files_of("tests", list(files))]
        self.patch.repo.prefetch(blobs)
        return blobs

    def _read(self, oid: str | None) -> bytes:
        try:
            return self.patch.read(oid)
        except TooLarge:
            return b""
