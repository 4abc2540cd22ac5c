"""Makes the runs that a patch needs, and no others."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from scopeguard.verify import wording
from scopeguard.verify.comparison import RunComparison
from scopeguard.verify.evidence import Evidence, Role, Run
from scopeguard.verify.missing import missing_tests
from scopeguard.verify.plan import Plan
from scopeguard.verify.runner import run_check
from scopeguard.verify.runs import Runs, runs_of
from scopeguard.verify.saved import save_runs, saved_runs

Say = Callable[[Iterable[str]], None]


class Options(NamedTuple):
    regression: bool  # also try the new tests on the baseline's code
    fresh: bool  # reuse no saved run
    logs: Path | None


def gather(plan: Plan, options: Options, say: Say) -> Evidence:
    """Every check runs, whatever became of those before it."""
    runs = [run for name in plan.policy.checks for run in _Check(plan, name, options, say).run()]
    return Evidence(plan.patch.new.tree, plan.policy.id, tuple(plan.changes.put_back), tuple(runs))


class _Check:
    def __init__(self, plan: Plan, name: str, options: Options, say: Say) -> None:
        self._plan, self._name, self._options, self._say = plan, name, options, say
        self._check = plan.policy.checks[name]
        self._evidence = Evidence(plan.patch.new.tree, plan.policy.id, (), ())

    def run(self) -> tuple[Run, ...]:
        plan, trees = self._plan, self._plan.trees(self._check)
        baseline = trees.pop("baseline", None)
        # The baseline comes first, before any of the candidate's code has run on this machine.
        if baseline and baseline != plan.candidate:
            self._reuse(baseline)
            self._need("baseline", baseline)
            self._save()
        # Roles that have the same tree share a run, under the name of the last.
        for tree, role in {tree: role for role, tree in trees.items()}.items():
            self._need(role, tree)
        if not baseline:
            return self._evidence.runs
        if self._misses_tests() and self._names_may_change():
            self._run_baseline_again()
        if self._misses_tests():  # approved settings may account for them
            self._need("old-tests", plan.old_tests)
        if self._options.regression:
            self._need("old-code", plan.old_code)
        if plan.candidate != baseline:  # once it is merged, it is the next baseline
            save_runs(plan.patch.repo, self._check, self._runs.candidate)
        return self._evidence.runs

    @property
    def _runs(self) -> Runs:
        return runs_of(self._evidence, self._plan, self._name)

    def _need(self, role: Role, tree: str) -> None:
        if self._evidence.run_on(self._name, tree) is None:
            self._make(role, tree)

    def _make(self, role: Role, tree: str) -> None:
        self._say([wording.starting(self._name, role)])
        began = time.monotonic()
        run, tail = run_check(self._plan, self._name, role, tree, self._options.logs)
        self._say(wording.finished(run, tail, time.monotonic() - began))
        self._evidence = self._evidence.with_run(run)

    def _reuse(self, tree: str) -> None:
        if not self._options.fresh:
            for run in saved_runs(self._plan.patch.repo, self._name, self._check, tree):
                self._say([wording.reused(run)])
                self._evidence = self._evidence.with_run(run)

    def _save(self) -> None:
        runs = [self._evidence.run_as(self._name, role) for role in ("baseline", "baseline-again")]
        if runs[0]:
            save_runs(self._plan.patch.repo, self._check, *filter(None, runs))

    def _misses_tests(self) -> bool:
        return bool(self._runs.candidate.tests) and any(missing_tests(self._runs, self._plan))

    def _names_may_change(self) -> bool:
        runs = self._runs
        assert runs.baseline
        comparison = RunComparison(runs.baseline, runs.baseline_again, self._plan.changes.moves)
        return any(map(comparison.may_be_unstable, (runs.candidate, runs.without_new_tests)))

    def _run_baseline_again(self) -> None:
        self._make("baseline-again", self._plan.patch.old.tree)
        self._save()
