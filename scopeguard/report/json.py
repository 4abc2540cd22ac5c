"""The report for programs. It holds no time, host or absolute path, so runs are byte-identical."""

from json.encoder import encode_basestring_ascii as quoted
from typing import Any

from scopeguard.model import Finding, Report
from scopeguard.report.escape import json_text

VERSION = 1


def as_json(report: Report) -> str:
    head = {
        "version": VERSION,
        "verdict": report.verdict,
        "baseline": report.baseline,
        "candidate": report.candidate,
        "tree": report.tree,
        "policy": report.policy_id,
        "task": report.task and report.task._asdict(),
        "tests": report.tests,
        "notices": report.notices,
        "conflicts": report.conflicts,
        "unreadable": report.unreadable,
    }
    fields = [f'"{name}": {json_text(value)}' for name, value in head.items()]
    findings = [json_text(finding_fields(finding)) for finding in report.findings]
    fields += [_list("touched", touch_rows(report)), _list("findings", findings)]
    return "{\n  " + ",\n  ".join(fields) + "\n}\n"


def _list(name: str, rows: list[str]) -> str:
    """A row a line: easy to grep, and to compare between runs."""
    return f'"{name}": [\n    ' + ",\n    ".join(rows) + "\n  ]" if rows else f'"{name}": []'


def touch_rows(report: Report) -> list[str]:
    """Each touch as JSON. Formatted by hand, since there may be a million of them."""
    extra = {old: f', "renamed_to": {quoted(new)}' for old, new in report.renames.items()}
    extra |= {new: f', "renamed_from": {quoted(old)}' for old, new in report.renames.items()}
    modes = {
        mode: f'"{mode:06o}"'
        for touch in report.touched
        for mode in (touch.old_mode, touch.new_mode)
    } | {0: "null"}
    return [
        (
            f'{{"path": {quoted(path)}, "op": "{op}", '
            f'"old": {quoted(old) if old else "null"}, "new": {quoted(new) if new else "null"}, '
            f'"old_mode": {modes[old_mode]}, "new_mode": {modes[new_mode]}, '
            f'"via": {quoted(via) if via else "null"}{"" if via else extra.get(path, "")}}}'
        ).replace("##[", "##\\u005b")
        for path, op, old, new, old_mode, new_mode, via, _ in report.touched
    ]


def finding_fields(finding: Finding) -> dict[str, Any]:
    span = finding.span
    return {
        "rule": finding.rule,
        "kind": finding.kind,
        "level": finding.level,
        "path": finding.path,
        "line": finding.line,
        "end_line": span and span.last,
        "side": span and ("new" if finding.new else "old"),
        "subject": finding.subject,
        "message": finding.message,
        "before": finding.before,
        "after": finding.after,
        "lines_left_out": finding.excerpt.left_out,
        "invisible": [f"U+{ord(char):04X}" for char in finding.excerpt.invisible],
        "basis": finding.basis,
        "chain": finding.chain,
        "remedy": finding.remedy,
        "owners": finding.owners,
        "approved_by": finding.approved_by,
        "quorums": [
            {"owners": each.owners, "needed": each.needed, "given": each.given}
            for each in finding.quorums
        ],
        "reasons": finding.reasons,
        "old_test": finding.old_test,
    }
