"""Which findings are the agent's doing, when files had findings before it touched them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from scopeguard.git.blobs import changed_lines, merge_blobs
from scopeguard.git.patch import Patch, Reader
from scopeguard.git.repository import TooLarge
from scopeguard.git.revisions import Revision
from scopeguard.git.trees import NOTHING, Entry
from scopeguard.judge import judge
from scopeguard.model import REGULAR, Finding
from scopeguard.policy.terms import Policy


def failing(patch: Patch, policy: Policy) -> list[Finding]:
    return [finding for finding in judge(patch, policy).findings if finding.fails]


def hidden_entries(patch: Patch) -> dict[str, Entry]:
    return {t.path: Entry(t.new_mode, t.new or "") for t in patch.indirect if t.reach == "hidden"}


def worsened(
    reader: Reader, policy: Policy, before: Patch, after: Patch, findings: Sequence[Finding]
) -> list[Finding]:
    """Of the `findings` on `after`, those that the step from `before` brought or made worse."""
    policy = policy._replace(broken=())  # `after` was judged, so it is a repair if one is due
    had = _by_subject(judge(before, policy).findings)
    now = _by_subject(findings)
    if had.keys().isdisjoint(now):
        return list(findings)
    step = _step(reader, before, after)
    own = _by_subject(failing(step, policy))
    blamed = []
    for subject, group in now.items():
        if subject not in had:
            blamed += group
        elif subject in own:
            blamed += _worse(group, had[subject], own[subject], step, after)
    return blamed


def _by_subject(findings: Iterable[Finding]) -> dict[tuple[str, str | None], list[Finding]]:
    groups = defaultdict(list)
    for finding in findings:
        if finding.level != "note":  # a finding on the whole patch is known by its limit
            groups[finding.rule, finding.path or finding.basis].append(finding)
    return groups


def _step(reader: Reader, before: Patch, after: Patch) -> Patch:
    """The change from one state to the other, as if the first were the baseline."""
    earlier = hidden_entries(before)
    start, end = (_with_ignored_files(reader, patch) for patch in (before, after))
    hidden = {path: e for path, e in hidden_entries(after).items() if e != earlier.get(path)}
    baseline = Revision("the start", reader.repo.write_commit(start, []))
    return Patch(reader, baseline, end, None, committed=False, hidden=hidden)


def _with_ignored_files(reader: Reader, patch: Patch) -> str:
    hidden = hidden_entries(patch)
    ignored = {path: entry for path, entry in hidden.items() if patch.new.entry(path) == NOTHING}
    return reader.trees.overlay(patch.new.tree, ignored)


def _worse(
    now: list[Finding], had: list[Finding], own: list[Finding], step: Patch, after: Patch
) -> list[Finding]:
    """For one rule and file that has findings before the step, in it, and after it."""
    old_messages, own_messages = ({finding.message for finding in side} for side in (had, own))
    versions = _versions(own[0], step, after)
    nothing_new = all(finding.message in old_messages for finding in now)
    if nothing_new and versions and _only_restores(step, *versions):
        return []
    if worse := [f for f in now if f.message not in old_messages or f.message in own_messages]:
        return worse
    # The findings read the same. The step is its own fault, unless it reworks earlier edits.
    if not versions:
        return [finding for finding in own if finding.line is None]
    original, start, end = versions
    if merge_blobs(step.repo, start, original, end):
        return own
    return _inserted_at_top_level(own, step.read(start), step.read(end))


def _inserted_at_top_level(own: list[Finding], start: bytes, end: bytes) -> list[Finding]:
    """Such code may lie next to earlier edits, but is no part of them."""
    lines = end.split(b"\n")
    if changed_lines(start, end) != end.count(b"\n") - start.count(b"\n"):
        return []
    return [f for f in own if f.line and b"".join(lines[f.line - 1 : f.line])[:1].strip()]


def _versions(finding: Finding, step: Patch, after: Patch) -> tuple[str, str, str] | None:
    """The blobs of a finding's file on the baseline, before the step and after it."""
    if len(finding.causes) != 1:
        return None
    cause = finding.causes[0]
    original = after.old.entry(cause.path)
    if not (cause.is_file and cause.old and cause.new and original.mode in REGULAR):
        return None
    try:
        for blob in (original.id, cause.old, cause.new):
            step.read(blob)
    except TooLarge:
        return None
    return original.id, cause.old, cause.new


def _only_restores(step: Patch, *versions: str) -> bool:
    """Whether every line that the step changes brings the file nearer to the baseline."""
    original, start, end = map(step.read, versions)
    moved = changed_lines(start, end)
    return moved > 0 and changed_lines(original, end) + moved <= changed_lines(original, start)
