"""What the words of a command line name: the patch, and the policy and task that judge it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Patch, Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import (
    Revision,
    default_baseline,
    reference,
    resolve,
    tree_of,
)
from scopeguard.policy.assemble import assemble
from scopeguard.policy.protection import protection
from scopeguard.policy.started import Started, read_started
from scopeguard.policy.terms import Policy
from scopeguard.rules.registry import RULES


class Terms(NamedTuple):
    baseline: Revision
    policy: Policy
    started: Started | None  # the started task, if it applies


def terms_for(
    reader: Reader,
    baseline_name: str | None,
    task: str | None = None,
    allow: Sequence[str] = (),
    policy_file: Path | None = None,
    use_started: bool = True,
    org_policy: Path | None = None,
) -> Terms:
    """With no baseline named: the started task's, else the usual one."""
    repo = reader.repo
    started = read_started(repo.git_dir) if use_started else None
    if baseline_name:
        baseline = Revision(baseline_name, resolve(repo, baseline_name))
        # A task was agreed for one starting point, and says nothing of a patch from another.
        pinned = started and repo.has(started.baseline) and tree_of(repo, started.baseline)
        started = started if pinned == tree_of(repo, baseline.commit) else None
    elif started and not repo.has(started.baseline):
        raise CannotJudge("The started task's baseline is gone. Run: scopeguard start --clear")
    elif started:
        baseline = Revision(started.baseline[:12], started.baseline)
    else:
        baseline = usual_baseline(repo)

    policy = assemble(
        reader.snapshot(baseline.commit),
        baseline,
        RULES,
        policy_file=policy_file,
        starts=started.starts if started else (),
        task=task,
        allow=allow,
        org_policy=org_policy,
    )
    return Terms(baseline, policy, started)


def usual_baseline(repo: Repository) -> Revision:
    """What the git setting `scopeguard.baseline` names, else the default branch."""
    name = repo.settings(r"^scopeguard\.baseline$").get("scopeguard.baseline")
    if not name:
        return default_baseline(repo)
    try:
        return Revision(name, resolve(repo, name))
    except CannotJudge as error:
        raise CannotJudge(*error.args, "The git setting scopeguard.baseline names it.") from error


def is_checked_out(repo: Repository, candidate: str | None) -> bool:
    """A started task is about this worktree's work, not about some other branch."""
    return candidate is None or resolve(repo, candidate) == reference(repo, "HEAD")


def patch_for(reader: Reader, terms: Terms, candidate: str | None, staged: bool = False) -> Patch:
    """With no candidate named: the index if `staged`, else the work tree."""
    if candidate and staged:
        raise CannotJudge("--staged makes the index the candidate. Name only a baseline.")
    if candidate:
        return reader.merging(terms.baseline, resolve(reader.repo, candidate))
    if staged:
        return reader.staged(terms.baseline)
    return reader.work_tree(terms.baseline, protection(terms.policy).reaches_into)
