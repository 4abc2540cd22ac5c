"""`old_test`: how the baseline's version of an edited test does on the new code."""

from collections.abc import Sequence
from functools import cache
from typing import Literal

from scopeguard.model import ABSENT, Finding
from scopeguard.verify.names import suite_is_file
from scopeguard.verify.plan import Plan
from scopeguard.verify.results import Result
from scopeguard.verify.runs import Runs, cannot_load
from scopeguard.verify.subjects import Subjects

Answer = Literal["fails", "passes"] | None


def with_old_tests(
    findings: Sequence[Finding], checks: Sequence[Runs], plan: Plan
) -> list[Finding]:
    subjects = Subjects(plan.patch, findings)
    changes = plan.changes
    results = [result for runs in checks for result in _as_they_were(runs)]
    unexplained = [r for r in results if r.outcome == "failed" and not subjects.is_edited(r.test)]

    @cache
    def near(path: str) -> list[Result]:
        return [result for result in results if suite_is_file(result.suite, path) is not False]

    def answer(finding: Finding) -> Answer:
        path = finding.path or ""
        if finding.rule != "tests" or plan.patch.old.entry(path).mode == ABSENT:
            return None
        if path in changes.put_back and changes.is_source(path):
            return None  # its code was put back too
        own = [result for result in near(path) if subjects.is_about(finding, result.test)]
        if own or finding.subject in subjects.defined_in(path):
            return _answer(own)
        # A helper, a constant or data: the tests of its file, or else any test, may rest on it.
        own = [result for result in near(path) if subjects.is_in(path, result.test)]
        if own or subjects.defined_in(path):
            return _answer(own)
        return _answer([*unexplained, *(each for each in results if each.outcome == "passed")])

    return [finding._replace(old_test=answer(finding)) for finding in findings]


def _answer(results: Sequence[Result]) -> Answer:
    outcomes = {result.outcome for result in results}
    return "fails" if "failed" in outcomes else "passes" if "passed" in outcomes else None


def _as_they_were(runs: Runs) -> list[Result]:
    """A test that no longer loads on the new code fails there."""
    run = runs.old_tests
    absent = runs.baseline.ran - run.listed if runs.baseline else ()
    broken = [Result(*test, "failed") for test in absent if cannot_load(run, test)]
    return [*run.tests, *broken]
