"""Workflow commands, which GitHub Actions shows as annotations."""

from scopeguard.model import Finding, Report
from scopeguard.report import hunks, words
from scopeguard.report.annotations import new_line, sentences, summary
from scopeguard.report.escape import clipped
from scopeguard.report.folding import fold
from scopeguard.report.view import View

MAX_MESSAGE = 4096  # where the runner would cut it
_CUT = "...\nThe rest does not fit here; `--format json` has it."


def as_commands(report: Report, view: View) -> str:
    shown, folds = fold(report.findings) if view.folded else (report.findings, [])
    lines = [clipped(line) for line in words.task_lines(report)]
    lines += map(_annotation, shown)
    lines += [f"Left out: {clipped(words.left_out(each))}." for each in folds]
    lines += [f"{summary(report)} Policy: {clipped(report.policy)}."]
    lines += map(clipped, words.closing_lines(report))
    return "\n".join(lines) + "\n"


def _annotation(finding: Finding) -> str:
    # The log shows only the message, so that names the path too.
    place = clipped(finding.path or "The whole patch")
    properties = {"file": place} if finding.path else {}
    properties |= {"line": str(line)} if (line := new_line(finding)) else {}
    properties["title"] = f"scopeguard {clipped(finding.label)} ({words.standing(finding)})"
    change = [f"{row.sign} {row.text}" for row in hunks.rows(finding.excerpt) if row.sign in "-+"]
    said = [place, *sentences(finding), *hunks.remarks(finding.excerpt), *change]
    settings = ",".join(f"{name}={_property(value)}" for name, value in properties.items())
    message = "\n".join(said)
    if len(message) > MAX_MESSAGE:
        message = message[: MAX_MESSAGE - len(_CUT)] + _CUT
    return f"::{'error' if finding.fails else 'notice'} {settings}::{_data(message)}"


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
