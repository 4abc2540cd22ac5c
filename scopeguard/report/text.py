"""The report for people: the worst first, by file, with the change and the next step."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from click import style

from scopeguard.model import Excerpt, Finding, Report
from scopeguard.report import words
from scopeguard.report.escape import printable
from scopeguard.report.folding import MAX_DIRECTORIES, Fold, by_file, fold
from scopeguard.report.view import View

if TYPE_CHECKING:
    from scopeguard.report.hunks import Shown

_INDENT = " " * 4
_NARROWEST = 40

COLOURS = {
    **dict.fromkeys(("block", "blocked", "-"), "red"),
    **dict.fromkeys(("review", "needs-approval", "^"), "yellow"),
    **dict.fromkeys(("approved", "ready", "+"), "green"),
    "note": "cyan",
}


def as_text(report: Report, view: View) -> str:
    shown, folds = fold(report.findings) if view.folded else (report.findings, [])
    sections = [[printable(line) for line in words.task_lines(report)]]
    sections += _files(report, shown, view) if shown else []
    if folds:
        heading = f"{style('Left out', bold=True)}  {style('--all shows each', dim=True)}"
        sections.append([heading, *(line for each in folds for line in _fold(each, view))])
    verdict = style(words.verdict(report), fg=COLOURS[report.verdict], bold=True)
    summary = f"{verdict}: {words.tally(report)}. Policy: {printable(report.policy)}."
    sections.append([summary, *map(printable, words.closing_lines(report))])
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _files(report: Report, findings: Sequence[Finding], view: View) -> Iterator[list[str]]:
    from scopeguard.report.hunks import Shown  # most runs never need it

    remarks, excerpts = words.remarks(report), Shown()
    for path, own in by_file(findings).items():
        heading = style(printable(path or "The whole patch"), bold=True)
        if path and path in remarks:
            heading += "  " + style(printable(remarks[path]), dim=True)
        yield [heading, *_file(report, own, excerpts, view)]


def _file(
    report: Report, findings: Sequence[Finding], excerpts: "Shown", view: View
) -> Iterator[str]:
    def footer(finding: Finding) -> tuple[list[str], list[str], list[str]]:
        return (
            words.grounds(finding),
            words.advice(finding),
            words.command(report, finding, view),
        )

    for (grounds, steps, commands), same in groupby(findings, key=footer):
        for finding in same:
            place = words.place(finding).capitalize()
            yield from _headline(
                finding, f"{place}{place and ': '}{words.what_happened(finding)}", view
            )
            pointer = excerpts.pointer(finding)
            yield from (
                _excerpt(finding.excerpt, view) if pointer is None else _wrapped(pointer, view)
            )
        yield from (style(line, dim=True) for line in _wrapped(grounds, view))
        yield from _wrapped(steps, view)
        yield from (_INDENT + printable(command) for command in commands)  # never wrapped


def _headline(finding: Finding, sentence: str, view: View, labelled: bool = True) -> list[str]:
    standing = words.standing(finding)
    label = f"{finding.label}  " if labelled else ""
    first, *rest = _wrapped([f"{standing}  {label}{sentence}"], view)
    return ["  " + style(standing, fg=COLOURS[standing]) + first[len(_INDENT + standing) :], *rest]


def _excerpt(excerpt: Excerpt, view: View) -> Iterator[str]:
    from scopeguard.report import hunks

    width = max(len(str(line.number or "")) for line in excerpt.lines)
    for sign, number, text in hunks.rows(excerpt):
        line = f"{number or '':>{width}} {sign if sign in '-+' else ' '} {text}".rstrip()
        yield _INDENT + style(line, fg=COLOURS.get(sign), dim=sign not in COLOURS)
    yield from _wrapped(hunks.remarks(excerpt), view)


def _wrapped(sentences: Sequence[str], view: View) -> list[str]:
    lines = list(map(printable, sentences))
    if view.columns is not None:
        from textwrap import wrap

        width = max(view.columns - len(_INDENT), _NARROWEST)
        lines = [
            printable(part) for line in lines for part in wrap(line, width, break_on_hyphens=False)
        ]
    return [_INDENT + line for line in lines]


def _fold(folded: Fold, view: View) -> Iterator[str]:
    yield from _headline(folded.findings[0], words.left_out(folded), view, labelled=False)
    shown, rest = folded.directories[:MAX_DIRECTORIES], folded.directories[MAX_DIRECTORIES:]
    width = max((len(printable(directory)) for directory, _ in shown), default=0)
    for directory, paths in shown:
        example = printable(paths[0].removeprefix(directory)) + (", ..." if paths[1:] else "")
        yield f"  {len(paths):>7,}  {printable(directory):{width}}  {style(example, dim=True)}"
    if rest:
        yield f"  {sum(len(paths) for _, paths in rest):>7,}  in {len(rest):,} other directories"
