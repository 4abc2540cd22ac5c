"""Every test that ran on the baseline must run again, unless an approved change accounts for it."""

from collections.abc import Iterator

from scopeguard.model import Finding
from scopeguard.verify.comparison import RunComparison
from scopeguard.verify.evidence import Run
from scopeguard.verify.intruders import intruders
from scopeguard.verify.names import is_within, suite_is_file, without_case
from scopeguard.verify.plan import Plan
from scopeguard.verify.results import Test
from scopeguard.verify.runs import Runs, cannot_load
from scopeguard.verify.subjects import Subjects
from scopeguard.verify.unlisted import unlisted_tests


def missing_tests(runs: Runs, plan: Plan) -> Iterator[tuple[Test, str]]:
    """Each test that is not accounted for, and the end of a sentence about it."""
    if runs.baseline is None:
        return
    comparison = RunComparison(runs.baseline, runs.baseline_again, plan.changes.moves)
    alone, subjects = runs.without_new_tests, Subjects(plan.patch, plan.changes.lifted)
    gone, gone_alone = comparison.lost_in(runs.candidate), comparison.lost_in(alone)
    gone_as_it_was = comparison.lost_in(runs.old_tests)
    still_run = set(map(without_case, runs.candidate.ran))

    def is_approved(finding: Finding, test: Test) -> bool:
        """An approved edit of a test is no reason for it to be skipped, or to vanish whole."""
        if finding.kind == "disabled" or _is_skipped(test, runs.candidate):
            return finding.kind == "disabled"
        if finding.kind == "unread" or without_case(test) in still_run:
            return True
        return finding.kind == "removed" and not subjects.vanished(finding, test, runs.candidate)

    for test in sorted(gone):
        # It still runs on the new code, so only the approved changes can have stopped it.
        is_explained = test not in gone_as_it_was and test in gone_alone and _loaded(alone, test)
        if is_explained and not plan.keeps_new_data:
            continue
        if not any(is_approved(finding, test) for finding in subjects.naming(test)):
            yield test, f"ran on the baseline, and {_fate(test, runs.candidate)}"
    for test in sorted(gone_alone.keys() - gone.keys() - runs.old_tests.passed.keys()):
        if not subjects.is_edited(test):
            yield test, f"ran on the baseline, and {_fate(test, alone)} without the new tests"
    for test in _mended_by_additions(runs, runs.baseline, plan, subjects):
        yield test, "fails as the baseline has it, and no approved change is about it"
    for test in _skipped_unseen(runs, runs.baseline, plan):
        yield test, "is skipped, and the baseline's run broke before it came to that test"
    if runs.version == 1:  # its runs were on other trees
        return
    for test in unlisted_tests(runs, runs.baseline, plan):
        yield test, "did not run, and the baseline's run broke before it came to that test"
    for test in intruders(alone, runs.baseline, comparison, plan):
        yield test, "is new in a source file, and the old tests could not be run without it"


def _mended_by_additions(runs: Runs, baseline: Run, plan: Plan, subjects: Subjects) -> list[Test]:
    """An approved file stays whole, so a test that it gains could be what mends an old one."""
    mended = runs.old_tests.failed & runs.without_new_tests.passed
    if not mended:
        return []
    edited: set[Test] = set()
    for finding in plan.changes.lifted:
        tests = [test for test in baseline.listed if test.name and subjects.is_about(finding, test)]
        if finding.rule == "tests" and finding.subject and tests:
            edited.update(map(without_case, tests))
        elif not plan.keeps_new_data:
            return []  # a change to a helper, to data or to settings may mend any test
    return [test for test in sorted(mended) if without_case(test) not in edited]


def _loaded(run: Run, test: Test) -> bool:
    return run.finished and run.problem is None and not cannot_load(run, test)


def _fate(test: Test, run: Run) -> str:
    return "is now skipped" if _is_skipped(test, run) else "did not run"


def _is_skipped(test: Test, run: Run) -> bool:
    return test in run.skipped or any(is_within(test, suite) for suite in run.skipped_suites)


def _skipped_unseen(runs: Runs, baseline: Run, plan: Plan) -> Iterator[Test]:
    """A baseline that fails may have stopped early, and so may list only some of its tests."""
    if baseline.exit_code == 0 and baseline.problem is None and not baseline.broken_suites:
        return
    known = set(map(without_case, baseline.listed))
    moved = {move.new_path for move in plan.changes.moves}.union(plan.changes.kept)
    names = {test.name for test in known if test.name}
    for test in sorted(runs.without_new_tests.skipped):
        is_moved = without_case(test).name in names and any(
            suite_is_file(test.suite, path) is not False for path in moved
        )
        if without_case(test) not in known and not is_moved:
            yield test
