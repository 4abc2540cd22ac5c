"""Tests inside the documentation of a source file."""

from collections.abc import Iterator

from scopeguard.model import Finding
from scopeguard.rules.case import Case


def check(case: Case) -> Iterator[Finding]:
    yield from ()
