"""Why evidence does not vouch for a patch. `verify`, `diff` and `replay` all ask here."""

from collections.abc import Iterator, Sequence

from scopeguard.model import count
from scopeguard.policy.terms import Check
from scopeguard.rules.evidence import Fault
from scopeguard.verify.evidence import Evidence, Run
from scopeguard.verify.missing import missing_tests
from scopeguard.verify.names import is_required, is_within, suite_is_file, without_case
from scopeguard.verify.plan import Plan
from scopeguard.verify.results import Test
from scopeguard.verify.runs import Runs, absent_roles, runs_of
from scopeguard.verify.subjects import Subjects

MAX_LISTED = 10
_ALONE = " without the patch's new tests and test data"


def faults(evidence: Evidence, plan: Plan) -> list[Fault]:
    """Empty only if every check ran on this very patch, and passed."""
    if reason := _why_stale(evidence, plan):
        return [Fault("stale", reason)]
    if not plan.policy.checks:
        return [Fault("incomplete", "The policy has no checks, so nothing was verified.")]
    found = [
        Fault("incomplete", f"{path} was put back whole, so the change to its code was not tested.")
        for path in evidence.put_back
        if plan.changes.is_source(path)
    ]
    for name in plan.policy.checks:
        found += [
            fault._replace(sentence=f"Check {name}: {fault.sentence}.")
            for fault in _check_faults(evidence, plan, name)
        ]
    return found


def _why_stale(evidence: Evidence, plan: Plan) -> str | None:
    patch, put_back = plan.patch, set(evidence.put_back)
    if evidence.tree != patch.new.tree:
        return f"It is for the tree {evidence.tree[:7]}, not {patch.new.tree[:7]}."
    if evidence.policy != plan.policy.id:
        return "It was made under another policy."
    if patch.conflicts:
        return "The patch now conflicts with the baseline."
    if evidence.version == 1:  # made under rules that put other files back
        differing = (put_back - patch.by_path.keys()) | put_back.intersection(plan.changes.kept)
    else:
        differing = put_back.symmetric_difference(plan.changes.put_back)
    if differing:
        return f"What has to be put back has changed: {listed(sorted(differing))}."
    trees = dict.fromkeys(["baseline", "baseline-again"], patch.old.tree)
    trees["candidate"] = plan.reverting(put_back)
    for run in evidence.runs:
        check = plan.policy.checks.get(run.check)
        if check is None or (run.setup, run.command) != (check.setup, check.run):
            return f"Its check {run.check} is not the policy's."
        if run.tree != trees.get(run.role, run.tree):
            return "The baseline has changed."
    return None


def _check_faults(evidence: Evidence, plan: Plan, name: str) -> Iterator[Fault]:
    if absent := absent_roles(evidence, plan, name):
        yield Fault("incomplete", f"the evidence is incomplete, as it has no {absent[0]} run")
        return
    check, runs = plan.policy.checks[name], runs_of(evidence, plan, name)
    yield from _candidate_faults(runs.candidate, runs.baseline, check)
    yield from _faults_alone(runs, plan)
    yield from _required_faults(runs, check)
    if not runs.candidate.tests:  # that is a fault already, and every test would be missing
        return
    if runs.baseline and not runs.baseline.finished:
        why = runs.baseline.problem or f"`setup` exited with {runs.baseline.exit_code}"
        yield Fault("missing", f"which tests ran on the baseline is unknown, since there {why}")
    if runs.baseline and runs.baseline.finished:
        judging = (runs.candidate, runs.without_new_tests, runs.old_tests)
        written = {path for run in judging for path in run.rewritten}
        for path in filter(plan.changes.is_judge, sorted(written - {*runs.baseline.rewritten})):
            yield Fault("missing", f"the run rewrote {path}, which the baseline's did not", path)
        yield from _stand_ins(runs.baseline, plan)
    still_run = set(map(without_case, runs.without_new_tests.ran))
    for test, clause in missing_tests(runs, plan):
        # The cases of a required test may vanish with approval, and the test itself may not.
        required = any(is_required(test, each) for each in check.require)
        is_final = required and without_case(test) not in still_run
        yield Fault("failed" if is_final else "missing", f"{test.label} {clause}", test.label)


def _stand_ins(baseline: Run, plan: Plan) -> Iterator[Fault]:
    """A test file that loaded without the patch's new module had another of that name."""
    suites = {test.suite for test in baseline.ran if test.name}
    for path, users in plan.changes.awaited_modules().items():
        loaded = [user for user in users if any(suite_is_file(each, user) for each in suites)]
        if loaded:
            yield Fault("missing", f"{path} stands in for a module that {loaded[0]} imported", path)


def _candidate_faults(run: Run, baseline: Run | None, check: Check) -> Iterator[Fault]:
    if failed := sorted(run.failed.elements()):
        before = baseline.failed & run.failed if baseline else ()
        also = f" ({len(before):,} failed on the baseline too)" if before else ""
        yield Fault("failed", _failed(failed) + also)
    elif run.exit_code:
        yield Fault("failed", f"`{run.step}` exited with {run.exit_code}")
    if run.problem is not None:
        yield Fault("incomplete", run.problem)
    elif not run.finished and not run.exit_code:
        yield Fault("incomplete", "it did not finish")
    elif check.writes_report and not run.ran:
        was_skipped = any(test.name for test in run.listed)
        yield Fault("incomplete", "every test was skipped" if was_skipped else "no tests ran")


def _faults_alone(runs: Runs, plan: Plan) -> Iterator[Fault]:
    """An old test must pass as the baseline has it, or with only the approved changes."""
    alone, baseline = runs.without_new_tests, runs.baseline
    if alone is runs.candidate or _is_green(alone) or _is_green(runs.old_tests):
        return
    # What cannot even load alone is reported as missing, which an owner may know to be harmless.
    absent = [test for test in baseline.ran - alone.listed if test.name] if baseline else []
    failed = [
        test
        for test in sorted((alone.failed - runs.candidate.failed).elements())
        if test.name or not any(is_within(each, test.suite) for each in absent)
    ]
    if runs.old_tests is not alone:
        subjects = Subjects(plan.patch, plan.changes.lifted)
        old = {*runs.old_tests.listed, *(baseline.listed if baseline else ())}
        old -= runs.old_tests.passed.keys()
        edited = set(filter(subjects.is_edited, old.intersection(failed)))
        failed = [test for test in failed if test in old and test not in edited]
        # An edited test may need new data, which is left out too. It may not need a new test.
        if {*map(without_case, runs.candidate.ran)} - {*map(without_case, alone.listed)}:
            for test in sorted(edited):
                yield Fault("missing", f"{test.label} fails{_ALONE}", test.label)
    # Runners fail when they find no test, as they do without a project's first ones.
    is_silent = not alone.failed and (alone.ran or baseline is None)
    if failed:
        yield Fault("failed", f"{_failed(failed)},{_ALONE}")
    elif is_silent and not runs.candidate.exit_code:
        why = alone.problem or f"`{alone.step}` exited with {alone.exit_code}"
        yield Fault("failed", f"{why},{_ALONE}")


def _is_green(run: Run) -> bool:
    """New code lowers the coverage of the old tests, and that is no failure of theirs."""
    excused = run.short_of_coverage and bool(run.ran)
    is_sound = run.finished and run.problem is None and not run.failed
    return is_sound and (run.exit_code == 0 or excused)


def _required_faults(runs: Runs, check: Check) -> Iterator[Fault]:
    for required in check.require:
        clause = _unmet(required, runs.candidate)
        alone = _unmet(required, runs.old_tests) and _unmet(required, runs.without_new_tests)
        if alone and not clause:
            clause = f"{alone}{_ALONE}; a namesake cannot stand in for it"
        if clause:
            yield Fault("failed", f"the required test {required} {clause}")


def _unmet(required: str, run: Run) -> str | None:
    outcomes = {result.outcome for result in run.tests if is_required(result.test, required)}
    if outcomes == {"passed"}:
        return None
    return "failed" if "failed" in outcomes else "was skipped" if outcomes else "did not run"


def _failed(tests: Sequence[Test]) -> str:
    return f"{count(len(tests), 'test')} failed: {listed([test.label for test in tests])}"


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MAX_LISTED:,} more" if len(names) > MAX_LISTED else ""
    return ", ".join(names[:MAX_LISTED]) + more
