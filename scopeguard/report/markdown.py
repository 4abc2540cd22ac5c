"""The report for a pull request's comment or a job's summary."""

import re
from collections.abc import Iterable, Iterator

from scopeguard.model import Finding, Report
from scopeguard.report import words
from scopeguard.report.annotations import clipped, gravest_first, sentences
from scopeguard.report.folding import MAX_DIRECTORIES, Fold, fold_findings

# Together they leave room for a gate's own lines in a comment of 65,536 characters.
MAX_FINDINGS_BYTES = 45_000
MAX_REMARKS_BYTES = 7_000  # for the task, and again for the closing lines

# What GitHub would turn into a mention, a reference, a link or an emoji, even when escaped.
_ACTIVE = r"@(?=\w)|#(?=\d)|\bGH-(?=\d)|:(?=[\w/+-]+:|//)|\bwww(?=\.)"
_ZERO_WIDTH_SPACE = "&#8203;"


def render(report: Report) -> str:
    closing = [f"Policy: {report.policy}.", *words.closing_lines(report)]
    sections = [
        [f"### scopeguard: {words.verdict(report)}"],
        [f"{words.tally(report).capitalize()}."],
        _paragraphs(words.task_lines(report)),
        _as_many_as_fit(_entries(report), MAX_FINDINGS_BYTES),
        _paragraphs(closing),
    ]
    return "\n\n".join("\n".join(lines).rstrip() for lines in sections if lines) + "\n"


def plain(text: str) -> str:
    """Text that stays text."""
    escaped = re.sub(r"[\\`*_\[\]<>&|~$]|^[#+=-]", r"\\\g<0>", clipped(text))
    return re.sub(_ACTIVE, rf"\g<0>{_ZERO_WIDTH_SPACE}", escaped, flags=re.IGNORECASE)


def code(text: str) -> str:
    """A code span that nothing in the text can close."""
    text = clipped(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if text.strip() and text != text.strip("` ") else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _entries(report: Report) -> Iterator[str]:
    listed, folds = fold_findings(report.findings)
    folded = {each.findings[0]: each for each in folds}
    remarks = words.remarks(report)
    for finding in gravest_first([*listed, *folded]):
        label = f"- **{words.standing(finding)}** {code(finding.rule)}"
        reason = " ".join(map(plain, sentences(report, finding)))
        if finding in folded:
            yield "\n".join(_fold(label, reason, folded[finding]))
        else:
            yield f"{label} in {_place(finding, remarks)}: {reason}"


def _place(finding: Finding, remarks: dict[str, str]) -> str:
    if finding.path is None:
        return "the whole patch"
    line = f", line {finding.line}" if finding.line else ""
    remark = f" ({plain(remarks[finding.path])})" if finding.path in remarks else ""
    return code(finding.path) + line + remark


def _fold(label: str, reason: str, folded: Fold) -> Iterator[str]:
    total = words.count(sum(len(paths) for _, paths in folded.directories), "path")
    yield f"{label} in {total}, such as {code(folded.findings[0].path or '')}: {reason}"
    for directory, paths in folded.directories[:MAX_DIRECTORIES]:
        yield f"  - {len(paths):,} in {code(directory)}"
    if rest := folded.directories[MAX_DIRECTORIES:]:
        yield f"  - {sum(len(paths) for _, paths in rest):,} in other directories"


def _paragraphs(lines: list[str]) -> list[str]:
    return _as_many_as_fit((f"{plain(line)}\n" for line in lines), MAX_REMARKS_BYTES)


def _as_many_as_fit(entries: Iterable[str], room: int) -> list[str]:
    kept: list[str] = []
    for entry in entries:
        room -= len(entry.encode()) + 1
        if room < 0:
            return [*kept, "\nThe rest does not fit here; `--format json` lists everything."]
        kept.append(entry)
    return kept
