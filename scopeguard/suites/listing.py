"""The tests that a file declares, under the subjects that findings give them."""

from typing import NamedTuple

from scopeguard.model import Lines
from scopeguard.suites.languages import language_of
from scopeguard.suites.paths import is_data
from scopeguard.suites.units import SuiteFile


class ListedTest(NamedTuple):
    subject: str
    lines: Lines


def tests_in(path: str, source: bytes) -> list[ListedTest] | None:
    """With their subtests. None for data, or an unknown language. Raises Unreadable."""
    language = language_of(path)
    if language is None or is_data(path):
        return None
    tests = SuiteFile(path, source, language).tests()
    units = (unit for test in tests for unit in test.descendants())
    return [ListedTest(unit.subject, unit.lines) for unit in units if unit.role == "test"]
