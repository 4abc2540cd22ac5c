"""Applies evidence to a report. It can add findings and inform them, and never lifts one."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Patch
from scopeguard.judge import judge, with_evidence
from scopeguard.model import Report
from scopeguard.policy.terms import Policy
from scopeguard.rules.evidence import Fault, reporting_missing
from scopeguard.verify.evidence import Evidence, read_evidence
from scopeguard.verify.faults import faults, listed
from scopeguard.verify.old_tests import with_old_tests
from scopeguard.verify.plan import Plan
from scopeguard.verify.runs import absent_roles, runs_of
from scopeguard.verify.saved import last_evidence

Judge = Callable[[Patch, Policy], Report]


class Assessment(NamedTuple):
    report: Report
    open: list[Fault]  # whatever level the policy gives their findings
    accepted: list[Fault]  # missing tests that an owner approved, or that the policy lets go


def assess(evidence: Evidence, plan: Plan, judge_again: Judge = judge) -> Assessment:
    found, report, policy = faults(evidence, plan), plan.report, plan.policy
    final = [fault for fault in found if fault.kind != "missing"]
    missing = [fault for fault in found if fault.kind == "missing"]
    accepted: list[Fault] = []
    if missing:
        report = judge_again(plan.patch, reporting_missing(missing, policy))
        if _accepts_missing(report, policy):
            missing, accepted = [], missing
    report = with_evidence(report, policy, final)
    if not any(fault.kind == "stale" for fault in found):
        report = _informed(report, evidence, plan)
    report = report._replace(tests="failed" if final or missing else "passed")
    return Assessment(report, [*final, *missing], accepted)


def _accepts_missing(report: Report, policy: Policy) -> bool:
    if own := [finding for finding in report.findings if finding.rule == "evidence"]:
        return not any(finding.fails for finding in own)
    # Turning the whole rule off hides its findings, and does not make the tests pass.
    return policy.levels["evidence.missing"] == "off" and policy.is_on("evidence")


def judged_with(patch: Patch, policy: Policy, evidence: Evidence | None) -> Report:
    report = judge(patch, policy)
    return assess(evidence, Plan(patch, policy, report)).report if evidence else report


def with_missing_tests(patch: Patch, policy: Policy, file: Path | None) -> Policy:
    """For `approve`: a policy that reports the tests that this evidence, or the last, misses."""
    evidence = read_evidence(file, patch) if file else last_evidence(patch.repo)
    if evidence is None or (evidence.tree != patch.new.tree and not file):
        return policy
    found = faults(evidence, Plan(patch, policy, judge(patch, policy, excerpts=False)))
    if file and found and found[0].kind == "stale":
        raise CannotJudge(f"{file} is stale. {found[0].sentence}", "Run `scopeguard verify` again.")
    return reporting_missing([fault for fault in found if fault.kind == "missing"], policy)


def _informed(report: Report, evidence: Evidence, plan: Plan) -> Report:
    complete = (name for name in plan.policy.checks if not absent_roles(evidence, plan, name))
    checks = [runs_of(evidence, plan, name) for name in complete]
    findings = with_old_tests(report.findings, checks, plan)
    if evidence.version > 1:
        return report._replace(findings=findings)
    # It ran the baseline's version of no other file than those that it put back.
    findings = [f if f.path in evidence.put_back else f._replace(old_test=None) for f in findings]
    return report._replace(
        findings=findings, notices=(*report.notices, *_unchecked(evidence, plan))
    )


def _unchecked(evidence: Evidence, plan: Plan) -> Iterator[str]:
    yield (
        "The evidence is of version 1. It does not show that every test of the baseline ran "
        "again, nor that the old tests pass alone. `scopeguard verify` now checks both."
    )
    then, now = set(evidence.put_back), set(plan.changes.put_back)
    if now - then:
        yield f"It ran the patch's version of what is now put back: {listed(sorted(now - then))}."
    if then - now:
        yield f"It ran the baseline's version of what may now stay: {listed(sorted(then - now))}."
