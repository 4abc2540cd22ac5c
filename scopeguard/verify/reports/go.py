"""`go test -json`: one event a line."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator

from scopeguard.verify.results import BadReport, Outcome, Parsed, Result

_OUTCOMES: dict[str, Outcome] = {"pass": "passed", "fail": "failed", "skip": "skipped"}


def parse(text: str) -> Parsed:
    tests: list[Result] = []
    packages: dict[str, Outcome] = {}
    unfinished: Counter[tuple[str, str]] = Counter()
    output: dict[tuple[str, str], list[str]] = defaultdict(list)
    for action, package, test, said in _events(text):
        output[package, test].append(said)
        if action in ("start", "run"):
            unfinished[package, test] += 1
        elif action in _OUTCOMES:
            unfinished[package, test] -= 1
            if test:
                tests.append(Result(package, test, _OUTCOMES[action]))
            else:
                packages[package] = _OUTCOMES[action]
    # What started and never ended was cut short. Benchmarks have no ending of their own.
    tests += [
        Result(package, test, "failed")
        for package, test in +unfinished
        if not test.startswith("Benchmark")
    ]
    results = [*tests, *_whole_packages(packages, tests)]
    failed = [(result.suite, result.name) for result in results if result.outcome == "failed"]
    return Parsed(results, "".join(line for key in [*failed, ("", "")] for line in output[key]))


def _whole_packages(packages: dict[str, Outcome], tests: list[Result]) -> Iterator[Result]:
    """Those that did not build, and those that have test files but ran nothing."""
    with_tests = {test.suite for test in tests}
    with_failures = {test.suite for test in tests if test.outcome == "failed"}
    for package, outcome in packages.items():
        if outcome == "failed" and package not in with_failures:
            yield Result(package, "", "failed")
        elif outcome == "passed" and package not in with_tests:
            yield Result(package, "", "skipped")


def _events(text: str) -> Iterator[tuple[str, str, str, str]]:
    for line in text.split("\n"):
        if line.startswith("{"):
            try:
                event = json.loads(line)
            except (ValueError, RecursionError) as error:
                raise BadReport(f"holds a line that is not valid JSON: {error}") from error
            action, package, test, said = (
                str(event.get(key, "")) for key in ("Action", "Package", "Test", "Output")
            )
            yield action, package, test, said
        elif line.startswith("FAIL\t"):  # before Go 1.24, a package that does not build
            yield "fail", line.split("\t")[1].partition(" ")[0], "", f"{line}\n"
