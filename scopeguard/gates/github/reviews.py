"""Judges a pull request's patch, with its standing reviews as approvals."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from scopeguard.approvals.coverage import apply_approvals, grants_for, owns
from scopeguard.errors import CannotJudge
from scopeguard.gates.github.history import History, Push
from scopeguard.gates.github.job import Job
from scopeguard.gates.github.people import Teams, can_write
from scopeguard.gates.github.pulls import Pull, Review, standing_approvals
from scopeguard.gates.github.remote import Remote
from scopeguard.gates.github.seen import Lapsed, possible_heads, reviewed_base, reviewed_head
from scopeguard.git.changes import changes
from scopeguard.git.merge import landing_tree
from scopeguard.git.patch import Patch, Reader
from scopeguard.git.revisions import Commit, Revision, history, tree_of
from scopeguard.judge import judge
from scopeguard.model import Approval, Finding, Report
from scopeguard.policy.terms import Policy

_NO_LOG = (
    "This host has no activity log, so who pushed is known only from force pushes "
    "and from the names in commits."
)


class _Counted(NamedTuple):
    approval: Approval
    head: str  # what the reviewer saw
    pushed: set[str]  # the paths that the reviewer changed, and so cannot approve


class Reviews:
    def __init__(self, job: Job, reader: Reader, remote: Remote, pull: Pull, past: History) -> None:
        self._job = job
        self._reader = reader
        self._remote = remote
        self._pull = pull
        self._teams = Teams(job)
        self._history = past
        self.standing: list[Review] = []  # read only if a finding awaits approval

    def judge(self, patch: Patch, policy: Policy) -> Report:
        report = judge(patch, policy)
        if not _awaiting_approval(report):
            return report
        counted, notices = [], []
        self.standing = standing_approvals(self._job, self._pull)
        for review in self.standing:
            try:
                counted.append(self._count(review, patch, policy, report))
            except Lapsed as reason:
                notices.append(f"The approval by {review.by} does not count: {reason}")
        if counted:
            approvals = [each.approval for each in counted]
            report = judge(patch, policy, approvals, self._teams.is_member)
            report = report._replace(notices=() if self._history.has_log else (_NO_LOG,))
        if not (waiting := _awaiting_approval(report)):
            return report
        notices += [notice for each in counted for notice in self._shortfalls(each, waiting)]
        return report._replace(notices=(*self._teams.notices.values(), *notices, *report.notices))

    def _count(self, review: Review, patch: Patch, policy: Policy, report: Report) -> _Counted:
        if review.by == self._pull.author:
            raise Lapsed("they opened the pull request.")
        if not can_write(self._job, review.by):
            raise Lapsed("they have no write permission.")
        base = reviewed_base(review, self._pull, self._history, patch.baseline.commit)
        if self._history.has_log:
            heads = [reviewed_head(review, self._pull, self._history)]
        else:
            heads = possible_heads(review, self._history, partial(self._own_commits, base))
        pushes = self._history.pushes_by(review.by, review.time)
        try:
            approval, *alternatives = (self._shown(review, head, base, policy) for head in heads)
            pushed = {path for push in pushes for path in self._paths_changed_by(push, base)}
        except CannotJudge as error:
            raise Lapsed(f"what was reviewed cannot be judged. {error}") from error
        unseen = {subject for each in alternatives for subject in _uncovered(each, report, patch)}
        grants = tuple(
            grant
            for grant in approval.grants
            if (grant.rule, grant.path) not in unseen
            and pushed.isdisjoint(cause.path for cause in grant.causes)
        )
        return _Counted(approval._replace(grants=grants), heads[0], pushed)

    def _obtain(self, head: str, base: str) -> None:
        if not self._remote.obtain(head, base):
            raise Lapsed(f"commit {head[:7]} can no longer be fetched. Approve again.")

    def _own_commits(self, base: str, head: str) -> list[Commit]:
        self._obtain(head, base)
        return list(history(self._reader.repo, head, base, first_parent=True))

    def _fork_point(self, head: str, base: str) -> str:
        self._obtain(head, base)
        found = self._remote.merge_bases(head, base)
        if len(found) != 1:  # with several, there is no telling which one GitHub compared with
            raise Lapsed(f"{head[:7]} has no single merge base. Rebase, and approve again.")
        return found[0]

    def _shown(self, review: Review, head: str, base: str, policy: Policy) -> Approval:
        """Of the findings in the diff that GitHub showed: from the merge base to the head."""
        since = self._fork_point(head, base)
        main_line = (commit.id for commit in history(self._reader.repo, base, first_parent=True))
        # With no log, `base` is today's. Commits that it took in since would change that diff.
        if not self._history.has_log and since not in main_line:
            raise Lapsed("the base has merged part of this branch. Rebase, and approve again.")
        patch = self._reader.replacing(Revision(since[:7], since), head)
        return Approval(review.by, since, grants_for(judge(patch, policy).findings))

    def _paths_changed_by(self, push: Push, base: str) -> set[str]:
        """Leaves out what the push only carried along, so a clean rebase changes no path."""
        if push.after is None:
            return set()
        repo, since = self._reader.repo, self._fork_point(push.after, base)
        carried = tree_of(repo, since)
        if push.before and self._remote.obtain(push.before):
            carried = landing_tree(self._reader.trees, since, push.before)
        return {touch.path for touch in changes(repo, carried, tree_of(repo, push.after))}

    def _shortfalls(self, counted: _Counted, waiting: list[Finding]) -> Iterator[str]:
        """Why an approval that counts still leaves findings open."""
        person = counted.approval.by
        owned = [finding for finding in waiting if owns(person, finding, self._teams.is_member)]
        own_work = [any(c.path in counted.pushed for c in finding.causes) for finding in owned]
        if not owned and not self._teams.notices:
            yield f"{person} approved, but does not own the open findings."
        if any(own_work):
            yield f"{person} pushed some of these changes, so another owner must approve those."
        if not all(own_work):
            base_moved = counted.head == self._pull.head
            remedy = "Update the branch, and approve again." if base_moved else "Approve again."
            yield (
                f"{person} approved {counted.head[:7]}, which does not cover the open findings "
                f"as they now stand. {remedy}"
            )


def _uncovered(approval: Approval, report: Report, patch: Patch) -> set[tuple[str, str | None]]:
    """The rule and path of each finding that it does not cover, whoever owns that."""
    findings = apply_approvals(report.findings, [approval], patch, lambda *_: True)
    return {(f.rule, f.path) for f in findings if f.level == "review" and not f.approved_by}


def _awaiting_approval(report: Report) -> list[Finding]:
    return [finding for finding in report.findings if finding.fails and finding.level == "review"]
