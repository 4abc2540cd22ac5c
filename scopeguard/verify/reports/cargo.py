"""What `cargo test` prints on both streams. Stable Rust has no machine format."""

import re
from collections import Counter
from collections.abc import Iterator

from scopeguard.verify.results import BadReport, Outcome, Result

_COLOUR = re.compile(r"\x1b\[[0-9;]*m|\x1b\(B")
_TARGET = re.compile(
    r"(?m)^ +(?:Running (?:unittests )?(?P<file>\S+) \((?:.*/)?(?P<crate>[\w-]+)-[0-9a-f]{16}\)"
    r"|Doc-tests (?P<documented>\S+))$"
)
_TEST = re.compile(r"(?m)\btest (\S+(?: - [^\n]{1,500}?)?) \.\.\. (ignored|FAILED)?")
_SUMMARY = re.compile(r"(?m)^test result: \w+\. (\d{1,9}) passed; (\d{1,9}) failed; (\d{1,9}) ig")
_START = re.compile(r"(?m)^running \d+ tests?$")
# A documentation test is named after its line, which any edit above it moves.
_DECORATION = re.compile(r" \(line \d+\)| - (should panic|compile fail|compile)$")


def parse(text: str) -> list[Result]:
    text = _COLOUR.sub("", text).replace("\r\n", "\n")
    targets = list(_TARGET.finditer(text))
    if not targets and not re.search(r"(?m)^(error[:\[]| +Finished )", text):
        raise BadReport("is not JUnit XML, nor the output of Go, Jest or Cargo")
    ends = [*(target.start() for target in targets[1:]), len(text)]
    results: list[Result] = []
    for target, end in zip(targets, ends, strict=False):
        suite = f"{target['crate'] or target['documented']} {target['file'] or 'doc-tests'}"
        for section in _START.split(text[target.end() : end])[1:]:
            results += _section(suite, section)
    return results


def _section(suite: str, text: str) -> Iterator[Result]:
    """One run of one test program. Whatever its tests print may stand among its lines."""
    listing, _, details = text.partition("\nfailures:\n")
    failures = {line.strip() for line in details.rpartition("\nfailures:\n")[2].split("\n")}
    counts: Counter[Outcome] = Counter()
    for name, word in _TEST.findall(listing.partition("\nsuccesses:\n")[0]):
        failed = word == "FAILED" or name in failures
        outcome: Outcome = "failed" if failed else "skipped" if word else "passed"
        counts[outcome] += 1
        yield Result(suite, _DECORATION.sub("", name), outcome)
    if not (summaries := _SUMMARY.findall(text)):  # the program crashed, or exited early
        yield Result(suite, "", "failed")
    elif [*map(int, summaries[-1])] != [counts["passed"], counts["failed"], counts["skipped"]]:
        raise BadReport(f"counts other tests in {suite} than it lists")
