"""`jest --json`."""

import json
from collections.abc import Iterator
from typing import Any

from scopeguard.verify.results import BadReport, Outcome, Result

_OUTCOMES: dict[str, Outcome] = {"passed": "passed", "failed": "failed"}


def parse(text: str) -> list[Result]:
    try:
        report = json.loads(text)
        results = [result for file in report["testResults"] for result in _file(file)]
        counts_failures = report["numFailedTests"] or report["numFailedTestSuites"]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise BadReport(f"is not as Jest writes it: {error}") from error
    if counts_failures and all(result.outcome != "failed" for result in results):
        raise BadReport("counts failures that it does not list")
    return results


def _file(file: Any) -> Iterator[Result]:
    path, tests = str(file["name"]), file["assertionResults"]
    for test in tests:
        name = " > ".join([*test["ancestorTitles"], test["title"]])
        yield Result(path, name, _OUTCOMES.get(test["status"], "skipped"))
    if file["status"] == "failed" and all(test["status"] != "failed" for test in tests):
        yield Result(path, "", "failed")
