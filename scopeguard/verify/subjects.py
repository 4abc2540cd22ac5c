"""Which findings are about a test that a report names."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial

from scopeguard.errors import Unreadable
from scopeguard.git.patch import Patch
from scopeguard.git.repository import TooLarge
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import Finding
from scopeguard.suites.listing import tests_in
from scopeguard.verify.evidence import Run
from scopeguard.verify.names import is_test, suite_is_file
from scopeguard.verify.results import Test


def subjects_in(path: str, source: bytes) -> list[str] | None:
    """The tests that a file defines. None for data, and for code that cannot be read."""
    with suppress(Unreadable):
        tests = tests_in(path, source)
        return None if tests is None else [test.subject for test in tests]
    return None


class Subjects:
    def __init__(self, patch: Patch, findings: Iterable[Finding]) -> None:
        self._patch = patch
        self._findings = [finding for finding in findings if finding.rule == "tests"]
        self.defined_in = cache(partial(_defined_in, patch.old))
        self._still_defined_in = cache(partial(_defined_in, patch.new))

    def naming(self, test: Test) -> list[Finding]:
        return [finding for finding in self._findings if self.is_about(finding, test)]

    def is_edited(self, test: Test) -> bool:
        """Whether a finding names this very test, or the file of a suite that broke."""
        return any(finding.subject or not test.name for finding in self.naming(test))

    def is_about(self, finding: Finding, test: Test) -> bool:
        """A finding with no subject is about every test in the baseline's version of its file."""
        path = finding.path or ""
        if finding.subject and test.name:
            return is_test(test, path, finding.subject)
        return self.is_in(path, test)

    def is_in(self, path: str, test: Test) -> bool:
        if (is_file := suite_is_file(test.suite, path)) is not None:
            return is_file
        subjects = self.defined_in(path)
        return any(not test.name or is_test(test, path, subject) for subject in subjects)

    def vanished(self, finding: Finding, test: Test, run: Run) -> bool:
        """Whether the finding's file still defines this test, though no case of it ran."""
        path = finding.path or ""
        subject = self._subject_of(path, test)
        if subject not in self._still_defined_in(self._patch.renames.get(path, path)):
            return False
        cases = (each for each in run.ran if is_test(each, path, subject))
        return all(self._subject_of(path, each) != subject for each in cases)

    def _subject_of(self, path: str, test: Test) -> str:
        """A subject also fits its namesakes inside groups, so the longest counts."""
        fitting = (subject for subject in self.defined_in(path) if is_test(test, path, subject))
        return max(fitting, key=len, default="")


def _defined_in(side: Snapshot, path: str) -> list[str]:
    with suppress(TooLarge):
        return subjects_in(path, side.read(path) or b"") or []
    return []
