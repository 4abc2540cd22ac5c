"""The report for programs. It holds no time, host or absolute path, so runs are byte-identical."""

from json.encoder import encode_basestring_ascii as quoted
from typing import Any

from scopeguard.model import Finding, Report
from scopeguard.report.escape import json_text

VERSION = 1


def render(report: Report) -> str:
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
    modes = {mode: f'"{mode:06o}"' for touch in report.touched for mode in touch[4:6]} | {0: "null"}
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
    names = ("rule", "level", "path", "line", "message", "basis", "remedy", "owners", "approved_by")
    return {name: getattr(finding, name) for name in names}
