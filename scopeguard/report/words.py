"""The sentences that every format shares. They are not yet escaped for any of them."""

from operator import attrgetter

from scopeguard.model import Finding, Report
from scopeguard.model import count as count
from scopeguard.report.escape import shell_word

_VERDICTS = {"ready": "Ready for review", "needs-approval": "Needs approval", "blocked": "Blocked"}
_REACHES = {
    "target": "reached by the link {}",
    "alias": "changed through a link, by {}",
    "hidden": "out of git's sight: ignored, or only staged",
}
_TESTS = {
    "not-verified": "Tests were not verified; `scopeguard verify` runs the baseline's checks.",
    "passed": "Tests: verified by the given evidence.",
    "failed": "Tests: the given evidence does not hold.",
}


def verdict(report: Report) -> str:
    return _VERDICTS[report.verdict]


def tally(report: Report) -> str:
    """`2 findings, 1 note in 3 touched paths`."""
    failing = sum(finding.fails for finding in report.findings)
    approved = sum(bool(finding.approved_by) for finding in report.findings)
    notes = len(report.findings) - failing - approved
    parts = [count(failing, "finding") if failing else "no open findings"]
    parts += [f"{approved:,} approved"] if approved else []
    parts += [count(notes, "note")] if notes else []
    paths = len(set(map(attrgetter("path"), report.touched)))
    return f"{', '.join(parts)} in {count(paths, 'touched path')}"


def task_lines(report: Report) -> list[str]:
    if report.task is None:
        return []
    name = f" {report.task.name}" if report.task.name else ""
    return [
        f"Task{name}: {report.task.intent}",
        *(f"Excluded: {e}" for e in report.task.exclusions),
    ]


def closing_lines(report: Report) -> list[str]:
    """What stands beside the verdict: whether tests were verified, and a gate's notices."""
    return [*([_TESTS[report.tests]] if report.tests else []), *report.notices]


def standing(finding: Finding) -> str:
    return "approved" if finding.approved_by else finding.level


def remarks(report: Report) -> dict[str, str]:
    """What to say beside a path that is renamed, or that the patch reaches indirectly."""
    found = {
        touch.path: _REACHES[touch.reach].format(touch.via)
        for touch in report.touched
        if touch.reach != "direct"
    }
    for old, new in report.renames.items():
        found[old], found[new] = f"renamed to {new}", f"renamed from {old}"
    return found


def next_step(report: Report, finding: Finding) -> list[str]:
    """One or two sentences. A command, if there is one, ends the last."""
    if finding.approved_by:
        return [f"Approved by {', '.join(finding.approved_by)}."]
    if not finding.remedy:
        return []
    owners = " or ".join(finding.owners) or "a maintainer"
    ask = f", or ask {owners} to approve" if finding.level == "review" else ""
    command = _command(report, finding) if finding.fails else None
    return [f"{finding.remedy}{ask}.", *([command] if command else [])]


def _command(report: Report, finding: Finding) -> str | None:
    if not finding.revertible or len(finding.causes) != 1 or report.baseline is None:
        return None
    cause = finding.causes[0]
    baseline, path = shell_word(report.baseline_name), _pathspec(cause.path, report)
    if cause.path in report.restorable:
        return f"To undo: git {'rm' if cause.op == 'add' else f'checkout {baseline}'} -- {path}"
    # The file may hold uncommitted work, so offer only to show it.
    return None if cause.op == "add" else f"To see it: git diff {baseline} -- {path}"


def _pathspec(path: str, report: Report) -> str:
    magic = ["top"] if report.in_subdirectory else []
    magic += ["literal"] if path.startswith(":") or set(path) & set("*?[\\") else []
    return shell_word(f":({','.join(magic)}){path}" if magic else path)
