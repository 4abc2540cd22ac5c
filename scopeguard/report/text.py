"""The report for people: grouped by file, with the reason and the next step."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from click import style

from scopeguard.model import Finding, Report
from scopeguard.report import words
from scopeguard.report.escape import printable
from scopeguard.report.folding import MAX_DIRECTORIES, Fold, fold_findings

MAX_MESSAGES = 8  # for one rule in one file
_NARROWEST = 40

COLOURS = {
    **dict.fromkeys(("block", "blocked"), "red"),
    **dict.fromkeys(("review", "needs-approval"), "yellow"),
    **dict.fromkeys(("approved", "ready"), "green"),
    "note": "cyan",
}


def render(report: Report) -> str:
    listed, folds = fold_findings(report.findings)
    remarks = words.remarks(report) if listed else {}
    sections = [[printable(line) for line in words.task_lines(report)]]
    for path, group in groupby(listed, key=lambda finding: finding.path):
        heading = style(printable(path or "The whole patch"), bold=True)
        if path and path in remarks:
            heading += "  " + style(printable(remarks[path]), dim=True)
        sections.append([heading, *_file(report, list(group))])
    sections += [list(_fold(report, each)) for each in folds]
    verdict = style(words.verdict(report), fg=COLOURS[report.verdict], bold=True)
    summary = f"{verdict}: {words.tally(report)}. Policy: {printable(report.policy)}."
    sections.append([summary, *map(printable, words.closing_lines(report))])
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _file(report: Report, findings: Sequence[Finding]) -> Iterator[str]:
    widths = max(len(words.standing(f)) for f in findings), max(len(f.rule) for f in findings)
    for _, group in groupby(findings, key=lambda f: (words.standing(f), f.rule, f.basis, f.remedy)):
        same = list(group)
        messages = [f"Line {f.line}: {f.message}" if f.line else f.message for f in same]
        if len(messages) > MAX_MESSAGES:
            messages[MAX_MESSAGES - 1 :] = [f"And {len(messages) - MAX_MESSAGES + 1:,} more."]
        yield from _entry(report, same[0], messages, words.next_step(report, same[0]), widths)


def _entry(
    report: Report, finding: Finding, messages: list[str], steps: list[str], widths: tuple[int, int]
) -> Iterator[str]:
    indent = " " * (sum(widths) + 6)

    def wrapped(*sentences: str) -> list[str]:
        lines = list(map(printable, sentences))
        if report.columns is None:
            return lines
        from textwrap import wrap

        width = max(report.columns - len(indent), _NARROWEST)
        return [
            printable(part) for line in lines for part in wrap(line, width, break_on_hyphens=False)
        ]

    standing = words.standing(finding)
    first, *rest = wrapped(*messages)
    label = style(standing.ljust(widths[0]), fg=COLOURS[standing])
    yield f"  {label}  {finding.rule.ljust(widths[1])}  {first}"
    rest += [style(line, dim=True) for line in wrapped(finding.basis or "") if line]
    rest += [*wrapped(*steps[:1]), *map(printable, steps[1:])]  # a command stays on one line
    yield from (indent + line for line in rest)


def _fold(report: Report, folded: Fold) -> Iterator[str]:
    first = folded.findings[0]
    total = sum(len(paths) for _, paths in folded.directories)
    heading = style(words.count(total, "path"), bold=True)
    yield f"{heading}  {style('folded by directory; --format json lists each', dim=True)}"
    shown = folded.directories[:MAX_DIRECTORIES]
    width = max(len(printable(directory)) for directory, _ in shown)
    for directory, paths in shown:
        example = printable(paths[0].removeprefix(directory)) + (", ..." if paths[1:] else "")
        yield f"  {len(paths):>7,}  {printable(directory):{width}}  {style(example, dim=True)}"
    if rest := folded.directories[MAX_DIRECTORIES:]:
        yield f"  {sum(len(paths) for _, paths in rest):>7,}  in {len(rest):,} other directories"
    alike = all(finding.message == first.message for finding in folded.findings)
    message = first.message if alike else f"For example, {first.path}: {first.message}"
    steps = words.next_step(report, first)[:1]
    yield from _entry(
        report, first, [message], steps, (len(words.standing(first)), len(first.rule))
    )
