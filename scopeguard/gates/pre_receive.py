"""The gate on a git server: which pushed refs are guarded, and what judges each."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Reader
from scopeguard.git.revisions import Revision, current_branch, final_name, reference
from scopeguard.judge import judge
from scopeguard.model import Report
from scopeguard.patterns import fold
from scopeguard.policy.load import baseline_policy

_HEADS = "refs/heads/"


class Update(NamedTuple):
    old: str | None  # None creates the ref
    new: str | None  # None deletes it
    ref: str


class Outcome(NamedTuple):
    branch: str
    accepted: bool
    detail: Report | str


def parse_updates(text: str) -> list[Update]:
    updates = []
    for line in filter(None, text.split("\n")):
        fields = re.fullmatch(r"([0-9a-f]{40,64}) ([0-9a-f]{40,64}) ([^ ]+)", line)
        if not fields:
            raise CannotJudge(f"Expected 'OLD NEW REF', as git gives a hook, not '{line[:200]}'.")
        old, new = (oid if oid.strip("0") else None for oid in fields.group(1, 2))
        updates.append(Update(old, new, fields[3]))
    return updates


def guard(reader: Reader, updates: Sequence[Update], patterns: Sequence[str]) -> Iterator[Outcome]:
    """Each guarded update is held against the server as it was before the push."""
    repo = reader.repo
    head = current_branch(repo)
    # A new bare repository's HEAD often names a branch that nobody ever pushes.
    usual = [ref for ref in (head, f"{_HEADS}main", f"{_HEADS}master") if ref]
    default = next((ref for ref in usual if reference(repo, ref)), None)
    guarded = [pattern.removeprefix(_HEADS) for pattern in patterns]
    if not guarded:
        known = [ref for ref in (head, default) if ref] if default else usual
        guarded = [re.sub(r"[*?[]", r"[\g<0>]", ref.removeprefix(_HEADS)) for ref in known]
    for update in updates:
        ref = final_name(repo, update.ref)  # a push to a symbolic ref moves what it points at
        branch = ref.removeprefix(_HEADS)
        if ref != branch and any(fnmatchcase(fold(branch), fold(each)) for each in guarded):
            if default and ref == head != default:
                remedy = f"On the server, run: git symbolic-ref HEAD {default}"
                yield Outcome(branch, False, f"Creating it would unguard {default}. {remedy}")
            else:
                yield _judge_update(reader, update, branch, default)


def _judge_update(reader: Reader, update: Update, branch: str, default: str | None) -> Outcome:
    if update.new is None:
        return Outcome(branch, False, "A guarded branch cannot be deleted.")
    trusted = [Revision(branch, update.old)] if update.old else []
    if default:
        trusted.append(Revision(default.removeprefix(_HEADS), reference(reader.repo, default)))
    if not trusted:
        return Outcome(branch, True, "This first push sets the baseline; later ones are judged.")

    # A branch that has no policy, such as an old release, takes the default branch's.
    policies = (baseline_policy(reader.snapshot(each.commit), each) for each in trusted)
    policy = next(policies)
    if policy.id is None and not policy.broken:
        policy = next(policies, policy)
    # The pusher may have no branch of that name, so commands in the report use the commit id.
    baseline = Revision(f"{trusted[0].commit}"[:12], trusted[0].commit)
    compare = reader.replacing if update.old else reader.merging
    report = judge(compare(baseline, update.new), policy)
    return Outcome(branch, report.verdict == "ready", report)
