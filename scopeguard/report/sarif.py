"""SARIF 2.1.0, for code scanning."""

import re
from itertools import islice
from typing import Any
from urllib.parse import quote

from scopeguard.model import Report
from scopeguard.report import words
from scopeguard.report.annotations import Annotation, annotations, summary
from scopeguard.report.escape import clipped, json_text
from scopeguard.report.folding import gravity

MAX_RESULTS = 25_000  # GitHub refuses a run with more
SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def as_sarif(report: Report) -> str:
    shown = list(islice(annotations(report), MAX_RESULTS))
    rules = sorted({each.finding.rule for each in shown})
    remarks = [*words.task_lines(report), summary(report), *words.closing_lines(report)]
    if left_out := sorted(report.findings, key=gravity)[MAX_RESULTS:]:
        remarks.append(f"Left out: {words.kinds(left_out)}. --format json lists each.")
    notifications = [{"level": "note", "message": _message(clipped(text))} for text in remarks]
    run = {
        "tool": {
            "driver": {"name": "scopeguard", "rules": [_rule(report, name) for name in rules]}
        },
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": list(map(_result, shown)),
        "properties": {"verdict": report.verdict},
    }
    return json_text({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(report: Report, name: str) -> dict[str, Any]:
    """Code scanning asks for both descriptions, and for help."""
    if name not in report.rules:
        return {"id": name}
    rule = report.rules[name]
    kinds = [f"{name}.{kind}: {each.description}" for kind, each in rule.kinds.items()]
    return {
        "id": name,
        "shortDescription": _message(f"scopeguard {name}"),
        "fullDescription": _message(clipped(rule.description)),
        "help": _message("\n".join([clipped(rule.description), *kinds])),
    }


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
        "properties": {"kind": finding.kind, "subject": finding.subject},
    }
    if finding.approved_by:
        result["suppressions"] = [{"kind": "external", "status": "accepted"}]
    return result


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, brackets would make a link and braces a placeholder."""
    return {"text": re.sub(r"[][\\]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}
