"""One check's runs, picked out of the evidence by what each is for."""

from typing import NamedTuple

from scopeguard.verify.evidence import Evidence, Role, Run
from scopeguard.verify.names import is_within
from scopeguard.verify.plan import Plan
from scopeguard.verify.results import Test


class Runs(NamedTuple):
    candidate: Run
    without_new_tests: Run
    old_tests: Run  # `without_new_tests`, unless approved changes called for a run of its own
    baseline: Run | None  # None for a check with no report, and in most evidence of version 1
    baseline_again: Run | None
    version: int  # of the evidence


def absent_roles(evidence: Evidence, plan: Plan, check: str) -> list[Role]:
    trees = plan.trees(plan.policy.checks[check])
    if evidence.version == 1:  # it needed no other run, and built its trees by other rules
        return [] if evidence.run_as(check, "candidate") else ["candidate"]
    return [role for role, tree in trees.items() if evidence.run_on(check, tree) is None]


def runs_of(evidence: Evidence, plan: Plan, check: str) -> Runs:
    """No role may be absent."""
    if evidence.version == 1:
        candidate = evidence.run_as(check, "candidate")
        alone = evidence.run_as(check, "without-new-tests") or candidate
        old_tests = evidence.run_as(check, "old-tests")
        baseline = evidence.run_as(check, "baseline")
    else:
        candidate = evidence.run_on(check, plan.candidate)
        alone = evidence.run_on(check, plan.without_new_tests)
        old_tests = evidence.run_on(check, plan.old_tests)
        baseline = evidence.run_on(check, plan.patch.old.tree)
    assert candidate and alone
    if not plan.policy.checks[check].writes_report:
        baseline = None
    again = evidence.run_as(check, "baseline-again")
    return Runs(candidate, alone, old_tests or alone, baseline, again, evidence.version)


def cannot_load(run: Run, test: Test) -> bool:
    """Whether a test that a run does not list is absent because its suite, or the build, broke."""
    did_not_build = run.finished and bool(run.exit_code) and not run.tests
    return did_not_build or any(is_within(test, suite) for suite in run.broken_suites)
