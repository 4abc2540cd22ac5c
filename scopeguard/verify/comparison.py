"""Which of the baseline's tests a later run lacks, allowing for moves and for changing names."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from scopeguard.verify.changes import Move
from scopeguard.verify.evidence import Run
from scopeguard.verify.names import case_of, is_test, is_within, suite_is_file, without_case
from scopeguard.verify.results import Test

_NUMBER = re.compile(r"[0-9a-fA-Fx]*[0-9][0-9a-fA-Fx]*")


class RunComparison:
    def __init__(self, baseline: Run, again: Run | None, moves: Sequence[Move]) -> None:
        self._baseline = baseline
        self._moves = moves
        self._unstable = _unstable(baseline, again) if again else set()

    def lost_in(self, run: Run) -> Counter[Test]:
        lost, _ = self.differences(run)
        return lost

    def may_be_unstable(self, run: Run) -> bool:
        """Whether a lost test has a new neighbour, which could be itself under another name."""
        lost, gained = self.differences(run)
        return not {*map(_neighbours, lost - run.listed)}.isdisjoint(map(_neighbours, gained))

    def differences(self, run: Run) -> tuple[Counter[Test], Counter[Test]]:
        """What ran only on the baseline, and what ran only here. Each test stands in for one."""
        lost, gained = self._baseline.ran - run.ran, run.ran - self._baseline.ran
        for suite in self._baseline.broken_suites:  # now that it loads, its tests take its place
            if Test(suite, "") not in run.skipped and any(
                is_within(test, suite) for test in gained
            ):
                lost.pop(Test(suite, ""), None)
        groups = {test.suite for test in gained}
        for test in self._baseline.failed:  # Node reports a group that broke as one test
            if test.name in groups or f"{test.suite} > {test.name}" in groups:
                lost.pop(test, None)
        for old_path, old_subject, new_path, new_subject in self._moves:
            olds, news = _at(lost, old_path, old_subject), _at(gained, new_path, new_subject)
            _cancel(lost, olds, gained, news, case_of if old_subject else lambda test: test.name)
            lost, gained = (+lost, +gained) if olds and news else (lost, gained)
        _cancel(lost, self._unstable & lost.keys(), gained, list(gained), _neighbours)
        return +lost, +gained


def _at(tests: Counter[Test], path: str, subject: str) -> list[Test]:
    if subject:
        return [test for test in tests if is_test(test, path, subject)]
    return [test for test in tests if suite_is_file(test.suite, path) is not False]


def _cancel(
    lost: Counter[Test],
    olds: Iterable[Test],
    gained: Counter[Test],
    news: Iterable[Test],
    key: Callable[[Test], Hashable],
) -> None:
    """Takes pairs that have the same key out of `lost` and `gained`."""
    spare: dict[Hashable, list[Test]] = defaultdict(list)
    for test in news:
        spare[key(test)] += [test] * gained[test]
    for test in sorted(olds):
        while lost[test] and spare[key(test)]:
            lost[test] -= 1
            gained[spare[key(test)].pop()] -= 1


def _unstable(one: Run, other: Run) -> set[Test]:
    """Names that two runs of one tree disagree on, and those that may agree only by chance."""
    if not other.tests or other.broken_suites != one.broken_suites:
        return set()  # a run that broke shows nothing of the kind
    shapes = {_shape(test) for test in one.listed - other.listed}
    return {test for test in one.listed if _shape(test) in shapes}


def _shape(test: Test) -> Test:
    """With the numbers in its case, or in a title that has none, masked."""
    base, case = without_case(test).name, case_of(test)
    name = base + _NUMBER.sub("#", case) if case else _NUMBER.sub("#", base)
    return Test(_NUMBER.sub("#", test.suite), name)


def _neighbours(test: Test) -> Test:
    """The same for the cases of one test, or else for the plain tests of one suite."""
    return Test(_NUMBER.sub("#", test.suite), without_case(test).name if case_of(test) else "")
