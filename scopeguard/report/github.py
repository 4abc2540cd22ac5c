"""Workflow commands, which GitHub Actions shows as annotations."""

from scopeguard.model import Finding, Report
from scopeguard.report import words
from scopeguard.report.annotations import (
    clipped,
    gravest_first,
    sentences,
    standing_for,
    summary,
)
from scopeguard.report.folding import fold_findings

MAX_MESSAGE = 4096  # where the runner would cut it


def render(report: Report) -> str:
    listed, folds = fold_findings(report.findings)
    findings = gravest_first([*listed, *map(standing_for, folds)])
    lines = [clipped(line) for line in words.task_lines(report)]
    lines += [_annotation(report, finding) for finding in findings]
    lines += [f"{summary(report)} Policy: {clipped(report.policy)}."]
    lines += map(clipped, words.closing_lines(report))
    return "\n".join(lines) + "\n"


def _annotation(report: Report, finding: Finding) -> str:
    # The log shows only the message, so that names the path too.
    place = clipped(finding.path or "The whole patch")
    properties = {"file": place} if finding.path else {}
    properties |= {"line": str(finding.line)} if finding.line else {}
    properties["title"] = f"scopeguard {clipped(finding.rule)} ({words.standing(finding)})"
    message = "\n".join([place, *sentences(report, finding)])[:MAX_MESSAGE]
    settings = ",".join(f"{name}={_property(value)}" for name, value in properties.items())
    return f"::{'error' if finding.fails else 'notice'} {settings}::{_data(message)}"


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
