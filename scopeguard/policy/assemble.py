"""Puts together the policy that judges a patch, in one order for every command and gate."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from scopeguard.git.patch import Reader
from scopeguard.git.revisions import Revision
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import Rule
from scopeguard.policy.floor import read_floor, with_floor
from scopeguard.policy.load import baseline_policy, file_policy, stored_task
from scopeguard.policy.parse import narrow
from scopeguard.policy.started import Start
from scopeguard.policy.terms import Policy


def assemble(
    snapshot: Snapshot,
    baseline: Revision,
    rules: Mapping[str, Rule],
    *,
    policy_file: Path | None = None,
    starts: Sequence[Start] = (),
    task: str | None = None,
    allow: Sequence[str] = (),
    org_policy: Path | None = None,
) -> Policy:
    """The baseline's policy, under what a command line or a packet adds to it."""
    if policy_file:
        policy = file_policy(policy_file, f"--policy {policy_file.name}", rules)
    else:
        policy = baseline_policy(snapshot, baseline, rules)
    if starts:
        policy = starts[-1].narrowing(policy, snapshot)
    if task is not None:
        policy = policy.under(stored_task(snapshot, task, policy), may_widen=True)
    return with_floor(narrow(policy, allow), read_floor(org_policy, rules))


def branch_policy(
    reader: Reader,
    tip: Revision,
    default_tip: Callable[[], Revision | None],
    rules: Mapping[str, Rule],
) -> tuple[Policy, Snapshot]:
    """A guarded branch's policy, and the snapshot that holds it and its tasks.

    A branch that has none, such as an old release, takes the default branch's.
    """
    home = reader.snapshot(tip.commit)
    policy = baseline_policy(home, tip, rules)
    if policy.id is None and not policy.broken and (default := default_tip()):
        home = reader.snapshot(default.commit)
        policy = baseline_policy(home, default, rules)
    return policy, home
