"""What the patch's new tests show about the baseline's code."""

from typing import Literal

from scopeguard.verify.comparison import RunComparison
from scopeguard.verify.evidence import Evidence, Run
from scopeguard.verify.names import without_case
from scopeguard.verify.plan import Plan
from scopeguard.verify.results import Test
from scopeguard.verify.runs import Runs, cannot_load, runs_of

OnOldCode = Literal["fails", "cannot-load", "passes", "did-not-run"]
SHOWS_A_CHANGE: tuple[OnOldCode, ...] = ("fails", "cannot-load")


def new_tests(evidence: Evidence, plan: Plan) -> dict[Test, OnOldCode]:
    """Each test that is new, or that has gained what fails on the baseline's code."""
    checks = (_of_check(evidence, plan, name) for name in plan.policy.checks)
    found = [item for tests in checks for item in tests.items()]
    return dict(sorted(found, key=lambda item: item[1] in SHOWS_A_CHANGE))  # the last one counts


def _of_check(evidence: Evidence, plan: Plan, check: str) -> dict[Test, OnOldCode]:
    runs, old_code = runs_of(evidence, plan, check), evidence.run_on(check, plan.old_code)
    if runs.baseline is None or old_code is None:
        return {}
    found = _on_old_code(_added(runs, runs.baseline, plan), runs.baseline, old_code)
    extended = runs.baseline.passed & runs.candidate.passed
    newly_failing = old_code.failed - runs.baseline.failed
    return found | dict.fromkeys(extended & newly_failing, "fails")


def _added(runs: Runs, baseline: Run, plan: Plan) -> list[Test]:
    """Not one that moved, nor one that the baseline has and skips, or could not load."""
    comparison = RunComparison(baseline, runs.baseline_again, plan.changes.moves)
    _, gained = comparison.differences(runs.candidate)
    _, not_added = comparison.differences(runs.old_tests)
    return sorted((gained - not_added) & runs.candidate.passed)


def _on_old_code(tests: list[Test], baseline: Run, old_code: Run) -> dict[Test, OnOldCode]:
    failed, passed = old_code.failed, old_code.passed
    # The cases of a new test may have other names in each run.
    failed_anew = {*map(without_case, failed)} - {*map(without_case, baseline.listed)}

    def outcome(test: Test) -> OnOldCode:
        if test in failed or (test not in passed and without_case(test) in failed_anew):
            return "fails"
        if test in passed:
            return "passes"
        is_news = cannot_load(old_code, test) and not cannot_load(baseline, test)
        return "cannot-load" if is_news else "did-not-run"

    return {test: outcome(test) for test in tests}
