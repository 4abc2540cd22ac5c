"""Findings as a code host shows them: each stands alone, on a line of a file."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scopeguard.model import LEVELS, Finding, Report
from scopeguard.report import words
from scopeguard.report.escape import json_text, printable
from scopeguard.report.folding import Fold

# Hosts drop a finding that has no file. One about the whole patch goes where its limit is set.
WHOLE_PATCH = ".scopeguard/policy.toml"
MAX_CHARACTERS = 1000  # of one name or sentence; a candidate can make either as long as it likes


class Annotation(NamedTuple):
    finding: Finding
    path: str
    line: int
    text: str
    fingerprint: str  # unique in the report, and the same when lines or commits move


def annotations(report: Report) -> Iterator[Annotation]:
    seen: Counter[str] = Counter()
    for finding in gravest_first(report.findings):
        identity = json_text([finding.rule, finding.path, finding.message])
        seen[identity] += 1
        fingerprint = hashlib.sha256(f"{identity}{seen[identity]}".encode()).hexdigest()
        path, line = finding.path or WHOLE_PATCH, finding.line or 1
        yield Annotation(finding, path, line, " ".join(sentences(report, finding)), fingerprint)


def gravest_first(findings: Iterable[Finding]) -> list[Finding]:
    """Hosts show only so many, and notes must not crowd out what fails."""
    return sorted(findings, key=lambda f: (not f.fails, -LEVELS.index(f.level)))


def sentences(report: Report, finding: Finding) -> list[str]:
    """What happened, what decided it, and the next step, without a command to paste."""
    basis = [f"{finding.basis}."] if finding.basis else []
    return list(map(clipped, [finding.message, *basis, *words.next_step(report, finding)[:1]]))


def clipped(text: str) -> str:
    """Printable, and of a bounded length."""
    text = printable(text)
    return text if len(text) <= MAX_CHARACTERS else text[: MAX_CHARACTERS - 3] + "..."


def standing_for(folded: Fold) -> Finding:
    """One finding that speaks for a whole fold."""
    first = folded.findings[0]
    total = words.count(sum(len(paths) for _, paths in folded.directories), "path")
    return first._replace(message=f"The first of {total} under this rule. {first.message}")


def summary(report: Report) -> str:
    return f"{words.verdict(report)}: {words.tally(report)}."
