"""What the hooks say. File names stay text, and nothing offered can lose uncommitted work."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from scopeguard.agents.event import Moment
from scopeguard.errors import CannotJudge
from scopeguard.model import Brief, Excerpt, Finding, count
from scopeguard.report.escape import printable, shell_word

MAX_LISTED = 20
MAX_SHOWN = 8  # findings whose changed lines are shown
MAX_CHANGED_LINES = 3  # on each side of one finding
MAX_LINE = 600

UNKNOWN_RESULT = "The result of this edit cannot be worked out, and the file is protected."
NO_REPOSITORY = "scopeguard judged nothing: this session is not in a git repository."
NO_SUCH_HOOK = "scopeguard judged nothing: it has no hook for this event."
SETTINGS_KEPT = (
    "scopeguard: this change to the settings would switch off or alter its hooks, so the session "
    "keeps the settings that it has. If the change is yours, restart Claude Code."
)
CANNOT_ASK = "Nobody is asked while permissions are bypassed, so it is refused."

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
    return as_text(first, *_listing(findings), last)


def inexact_edit(paths: Sequence[str], others: Sequence[Finding]) -> str:
    files = ", ".join(map(shell_word, paths))
    return as_text(
        f"scopeguard: the text to replace does not match {files} exactly, or is there more than "
        "once, so the result cannot be checked.",
        "Reread the file, and send the edit again with its exact text, indentation included.",
        *(["These would still hold the edit:", *_listing(others)] if others else []),
    )


def sent_back(task: Brief | None, findings: Sequence[Finding]) -> str:
    return as_text(
        f"scopeguard: {count(len(findings), 'finding')} would hold this work at the gate.",
        *([f"Task: {task.intent}"] if task else []),
        *(f"Excluded: {exclusion}" for exclusion in (task.exclusions if task else ())),
        *_listing(findings, with_remedy=True),
        "Undo your own part of each by editing the file, and keep all other work in it. "
        "`scopeguard diff` shows each in full.",
        # Some agents show their user nothing of a hook's own message.
        "If a change is needed, was asked for or is not yours, leave it, and end your final "
        'message with "scopeguard has open findings:", the files and your reason.',
    )


def left_open(
    own: Sequence[Finding],
    approved: Sequence[Finding],
    doubtful: Sequence[Finding],
    task_changed: bool,
) -> str:
    """For the user, when the agent is let go."""
    lines = []
    if own:
        lines += ["scopeguard: the agent stopped with these findings open.", *_listing(own)]
    if approved:
        files = ", ".join(sorted({_place(finding) for finding in approved}))
        lines += [f"scopeguard: the gate will still want approval for what you allowed in {files}."]
    if doubtful:
        found = count(len(doubtful), "finding")
        lines += [f"scopeguard: {found} may be older than this session, or the agent's work."]
    if task_changed:
        lines += ["scopeguard: the started task was changed or cleared during this session."]
    return as_text(*lines, "Run `scopeguard diff` for the full report.") if lines else ""


def failure(error: BaseException, moment: Moment) -> str:
    if isinstance(error, CannotJudge):
        cause = error.args[:MAX_LISTED]
    elif isinstance(error, OSError) and error.filename:
        cause = (f"{error.strerror}: {error.filename}.",)
    else:
        cause = (f"Unexpected error: {error!r}",)
    advice = [_AFTER_FAILURE[moment]] if moment in _AFTER_FAILURE else []
    return as_text("scopeguard could not judge.", *cause, *advice)


def within(root: Path, text: str) -> str:
    return as_text(f"In {shell_word(str(root))}:") + "\n" + text


def as_text(*lines: str) -> str:
    shown = map(printable, lines)
    return "\n".join(line if len(line) <= MAX_LINE else line[:MAX_LINE] + "..." for line in shown)


def _listing(findings: Sequence[Finding], with_remedy: bool = False) -> Iterator[str]:
    """The worst first. What several findings in a row share is said once."""
    from scopeguard.report import words  # most edits never need it

    ordered = sorted(findings, key=lambda finding: finding.level != "block")
    said: list[str] = []
    for number, finding in enumerate(ordered[:MAX_LISTED]):
        place = ", ".join(filter(None, [_place(finding), words.place(finding)]))
        yield f"- {place} ({finding.label}, {finding.level}): {finding.message}"
        if number < MAX_SHOWN:
            yield from _changed_lines(finding.excerpt)
        remedy = [f"{finding.remedy}."] if with_remedy and finding.remedy else []
        details = [*words.grounds(finding), *remedy]
        yield from (f"  {detail}" for detail in details if detail not in said)
        said = details
    if rest := ordered[MAX_LISTED:]:
        yield f"- And {len(rest):,} more: {', '.join(sorted({each.label for each in rest}))}."


def _place(finding: Finding) -> str:
    return shell_word(finding.path) if finding.path else "the whole patch"


def _changed_lines(excerpt: Excerpt) -> Iterator[str]:
    left_out = excerpt.left_out
    for sign in "-+":
        texts = [line.text.strip() for line in excerpt.lines if line.sign == sign]
        texts = [text for text in texts if text]
        yield from (f"    {sign} {text}" for text in texts[:MAX_CHANGED_LINES])
        left_out += len(texts[MAX_CHANGED_LINES:])
    if left_out:
        yield f"    and {count(left_out, 'more line')}"
