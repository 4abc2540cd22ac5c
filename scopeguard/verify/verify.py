"""Runs the baseline's checks on the candidate's code, and tells what happened."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from scopeguard.errors import CannotJudge
from scopeguard.policy.terms import POLICY_PATH, Policy
from scopeguard.report.words import count
from scopeguard.verify.evidence import Evidence, Run
from scopeguard.verify.plan import Plan, Role, writes_report
from scopeguard.verify.runner import run_check
from scopeguard.verify.weigh import listed

TAIL_LINES = 20
_PRIVILEGED_EVENTS = ("pull_request_target", "workflow_run")
_ROLES: dict[Role, str] = {
    "candidate": "",
    "without-new-tests": ", without the patch's new tests",
    "baseline": ", on the baseline",
    "old-tests": ", with the baseline's test files",
    "old-code": ", on the baseline's code",
}

Say = Callable[[Iterable[str]], None]


def require_unprivileged() -> None:
    if (event := os.environ.get("GITHUB_EVENT_NAME")) in _PRIVILEGED_EVENTS:
        raise CannotJudge(
            f"verify runs the candidate's code, and a {event} workflow holds secrets.",
            "Run it in a workflow of its own, on: pull_request",
        )


def require_checks(policy: Policy) -> None:
    if policy.broken:
        raise CannotJudge(*policy.broken, "The baseline's policy is broken. Mend it first.")
    if not policy.checks:
        raise CannotJudge(
            f"There are no checks to run. Policy: {policy.origin}.",
            f"Merge one into {POLICY_PATH} first, such as:",
            "[check.unit]",
            'run = "pytest --junitxml={junit}"',
        )


def gather(plan: Plan, regression: bool, logs: Path | None, say: Say) -> Evidence:
    """Every check runs, whatever became of those before it."""
    say(f"Put back as the baseline has it: {path}" for path in plan.put_back)
    say(f"Changed with leave, and kept: {path}" for path in plan.kept)
    evidence = Evidence(plan.patch.new.tree, plan.policy.id, tuple(plan.put_back), ())
    for name, check in plan.policy.checks.items():
        say(
            f"Check {name} names {path}, and runs with the patch's version of it. "
            "If that file judges the code, add it to [protect.checks]."
            for path in plan.unguarded(check)
        )
        for role, tree in plan.trees(check, regression).items():
            if evidence.run_on(name, tree) is None:
                run, tail = run_check(plan, name, role, tree, logs)
                evidence = evidence._replace(runs=(*evidence.runs, run))
                say(_account(run, tail))
        if regression and writes_report(check):
            runs = {r: evidence.run_on(name, tree) for r, tree in plan.trees(check, True).items()}
            say(_regression(runs["candidate"], runs.get("old-tests"), runs.get("old-code")))
    return evidence


def conclusion(plan: Plan, passed: bool) -> str:
    what = f"{count(len(plan.policy.checks), 'check')} on {(plan.patch.candidate or '')[:7]}"
    what += f", with {count(len(plan.put_back), 'path')} put back" if plan.put_back else ""
    return f"{'Verified' if passed else 'Not verified'}: {what}. Policy: {plan.policy.origin}."


def _account(run: Run, tail: str) -> Iterator[str]:
    outcomes = Counter(test.outcome for test in run.tests)
    parts = [f"{outcomes[o]:,} {o}" for o in ("passed", "failed", "skipped") if outcomes[o]]
    ending = "stopped" if run.exit_code is None else f"exit {run.exit_code}"
    parts.append(f"{ending} in setup" if run.step == "setup" else ending)
    yield f"Check {run.check}{_ROLES[run.role]}: {', '.join(parts)}"
    # Tests are expected to fail on the baseline's code.
    if (run.exit_code != 0 or run.problem) and run.role in ("candidate", "without-new-tests"):
        yield from (f"  | {line}".rstrip() for line in tail.splitlines()[-TAIL_LINES:])


def _regression(now: Run | None, old_tests: Run | None, old_code: Run | None) -> Iterator[str]:
    def labels(run: Run | None, *outcomes: str) -> Counter[str]:
        return Counter(t.label for t in (run.tests if run else ()) if t.outcome in outcomes)

    every = ("passed", "failed", "skipped")
    new = labels(now, *every) - labels(old_tests or now, *every)
    failing = new & labels(old_code, "failed")
    passing = (new - failing) & labels(old_code, "passed")
    headings = {
        "New, and fails on the baseline's code": failing,
        "New, but passes on the baseline's code too, so it shows nothing": passing,
        "New, and did not run on the baseline's code": new - failing - passing,
    }
    for heading, tests in headings.items():
        yield from (f"{heading}: {label}" for label in sorted(tests))
    if new - failing - passing and (broken := sorted(labels(old_code, "failed") - new)):
        yield f"  What failed there instead: {listed(broken)}"
    if not new:
        yield "The patch adds no tests to try on the baseline's code."
