"""The sentences that every format shares. They are not yet escaped for any of them."""

from collections import Counter
from collections.abc import Callable, Sequence

from scopeguard.model import Finding, Quorum, Report
from scopeguard.model import count as count
from scopeguard.report.escape import shell_word
from scopeguard.report.folding import Fold, by_kind
from scopeguard.report.view import DEFAULT_VIEW, View

_LISTED = 10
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
_OLD_TESTS = {
    "fails": "The old test fails on the new code, so read this closely.",
    "passes": "The old test still passes on the new code.",
}


def verdict(report: Report) -> str:
    is_empty = not report.touched and not report.findings
    return "Nothing to judge" if is_empty else _VERDICTS[report.verdict]


def tally(report: Report) -> str:
    """`2 findings, 1 note in 3 touched paths`."""
    if not report.touched and not report.findings:
        return "the candidate changes no path"
    failing = sum(finding.fails for finding in report.findings)
    approved = sum(bool(finding.approved_by) for finding in report.findings)
    notes = len(report.findings) - failing - approved
    parts = [count(failing, "finding") if failing else "no open findings"]
    parts += [f"{approved:,} approved"] if approved else []
    parts += [count(notes, "note")] if notes else []
    paths = len({touch.path for touch in report.touched})
    return f"{', '.join(parts)} in {count(paths, 'touched path')}"


def kinds(findings: Sequence[Finding]) -> str:
    """`2 tests.removed, 1 ci.changed`, the worst first."""
    counts: Counter[str] = Counter()
    for same in by_kind(findings):
        counts[same[0].label] += len(same)
    return ", ".join(f"{number:,} {label}" for label, number in counts.items())


def left_out(folded: Fold) -> str:
    """`5 more tests.removed in 1 path: test_a, test_b`."""
    findings = folded.findings
    where = f" in {count(folded.paths, 'path')}" if folded.paths else ""
    subjects = list(dict.fromkeys(finding.subject for finding in findings if finding.subject))
    named = f": {listed(subjects)}" if subjects else ""
    return f"{len(findings):,} more {findings[0].label}{where}{named}"


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more


def task_lines(report: Report) -> list[str]:
    if report.task is None:
        return []
    name = f" {report.task.name}" if report.task.name else ""
    return [
        f"Task{name}: {report.task.intent}",
        *(f"Excluded: {e}" for e in report.task.exclusions),
    ]


def closing_lines(report: Report) -> list[str]:
    """What stands beside the verdict: conflicts, whether tests were verified, and notices."""
    lines = []
    if report.conflicts:
        lines.append(
            f"The candidate has a conflict with {report.baseline_name} in "
            f"{listed(report.conflicts)}. Only its own change there was judged, so judge it again "
            "once that is resolved."
        )
    if report.unreadable:
        lines.append(f"There is no permission to read {listed(report.unreadable)}.")
    return [*lines, *([_TESTS[report.tests]] if report.tests else []), *report.notices]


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
    return found | dict.fromkeys(report.conflicts, f"conflicts with {report.baseline_name}")


def place(finding: Finding) -> str:
    """`line 3`, or `old line 3` for something that is gone."""
    return "" if finding.line is None else f"{'' if finding.new else 'old '}line {finding.line}"


def what_happened(finding: Finding) -> str:
    return " ".join(
        [finding.message, *([_OLD_TESTS[finding.old_test]] if finding.old_test else [])]
    )


def grounds(finding: Finding) -> list[str]:
    """Why the path is held to this rule."""
    route = " → ".join(finding.chain)
    is_told = route in (finding.basis or "")
    return [
        *([finding.basis] if finding.basis else []),
        *([] if is_told else [f"Reached by {route}"]),
    ]


def next_step(report: Report, finding: Finding, view: View = DEFAULT_VIEW) -> list[str]:
    return [*advice(finding), *command(report, finding, view)]


def advice(finding: Finding) -> list[str]:
    if finding.approved_by:
        reasons = f" ({'; '.join(finding.reasons)})" if finding.reasons else ""
        return [f"Approved by {', '.join(finding.approved_by)}{reasons}."]
    if not finding.remedy:
        return []
    if finding.level != "review":
        return [f"{finding.remedy}."]
    return [f"{finding.remedy}, or ask {whom_to_ask(open_quorums(finding))} to approve."]


def open_quorums(finding: Finding) -> tuple[Quorum, ...]:
    unmet = tuple(quorum for quorum in finding.quorums if not quorum.is_met)
    return unmet or (Quorum(finding.owners),)


def whom_to_ask(quorums: Sequence[Quorum], spell: Callable[[str], str] = str) -> str:
    """`@a or @b`, `2 of @a, @b, @c`, or `1 more of @b, @c (besides @a)`."""
    phrases = []
    for owners, needed, _, given in quorums:
        people = [spell(owner) for owner in owners if owner not in given]
        if needed == 1:
            phrases.append(" or ".join(people) or "a maintainer")
        else:
            number = f"{needed - len(given)}{' more' if given else ''}"
            besides = f" (besides {', '.join(given)})" if given else ""
            phrases.append(f"{number} of {', '.join(people) or 'the maintainers'}{besides}")
    return ", and ".join(dict.fromkeys(phrases))


def command(report: Report, finding: Finding, view: View) -> list[str]:
    """One to paste, if there is one that loses no work."""
    if not (finding.fails and finding.revertible and len(finding.causes) == 1 and report.baseline):
        return []
    cause = finding.causes[0]
    baseline, path = shell_word(report.baseline_name), _pathspec(cause.path, view)
    if cause.path in report.conflicts:
        return []
    if cause.path in view.restorable:
        return [f"To undo: git {'rm' if cause.op == 'add' else f'checkout {baseline}'} -- {path}"]
    # The file may hold uncommitted work, so offer only to show it.
    return [] if cause.op == "add" else [f"To see it: git diff {baseline} -- {path}"]


def _pathspec(path: str, view: View) -> str:
    magic = ["top"] if view.in_subdirectory else []
    magic += ["literal"] if path.startswith(":") or set(path) & set("*?[\\") else []
    return shell_word(f":({','.join(magic)}){path}" if magic else path)
