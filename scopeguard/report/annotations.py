"""Findings as a code host shows them: each stands alone, on a line of a file."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from scopeguard.model import Finding, Report
from scopeguard.report import words
from scopeguard.report.escape import clipped, json_text
from scopeguard.report.folding import gravity
from scopeguard.report.hunks import invisible_characters

# Hosts drop a finding that has no file. One about the whole patch goes where its limit is set.
WHOLE_PATCH = ".scopeguard/policy.toml"


class Annotation(NamedTuple):
    finding: Finding
    path: str
    line: int
    text: str
    fingerprint: str  # unique in the report, and the same when lines or commits move


def annotations(report: Report) -> Iterator[Annotation]:
    """Hosts show only so many, so the worst come first."""
    seen: Counter[str] = Counter()
    for finding in sorted(report.findings, key=gravity):
        identity = json_text(finding.identity)
        seen[identity] += 1
        fingerprint = hashlib.sha256(f"{identity}{seen[identity]}".encode()).hexdigest()
        text = " ".join([*sentences(finding), *invisible_characters(finding.excerpt)])
        yield Annotation(
            finding, finding.path or WHOLE_PATCH, new_line(finding) or 1, text, fingerprint
        )


def new_line(finding: Finding) -> int | None:
    """Hosts mark the candidate's file, and some show a mark only on a line that changed."""
    added = (line.number for line in finding.excerpt.lines if line.sign == "+")
    return next(added, None) or finding.line


def sentences(finding: Finding) -> list[str]:
    """What happened, what decided it, and the next step."""
    grounds = [f"{ground}." for ground in words.grounds(finding)]
    return list(map(clipped, [words.what_happened(finding), *grounds, *words.advice(finding)]))


def summary(report: Report) -> str:
    return f"{words.verdict(report)}: {words.tally(report)}."
