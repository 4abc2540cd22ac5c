"""A GitLab Code Quality report."""

from scopeguard.model import Report
from scopeguard.report.annotations import annotations
from scopeguard.report.escape import json_text, printable
from scopeguard.report.words import standing

_SEVERITIES = {"block": "blocker", "review": "major", "note": "info", "approved": "info"}


def as_code_quality(report: Report) -> str:
    issues = [
        {
            "check_name": f"scopeguard/{finding.rule}",
            "description": text,
            "severity": _SEVERITIES[standing(finding)],
            "fingerprint": fingerprint,
            "location": {"path": _unicode(path), "lines": {"begin": line}},
        }
        for finding, path, line, text, fingerprint in annotations(report)
    ]
    return json_text(issues, indent=2) + "\n"


def _unicode(path: str) -> str:
    """A name that is not UTF-8 would make a strict parser refuse the whole report."""
    return printable(path) if any("\udc80" <= char <= "\udcff" for char in path) else path
