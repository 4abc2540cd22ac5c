"""A baseline that breaks lists only some of its tests. Then the test files say which must run."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath

from scopeguard.git.snapshot import Snapshot
from scopeguard.markers.parsed import ParsedSource
from scopeguard.markers.search import ending_of, words
from scopeguard.markers.tampering.signs import GRAMMARS
from scopeguard.suites.languages import language_of
from scopeguard.verify.contents import content, paths_in
from scopeguard.verify.evidence import Run
from scopeguard.verify.names import SCRIPT, is_test, suite_is_file, without_case
from scopeguard.verify.plan import Plan
from scopeguard.verify.results import Test
from scopeguard.verify.runs import Runs
from scopeguard.verify.subjects import subjects_in

_STOPS_EARLY = re.compile(r" (-[qsv]*x[qsv]*\b|--?(exitfirst|maxfail|fail-?fast|bail|stop-on-))")
_NOT_TESTED = re.compile(r"(^|/)(examples|benches)/.*\.rs$")
# The test reader takes `if (ON) test(...)` and `ON && test(...)` for plain statements.
_GUARDED = r"""(?:\)|&&|\|\||\?|\belse)[ \t]*(?:test|it)\(\s*(?:'([^'\n]+)'|"([^"\n]+)")"""


def unlisted_tests(runs: Runs, baseline: Run, plan: Plan) -> Iterator[Test]:
    """Those that the old test files declare, and that no run of them lists."""
    if baseline.exit_code == 0 and baseline.ran:
        return
    collectors = cache(plan.changes.graph.collectors)
    alone = _Declared(plan.side(plan.without_new_tests), runs.without_new_tests, baseline)
    candidate = _Declared(plan.side(plan.candidate), runs.candidate)
    known = set(map(without_case, baseline.listed))
    unknown = (test for test in runs.old_tests.ran if without_case(test) not in known)
    broken = baseline.broken_suites
    stopped = not baseline.ran or (not broken and any(unknown))

    def was_not_reached(path: str) -> bool:
        if any(suite_is_file(suite, path) is not False for suite in broken):
            return True
        return stopped or any(map(_STOPS_EARLY.search, collectors(path)))

    @cache
    def is_run(suffix: str, runs_of_file: frozenset[str]) -> bool:
        """Whether the check ran some file that no other run collects than this one's do."""
        alike = (path for path in paths_in(candidate.side) if path.endswith(suffix))
        return any(
            frozenset() < collectors(path) <= runs_of_file and candidate.split(path)[0]
            for path in alike
        )

    for path in paths_in(alone.side):
        if not (language_of(path) and collectors(path) and was_not_reached(path)):
            continue
        listed, absent = alone.split(path)
        is_built = listed or _is_always_built(path, content(alone.side, path))
        if absent and is_built and is_run(PurePosixPath(path).suffix, collectors(path)):
            yield from (Test(path, subject) for subject in absent)


class _Declared:
    """The tests of a tree's files, against those that some runs list."""

    def __init__(self, side: Snapshot, *runs: Run) -> None:
        self.side = side
        self._listed = {test for run in runs for test in run.listed}
        self._skipped_suites = [suite for run in runs for suite in run.skipped_suites]
        self._by_word: dict[str, list[Test]] = defaultdict(list)
        for test in self._listed:
            for word in re.findall(r"[^\W_]+", test.name):
                self._by_word[word].append(test)

    def split(self, path: str) -> tuple[list[str], list[str]]:
        """Those that are listed, and the others."""
        source = content(self.side, path)
        subjects = _declared_in(path, source)
        text = source.decode(errors="replace")
        titles = {subject: _as_reported(subject, path, text) for subject in subjects}
        absent = [s for s, title in titles.items() if title and not self._lists(path, title)]
        is_skipped = any(suite_is_file(suite, path) for suite in self._skipped_suites)
        return [s for s in titles if titles[s] and s not in absent], [] if is_skipped else absent

    def _lists(self, path: str, title: str) -> bool:
        word = [None, *re.findall(r"[^\W_]+", title)][-1]
        likely = self._by_word.get(word or "", ())
        return any(is_test(test, path, title) for tests in (likely, self._listed) for test in tests)


@cache
def _declared_in(path: str, source: bytes) -> list[str]:
    subjects = subjects_in(path, source)
    if subjects is not None and SCRIPT.search(path):
        guarded = ParsedSource(GRAMMARS[ending_of(path)], source).code_matches(_GUARDED)
        subjects += [words(match[1] or match[2]) for match in guarded]
    return subjects or []


def _as_reported(subject: str, path: str, source: str) -> str:
    """Without the parts that only a run can tell. Empty if it need not be in a report."""
    if path.endswith(".go") and not subject.startswith(("Test", "Fuzz")):
        return ""  # a benchmark does not run, nor does an example with no output
    titles = subject.split(" > ")
    for number, title in enumerate(titles):
        is_computed = not any(f"{quote}{title}{quote}" in source for quote in "'\"`")
        if SCRIPT.search(path) or (path.endswith(".go") and number):
            titles[number] = "" if is_computed else re.sub(r"\\.", "%s", title)
        elif number + 1 < len(titles) and re.search(
            rf"(\(|, |extends ){re.escape(title)}\b", source
        ):
            titles[number] = ""  # a base class, whose tests run under its heirs' names
    return " > ".join(filter(None, titles)) if titles[-1] else ""


def _is_always_built(path: str, source: bytes) -> bool:
    language = language_of(path)
    if language and path.endswith(".go"):
        return b"//go:build" not in source and not re.search(language.name_conditions, path)
    return not _NOT_TESTED.search(path)
