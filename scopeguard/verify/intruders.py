"""New tests that source files define, and that still ran when the old tests were to run alone."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath

from scopeguard.verify.comparison import RunComparison
from scopeguard.verify.contents import content, paths_in
from scopeguard.verify.evidence import Run
from scopeguard.verify.names import SCRIPT, definitions, is_of_cargo, suite_is_file, without_case
from scopeguard.verify.plan import Plan
from scopeguard.verify.results import Test


def intruders(alone: Run, baseline: Run, comparison: RunComparison, plan: Plan) -> Iterator[Test]:
    """Such as one that a macro writes. It may be what makes an old test pass."""
    changes, old, new = plan.changes, plan.patch.old, plan.side(plan.without_new_tests)
    versions = {path: (content(old, path), content(new, path)) for path in plan.patch.by_path}
    kept = [versions.pop(path) for path in changes.kept]
    sources = {path: pair for path, pair in versions.items() if path not in changes.tests}
    known, suites = set(map(without_case, baseline.listed)), {t.suite for t in baseline.listed}

    def is_defined(test: Test, path: str) -> bool:
        before, after = sources[path]
        return definitions(test.name, after) > definitions(test.name, before)

    def is_from(test: Test, path: str) -> bool:
        if path.endswith(".rs"):
            word = _last_word(test)
            return is_of_cargo(test) and all(a.count(word) <= b.count(word) for b, a in kept)
        return bool(suite_is_file(test.suite, path)) or is_defined(test, path)

    @cache
    def old_words(suffix: str) -> set[bytes]:
        files = (content(old, path) for path in paths_in(old) if path.endswith(suffix))
        return {word for data in files for word in re.findall(rb"\w+", data)}

    def is_new(test: Test, path: str) -> bool:
        if baseline.exit_code == 0 or (test.suite in suites and Test(test.suite, "") not in known):
            return True
        return _last_word(test) not in old_words(PurePosixPath(path).suffix)  # it may not have run

    _, gained = comparison.differences(alone)
    fresh = {test for test in gained if test.name and without_case(test) not in known}
    found = {t for t in fresh for path in sources if is_from(t, path) and is_new(t, path)}
    # Cargo's suites are programs of their own, and a script's suite has its own modules.
    old_suites = {test.suite for test in alone.ran.keys() - found}
    found = {t for t in found if t.suite in old_suites or not _runs_apart(t)}
    # A report does not say which script declares a test, so a namesake can take an old one's place.
    scripts = [path for path in sources if SCRIPT.search(path)]
    found |= {t for t in alone.ran for path in scripts if t.name and is_defined(t, path)}
    yield from sorted(found)


def _runs_apart(test: Test) -> bool:
    return is_of_cargo(test) or bool(SCRIPT.search(test.suite))


def _last_word(test: Test) -> bytes:
    return [b"", *re.findall(rb"\w+", without_case(test).name.encode(errors="replace"))][-1]
