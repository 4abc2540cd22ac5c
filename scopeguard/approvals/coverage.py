"""Whether an approval still covers a finding: it binds to content, not to a commit."""

from collections import defaultdict
from collections.abc import Iterable

from scopeguard.errors import CannotJudge
from scopeguard.git.blobs import merge_blobs
from scopeguard.git.changes import changes
from scopeguard.git.patch import Patch
from scopeguard.git.repository import TooLarge
from scopeguard.git.revisions import UNSHALLOW, history, tree_of
from scopeguard.model import Approval, Finding, Grant, Touch

_TOO_SHALLOW = CannotJudge("Too little history is here to tell if an approval is spent.", UNSHALLOW)


def grants_for(findings: Iterable[Finding]) -> tuple[Grant, ...]:
    """What approving these findings would grant. A `block` finding cannot be approved."""
    approvable = (finding for finding in findings if finding.level == "review")
    return tuple(dict.fromkeys(Grant(f.rule, f.path, f.causes) for f in approvable))


class ApprovalCoverage:
    """One approval, held against the present patch."""

    def __init__(self, approval: Approval, patch: Patch) -> None:
        self.approval = approval
        self._since = approval.since
        self._patch = patch
        self._landed: dict[str, list[Touch]] | None = None
        self._granted: dict[tuple[str, str | None], list[dict[str, Touch]]] = defaultdict(list)
        for grant in approval.grants:
            self._granted[grant.rule, grant.path].append({c.path: c for c in grant.causes})

    def covers(self, finding: Finding) -> bool:
        paths = {cause.path for cause in finding.causes}
        return any(
            paths == seen.keys()
            and all(self._same_change(seen[cause.path], cause) for cause in finding.causes)
            and not self._spent(seen.values())
            for seen in self._granted.get((finding.rule, finding.path), ())
        )

    def _same_change(self, seen: Touch, now: Touch) -> bool:
        """Whether `now` is the approved change, or that change cleanly merged onto a newer file."""
        if (seen.old, seen.new, seen.new_mode) == (now.old, now.new, now.new_mode):
            return seen.old_mode == now.old_mode
        mode_change = [
            (t.old_mode, t.new_mode) if t.old_mode != t.new_mode else () for t in (seen, now)
        ]
        if not (seen.is_file and now.is_file and mode_change[0] == mode_change[1]):
            return False
        repo = self._patch.repo
        if not (seen.old and seen.new and now.old and now.new and repo.obtain(seen.old)):
            return False
        try:
            # After a rebase the approved blob is gone. Undoing the baseline's edit rebuilds it.
            if not repo.has(seen.new) and merge_blobs(repo, now.old, seen.old, now.new) != seen.new:
                return False
            return merge_blobs(repo, seen.old, now.old, seen.new) == now.new
        except TooLarge:
            return False

    def _spent(self, approved: Iterable[Touch]) -> bool:
        """Whether the baseline has held this content since, so that a revert does not revive it."""
        baseline, repo = self._patch.baseline.commit, self._patch.repo
        if repo.shallow and not repo.has(self._since):
            raise _TOO_SHALLOW
        if baseline is None or not repo.has(self._since):
            return True
        if self._landed is None:
            self._landed = self._changes_since(baseline)
        return any(
            (landed.new, landed.new_mode) == (seen.new, seen.new_mode)
            or self._same_change(seen, landed)
            for seen in approved
            for landed in self._landed.get(seen.path, ())
        )

    def _changes_since(self, baseline: str) -> dict[str, list[Touch]]:
        repo, landed = self._patch.repo, defaultdict(list)
        commits = list(history(repo, baseline, self._since))
        repo.prefetch(commit.tree for commit in commits)
        for commit in commits:
            if commit.id in repo.shallow:
                raise _TOO_SHALLOW
            before = tree_of(repo, commit.parents[0] if commit.parents else None)
            for touch in changes(repo, before, commit.tree):
                landed[touch.path].append(touch)
        return landed
