"""Reads a runner's report, which the candidate's code had every chance to write."""

import re
from pathlib import Path

from scopeguard.verify.reports import cargo, go, jest, junit
from scopeguard.verify.results import BadReport, Parsed, Result

MAX_BYTES = 64 << 20
MAX_NAME = 1000


def read_report(report: Path, copy: Path) -> Parsed:
    """One file, or a directory of XML files, with no trace of where `copy` lies."""
    files = sorted(report.rglob("*.xml")) if report.is_dir() else [report]
    if not files or not all(file.is_file() for file in files):  # reading a pipe would hang
        raise BadReport("was not written")
    try:
        if sum(file.stat().st_size for file in files) > MAX_BYTES:
            raise BadReport(f"is larger than {MAX_BYTES >> 20} MiB, the limit")
        parts = [parse(file.read_bytes()) for file in files]
    except OSError as error:
        raise BadReport(f"cannot be read: {error.strerror}") from error
    results = sorted(_portable(result, copy) for part in parts for result in part.results)
    return Parsed(results, "".join(part.output for part in parts))


def parse(data: bytes) -> Parsed:
    """The content tells the format."""
    text = data.decode("utf-8-sig", "replace")
    if re.match(r"\s*(<|\Z)|.{0,3}\0", text):  # the last is XML in UTF-16
        return Parsed(junit.parse(data))
    if re.match(r'\s*\{\s*"num\w+"', text):
        return Parsed(jest.parse(text))
    if re.search(r'(?m)^\{"(Time|Action|ImportPath)"', text):
        return go.parse(text)
    return Parsed(cargo.parse(text), text)


def _portable(result: Result, copy: Path) -> Result:
    """Each run has another temporary directory, which names of tests may hold."""
    suite, name = (
        text.replace(f"{copy}/", "").replace(str(copy.parent), "")[:MAX_NAME]
        for text in (result.suite, result.name)
    )
    if suite == "test" and _names_file(name, copy):
        # Node reports a file that broke, or that ran no test, as one test named after the file.
        return Result(name, "", "failed" if result.outcome == "failed" else "skipped")
    return Result(suite, name, result.outcome)


def _names_file(name: str, copy: Path) -> bool:
    try:
        return (copy / name).is_file()
    except OSError:  # too long for a file name
        return False
