"""What the hooks say. File names stay text, and no command offered can lose uncommitted work."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from scopeguard.agents.event import Moment
from scopeguard.errors import CannotJudge
from scopeguard.model import Finding, Report
from scopeguard.report import words
from scopeguard.report.escape import printable, shell_word

MAX_LISTED = 20
MAX_LINE = 600

BY_PATH = "The result of this edit cannot be worked out, and the file is protected."
NO_REPOSITORY = "scopeguard judged nothing: this session is not in a git repository."
NO_SUCH_HOOK = "scopeguard judged nothing: it has no hook for this event."

_AFTER_FAILURE = {
    "edit": "The edit is not cleared. Do not work around this: tell your user.",
    "stop": "Your changes are not cleared. Tell your user this in your final message, then stop.",
    "unknown": "Nothing is cleared. Tell your user that the hook is failing.",
}


def edit_held(findings: Sequence[Finding], blocked: bool) -> str:
    if blocked:
        first = "scopeguard: the policy does not allow this edit."
    else:
        first = "scopeguard: this edit needs a person's approval."
    last = (
        "Do the task without it, or tell the user why it is needed. "
        "Do not make the same change another way, such as through the shell."
    )
    return _lines(first, *_listing(findings), last)


def sent_back(report: Report, findings: Sequence[Finding]) -> str:
    return _lines(
        f"scopeguard: {words.count(len(findings), 'finding')} would hold this work at the gate.",
        *words.task_lines(report),
        *_listing(findings, report),
        "Undo your own part of each by editing the file, and keep all other work in it.",
        "If a change is needed, was asked for or is not yours, leave it, "
        "and tell your user about it in your final message.",
    )


def left_open(blamed: Sequence[Finding], doubtful: Sequence[Finding], task_changed: bool) -> str:
    """For the user, when the agent is let go."""
    lines = []
    if blamed:
        lines += ["scopeguard: the agent stopped with these findings open.", *_listing(blamed)]
    if doubtful:
        found = words.count(len(doubtful), "finding")
        lines += [f"scopeguard: {found} may be older than this session, or the agent's work."]
    if task_changed:
        lines += ["scopeguard: the started task was changed or cleared during this session."]
    return _lines(*lines, "Run `scopeguard diff` for the full report.") if lines else ""


def failure(error: BaseException, moment: Moment) -> str:
    cause = error.args if isinstance(error, CannotJudge) else [f"Unexpected error: {error!r}"]
    advice = [_AFTER_FAILURE[moment]] if moment in _AFTER_FAILURE else []
    return _lines("scopeguard could not judge.", *cause[:MAX_LISTED], *advice)


def within(root: Path, text: str) -> str:
    return _lines(f"In {shell_word(str(root))}:") + "\n" + text


def _listing(findings: Sequence[Finding], report: Report | None = None) -> Iterator[str]:
    """With a report, also the next step. Its `restorable` is empty, so that only ever shows."""
    ordered = sorted(findings, key=lambda finding: finding.level != "block")
    for finding in ordered[:MAX_LISTED]:
        place = shell_word(finding.path) if finding.path else "The whole patch"
        line = f", line {finding.line}" if finding.line else ""
        yield f"- {place}{line} ({finding.rule}, {finding.level}): {finding.message}"
        steps = words.next_step(report, finding) if report else []
        yield from (f"  {detail}" for detail in [finding.basis, *steps] if detail)
    if ordered[MAX_LISTED:]:
        yield f"- And {len(ordered) - MAX_LISTED:,} more."


def _lines(*lines: str) -> str:
    shown = map(printable, lines)
    return "\n".join(line if len(line) <= MAX_LINE else line[:MAX_LINE] + "..." for line in shown)
