"""What `verify` says: before its runs, of each run, and at the end."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from scopeguard.model import count
from scopeguard.policy.terms import Check
from scopeguard.verify.evidence import Role, Run
from scopeguard.verify.plan import Plan
from scopeguard.verify.recorded import Assessment
from scopeguard.verify.regression import OnOldCode
from scopeguard.verify.results import Test

TAIL_LINES = 20
MAX_LINE = 500
MAX_FAULTS = 25

_PURPOSES: dict[Role, str] = {
    "baseline": "the baseline, to list the tests that must run again",
    "baseline-again": "the baseline again, to see which names change from run to run",
    "candidate": "the candidate",
    "without-new-tests": "the old tests alone, without the patch's new tests and test data",
    "old-tests": "the new code without the approved changes to tests and settings",
    "old-code": "the new tests on the baseline's code",
}
_PLACES: dict[Role, str] = {
    "baseline": ", on the baseline",
    "baseline-again": ", on the baseline again",
    "candidate": "",
    "without-new-tests": ", without the patch's new tests",
    "old-tests": ", with the baseline's test files",
    "old-code": ", on the baseline's code",
}
_ON_OLD_CODE: dict[OnOldCode, str] = {
    "fails": "New, and fails on the baseline's code",
    "cannot-load": "New, and cannot load on the baseline's code",
    "passes": "New, but passes on the baseline's code too, so it shows nothing",
    "did-not-run": "New, and did not run on the baseline's code",
}


def opening(plan: Plan) -> Iterator[str]:
    yield from (f"Put back as the baseline has it: {path}" for path in plan.changes.put_back)
    yield from (f"Kept, as its change is approved or allowed: {p}" for p in plan.changes.kept)
    if not any(check.writes_report for check in plan.policy.checks.values()):
        yield "No check writes a {report}, so a test that is skipped or missing cannot be seen."
    for name, check in plan.policy.checks.items():
        for path in _unprotected(check, plan):
            yield (
                f"Check {name} names {path}, and runs with the patch's version of it. "
                "If that file judges the code, add it to [protect.checks]."
            )


def _unprotected(check: Check, plan: Plan) -> list[str]:
    """Changed files that a check's commands name. Only a person can tell judge from subject."""
    words = re.findall(r"[\w./+@-]+", f"{check.setup} {check.run}")
    changed = {word.removeprefix("./") for word in words} & plan.patch.by_path.keys()
    return sorted(filter(plan.changes.is_source, changed.difference(plan.changes.put_back)))


def starting(check: str, role: Role) -> str:
    return f"Running {check}: {_PURPOSES[role]}"


def reused(run: Run) -> str:
    return f"{_summary(run)} (reused)"


def finished(run: Run, tail: str, seconds: float) -> Iterator[str]:
    yield f"{_summary(run)} ({seconds:.1f} s)"
    if run.role == "baseline" and run.finished and not run.tests:
        yield "It lists no tests there, so all that the test files declare must run."
    must_pass = run.role in ("candidate", "without-new-tests")  # elsewhere failures are expected
    if run.problem or not run.finished or (must_pass and run.exit_code):
        yield from (f"  | {line[:MAX_LINE]}".rstrip() for line in tail.splitlines()[-TAIL_LINES:])


def _summary(run: Run) -> str:
    outcomes = Counter(test.outcome for test in run.tests)
    parts = [f"{outcomes[o]:,} {o}" for o in ("passed", "failed", "skipped") if outcomes[o]]
    ending = "stopped" if run.exit_code is None else f"exit {run.exit_code}"
    parts.append(f"{ending} in setup" if run.step == "setup" else ending)
    return f"Check {run.check}{_PLACES[run.role]}: {', '.join(parts)}"


def regression(tests: Mapping[Test, OnOldCode]) -> Iterator[str]:
    for outcome, heading in _ON_OLD_CODE.items():
        yield from (f"{heading}: {test.label}" for test in sorted(tests) if tests[test] == outcome)
    if not tests:
        yield "The patch adds no tests to try on the baseline's code."


def result(assessment: Assessment) -> Iterator[str]:
    report = assessment.report
    for heading, faults in (("Accepted. ", assessment.accepted), ("", assessment.open)):
        yield from (heading + fault.sentence for fault in faults[:MAX_FAULTS])
        if len(faults) > MAX_FAULTS:
            more = len(faults) - MAX_FAULTS
            yield f"{heading}And {more:,} more; `scopeguard diff --evidence FILE --all` lists them."
    if any(fault.kind == "missing" for fault in assessment.open):
        yield "If that is intended, an owner can approve it: by review, or `scopeguard approve`."
    for finding in report.findings:
        place = f"{finding.path}:{finding.line}" if finding.line else finding.path
        if finding.old_test == "fails":
            what = f"{place}, {finding.subject}" if finding.subject else place
            yield f"Read this edit closely, since the old test fails on the new code: {what}"
        elif finding.rule == "tampering" and finding.fails:
            yield f"Open tampering finding, which no run can refute: {place}: {finding.message}"


def conclusion(plan: Plan, passed: bool) -> str:
    patch, put_back = plan.patch, plan.changes.put_back
    what = patch.candidate[:7] if patch.candidate else f"the uncommitted tree {patch.new.tree[:7]}"
    what += "" if patch.direct else ", which is the same as the baseline"
    what += f", with {count(len(put_back), 'path')} put back" if put_back else ""
    checks = count(len(plan.policy.checks), "check")
    verdict = "Verified" if passed else "Not verified"
    return f"{verdict}: {checks} on {what}. Policy: {plan.policy.origin}."
