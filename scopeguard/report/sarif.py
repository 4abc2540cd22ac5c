"""SARIF 2.1.0, for code scanning."""

import re
from itertools import islice
from typing import Any
from urllib.parse import quote

from scopeguard.model import Report
from scopeguard.report import words
from scopeguard.report.annotations import Annotation, annotations, clipped, summary
from scopeguard.report.escape import json_text

MAX_RESULTS = 25_000  # GitHub refuses a run with more
SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def render(report: Report) -> str:
    shown = list(islice(annotations(report), MAX_RESULTS))
    rules = sorted({each.finding.rule for each in shown})
    remarks = [*words.task_lines(report), summary(report), *words.closing_lines(report)]
    if left_out := len(report.findings) - len(shown):
        remarks.append(f"Left out: {words.count(left_out, 'finding')}. --format json lists each.")
    notifications = [{"level": "note", "message": _message(clipped(text))} for text in remarks]
    run = {
        "tool": {"driver": {"name": "scopeguard", "rules": [{"id": rule} for rule in rules]}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": list(map(_result, shown)),
        "properties": {"verdict": report.verdict},
    }
    return json_text({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(annotation: Annotation) -> dict[str, Any]:
    finding = annotation.finding
    location = {
        "artifactLocation": {"uri": quote(annotation.path, errors="surrogateescape")},
        "region": {"startLine": annotation.line},
    }
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "level": "error" if finding.fails else "note",
        "message": _message(annotation.text),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"primaryLocationLineHash": annotation.fingerprint},
    }
    if finding.approved_by:
        result["suppressions"] = [{"kind": "external", "status": "accepted"}]
    return result


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, brackets would make a link and braces a placeholder."""
    return {"text": re.sub(r"[][\\]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}
