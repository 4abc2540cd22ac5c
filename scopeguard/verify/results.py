"""What a runner's report says of each test."""

from typing import Literal, NamedTuple

Outcome = Literal["passed", "failed", "skipped"]


class Test(NamedTuple):
    suite: str  # the class, module, package or file, as the runner names it
    name: str  # empty for a suite that broke, or was skipped, as a whole

    @property
    def label(self) -> str:
        return "::".join(filter(None, self))


class Result(NamedTuple):
    suite: str
    name: str
    outcome: Outcome

    @property
    def test(self) -> Test:
        return Test(self.suite, self.name)


class Parsed(NamedTuple):
    results: list[Result]
    output: str = ""  # what a person would have seen, where the report takes the log's place


class BadReport(Exception):
    """Its argument ends the sentence "The report ..."."""
