"""Reads JUnit XML, which the candidate's code had every chance to write."""

from pathlib import Path
from typing import Literal, NamedTuple
from xml.parsers import expat

MAX_BYTES = 64 << 20
MAX_DEPTH = 100
MAX_NAME = 1000

Outcome = Literal["passed", "failed", "skipped"]

# Some runners say it in an attribute, not in a child element.
_FAILED = {"fail", "failed", "failure", "error"}
_SKIPPED = {"skipped", "notrun", "disabled", "suppressed", "ignored", "pending", "todo"}


class Result(NamedTuple):
    suite: str  # the class, module or file, as the runner names it
    name: str
    outcome: Outcome

    @property
    def label(self) -> str:
        return f"{self.suite}::{self.name}" if self.suite else self.name


class BadReport(Exception):
    """Its argument ends the sentence "The JUnit report ..."."""


def read_report(report: Path, copy: Path) -> list[Result]:
    """The tests in one file, or in a directory of them, with no trace of where `copy` lies."""
    files = sorted(report.rglob("*.xml")) if report.is_dir() else [report]
    if not files or not all(file.is_file() for file in files):  # reading a pipe would hang
        raise BadReport("was not written")
    try:
        if sum(file.stat().st_size for file in files) > MAX_BYTES:
            raise BadReport(f"is larger than {MAX_BYTES >> 20} MiB, the limit")
        results = [result for file in files for result in parse(file.read_bytes())]
    except OSError as error:
        raise BadReport(f"cannot be read: {error.strerror}") from error
    root = f"{copy}/"
    return sorted(
        Result(suite.replace(root, ""), name.replace(root, ""), outcome)
        for suite, name, outcome in results
        # Node reports a file that ran no test as one passing test, named after the file.
        if not (outcome == "passed" and suite == "test" and _names_file(name, copy))
    )


def _names_file(name: str, copy: Path) -> bool:
    try:
        return (copy / name).is_file()
    except OSError:  # too long for a file name
        return False


def parse(data: bytes) -> list[Result]:
    reader, parser = _Reader(), expat.ParserCreate()
    parser.StartDoctypeDeclHandler = _refuse_doctype
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise BadReport(f"is not well-formed XML: {error}") from error
    if reader.counts_failures and all(result.outcome != "failed" for result in reader.results):
        raise BadReport("counts failures that it does not list")
    return reader.results


def _refuse_doctype(*_: object) -> None:
    raise BadReport("declares a DOCTYPE, whose entities could expand without limit")


class _Reader:
    def __init__(self) -> None:
        self.results: list[Result] = []
        self.counts_failures = False
        self._open: list[tuple[str, str]] = []  # the tag and name of each enclosing element
        self._cases: list[int] = []  # where each enclosing test case stands in the results

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._open and tag not in ("testsuites", "testsuite"):
            raise BadReport("does not start with <testsuites> or <testsuite>")
        if len(self._open) > MAX_DEPTH:
            raise BadReport(f"nests more than {MAX_DEPTH} deep, the limit")
        name = attributes.get("name", "").strip()[:MAX_NAME]
        if tag == "testcase":
            self._cases.append(len(self.results))
            self.results.append(Result(self._suite(attributes), name, _stated(attributes)))
        elif tag in ("failure", "error"):
            self._mark("failed")
        elif tag == "skipped":
            self._mark("skipped")
        elif tag in ("testsuites", "testsuite"):
            counts = (attributes.get(count, "") for count in ("failures", "errors"))
            self.counts_failures |= any(count.strip("0 ") for count in counts)
        self._open.append((tag, name))

    def end(self, tag: str) -> None:
        self._open.pop()
        if tag == "testcase":
            self._cases.pop()

    def _suite(self, attributes: dict[str, str]) -> str:
        suite = attributes.get("classname", "").strip()
        if suite in ("", "test"):  # Node gives every test this class, and nests its suites
            suite = " > ".join(name for tag, name in self._open if tag == "testsuite") or suite
        return suite[:MAX_NAME]

    def _mark(self, outcome: Outcome) -> None:
        if not self._cases and outcome == "failed":  # a suite that broke outside any test
            self.results.append(Result("", self._open[-1][1], outcome))
        elif self._cases and self.results[self._cases[-1]].outcome != "failed":
            self.results[self._cases[-1]] = self.results[self._cases[-1]]._replace(outcome=outcome)


def _stated(attributes: dict[str, str]) -> Outcome:
    words = {attributes.get(key, "").lower() for key in ("status", "result")}
    if words & _FAILED or "failure" in attributes:
        return "failed"
    return "skipped" if words & _SKIPPED else "passed"
