"""Whether evidence vouches for a patch. `verify`, `diff` and `replay` all ask here."""

from collections import Counter
from collections.abc import Iterator, Sequence

from scopeguard.git.patch import Patch
from scopeguard.judge import with_evidence
from scopeguard.model import Report
from scopeguard.policy.terms import Check, Policy
from scopeguard.report.words import count
from scopeguard.rules.evidence import Fault
from scopeguard.verify.evidence import Evidence, Run
from scopeguard.verify.names import named, without_case
from scopeguard.verify.plan import Plan, writes_report

MAX_LISTED = 10


def weighed(report: Report, patch: Patch, policy: Policy, evidence: Evidence | None) -> Report:
    if evidence is None:
        return report
    return with_evidence(report, policy, faults(evidence, Plan(patch, policy, report)))


def faults(evidence: Evidence, plan: Plan) -> list[Fault]:
    """Empty only if every check ran on this very patch, and passed."""
    if reason := _why_stale(evidence, plan):
        return [Fault("stale", reason)]
    if not plan.policy.checks:
        return [Fault("incomplete", "The policy has no checks, so nothing was verified.")]
    found = [
        Fault("incomplete", f"{path} was put back whole, so the change to its code was not tested.")
        for path in plan.untested
    ]
    for name, check in plan.policy.checks.items():
        found += [
            Fault(kind, f"Check {name}: {clause}.")
            for kind, clause in _check_faults(evidence, plan, name, check)
        ]
    return found


def _why_stale(evidence: Evidence, plan: Plan) -> str | None:
    if evidence.tree != plan.patch.new.tree:
        return f"It is for the tree {evidence.tree[:7]}, not {plan.patch.new.tree[:7]}."
    if evidence.policy != plan.policy.id:
        return "It was made under another policy."
    if differing := sorted(set(evidence.put_back) ^ set(plan.put_back)):
        return f"What has to be put back has changed: {listed(differing)}."
    for run in evidence.runs:
        check = plan.policy.checks.get(run.check)
        if check is None or (run.setup, run.command) != (check.setup, check.run):
            return f"Its check {run.check} is not the policy's."
        if run.role == "candidate" and run.tree != plan.tree:
            return "The files that were put back have changed on the baseline."
    return None


def _check_faults(evidence: Evidence, plan: Plan, name: str, check: Check) -> Iterator[Fault]:
    runs = {}
    for role, tree in plan.trees(check).items():
        if (run := evidence.run_on(name, tree)) is None:
            yield Fault("incomplete", f"the evidence is incomplete, as it has no {role} run")
            return
        runs[role] = run
    yield from _run_faults(runs["candidate"], check)
    for required in check.require:
        clause = _unmet(required, runs["candidate"])
        if not clause and (clause := _unmet(required, runs["without-new-tests"])):
            clause += " once the patch's new tests were left out; a namesake cannot stand in for it"
        if not clause and "baseline" in runs:
            clause = _lost(required, runs["baseline"], runs["without-new-tests"])
        if clause:
            yield Fault("failed", f"the required test {required} {clause}")


def _run_faults(run: Run, check: Check) -> Iterator[Fault]:
    failed = [test.label for test in run.tests if test.outcome == "failed"]
    if failed:
        yield Fault("failed", f"{count(len(failed), 'test')} failed: {listed(failed)}")
    elif run.exit_code:
        yield Fault("failed", f"`{run.step}` exited with {run.exit_code}")
    if run.problem is not None:
        yield Fault("incomplete", run.problem)
    elif run.exit_code is None or (run.step == "setup" and run.exit_code == 0):
        yield Fault("incomplete", "it did not finish")
    elif writes_report(check) and all(test.outcome == "skipped" for test in run.tests):
        yield Fault("incomplete", "every test was skipped" if run.tests else "no tests ran")


def _unmet(required: str, run: Run) -> str | None:
    outcomes = {test.outcome for test in named(required, run.tests)}
    if outcomes == {"passed"}:
        return None
    return "failed" if "failed" in outcomes else "was skipped" if outcomes else "did not run"


def _lost(required: str, baseline: Run, now: Run) -> str | None:
    """Of several tests with one name, each that the baseline runs must still run."""

    def tests(run: Run) -> Counter[str]:
        found = named(required, run.tests)
        with_cases = {without_case(test).label for test in found if without_case(test) != test}
        return Counter([*with_cases, *(test.label for test in found if without_case(test) == test)])

    if not tests(baseline) and required.isidentifier():
        return "is one of several by that name, and none runs on the baseline; name its file too"
    lost = sorted(tests(baseline) - tests(now))
    return f"did not run as {listed(lost)}" if lost else None


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MAX_LISTED:,} more" if len(names) > MAX_LISTED else ""
    return ", ".join(names[:MAX_LISTED]) + more
