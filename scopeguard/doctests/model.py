"""A doctest, in the same terms for Python and Rust."""

from typing import NamedTuple

from scopeguard.model import Lines


class DoctestStep(NamedTuple):
    """One `>>>` example with its output, or one statement of a Rust example."""

    code: str  # without layout or comments
    expected: str
    lines: Lines
    asserts: bool  # it checks a value
    binds: bool  # it may change what later steps see
    skipped: bool = False

    @property
    def content(self) -> tuple[str, str, bool]:
        return self.code, self.expected, self.skipped


class Doctest(NamedTuple):
    name: str  # of what it documents
    steps: tuple[DoctestStep, ...]
    lines: Lines
    conditions: frozenset[str] = frozenset()  # whatever may keep it from running or failing

    @property
    def content(self) -> tuple[tuple[str, str, bool], ...]:
        return tuple(step.content for step in self.steps)
