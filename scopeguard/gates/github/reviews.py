"""Judges a pull request's patch, with its standing reviews as approvals."""

from collections.abc import Iterator
from typing import NamedTuple

from scopeguard.approvals.coverage import grants_for
from scopeguard.approvals.tally import is_among
from scopeguard.errors import CannotJudge
from scopeguard.gates.github.history import History, NoRecords, Push
from scopeguard.gates.github.job import Job
from scopeguard.gates.github.people import People
from scopeguard.gates.github.pulls import Pull, Review, standing_approvals
from scopeguard.gates.github.remote import Remote
from scopeguard.gates.github.seen import Lapsed, reviewed_base, reviewed_head
from scopeguard.git.changes import changes
from scopeguard.git.merge import landing_tree
from scopeguard.git.patch import Patch, Reader
from scopeguard.git.revisions import Revision, tree_of
from scopeguard.judge import judge
from scopeguard.model import Approval, Finding, Report
from scopeguard.policy.terms import Policy

_NO_RECORDS = (
    "Reviews do not count on this host, which keeps no record of who pushed. "
    "An owner can sign instead: scopeguard approve --key FILE"
)


class _Counted(NamedTuple):
    approval: Approval
    head: str  # what the reviewer saw
    pushed: set[str]  # the paths that the reviewer changed, and so cannot approve


class Reviews:
    def __init__(
        self, job: Job, reader: Reader, remote: Remote, people: People, pull: Pull, past: History
    ) -> None:
        self._job = job
        self._reader = reader
        self._remote = remote
        self._people = people
        self._pull = pull
        self._history = past
        self.standing: list[Review] | None = None  # read only if a finding awaits approval
        self.can_count = True

    def judge(self, patch: Patch, policy: Policy) -> Report:
        report = judge(patch, policy)
        if not _awaiting_approval(report):
            return report
        try:
            if self._history.has_log:
                return self._with_reviews(report, patch, policy)
        except NoRecords:
            pass
        self.can_count = False
        return report._replace(notices=(*report.notices, _NO_RECORDS))

    def _with_reviews(self, report: Report, patch: Patch, policy: Policy) -> Report:
        if self.standing is None:
            self.standing = standing_approvals(self._job, self._pull)
        counted, notices = [], []
        for review in self.standing:
            try:
                counted.append(self._count(review, patch, policy))
            except Lapsed as reason:
                notices.append(f"The approval by {review.by} does not count: {reason}")
        if counted:
            approvals = [each.approval for each in counted]
            report = judge(patch, policy, approvals, self._people.is_member)
        if not (waiting := _awaiting_approval(report)):
            return report
        owners = dict.fromkeys(owner for finding in waiting for owner in finding.owners)
        unknown = [self._people.notices[each] for each in owners if each in self._people.notices]
        for each in counted:
            notices += self._shortfalls(each, waiting, owners_known=not unknown)
        return report._replace(notices=(*report.notices, *unknown, *notices))

    def _count(self, review: Review, patch: Patch, policy: Policy) -> _Counted:
        if review.by == self._pull.author:
            raise Lapsed("they opened the pull request.")
        if review.by in self._history.asked_by:
            raise Lapsed("they asked Copilot for this pull request.")
        if not self._people.can_write(review.by):
            raise Lapsed("they have no write permission.")
        base = reviewed_base(review, self._pull, self._history, patch.baseline.commit)
        head = reviewed_head(review, self._pull, self._history)
        pushes = self._history.pushes_by(review.by, review.time)
        try:
            approval = self._shown(review, head, base, policy)
            pushed = {path for push in pushes for path in self._paths_changed_by(push, base)}
        except CannotJudge as error:
            raise Lapsed(f"what was reviewed cannot be judged. {error}") from error
        grants = (g for g in approval.grants if pushed.isdisjoint(c.path for c in g.causes))
        return _Counted(approval._replace(grants=tuple(grants)), head, pushed)

    def _fork_point(self, head: str, base: str) -> str:
        if not self._remote.obtain(head, base):
            raise Lapsed(f"commit {head[:7]} can no longer be fetched. Approve again.")
        found = self._remote.merge_bases(head, base)
        if len(found) != 1:  # with several, there is no telling which one GitHub compared with
            raise Lapsed(f"{head[:7]} has no single merge base. Rebase, and approve again.")
        self._remote.fetch_trees(found[0], head)
        return found[0]

    def _shown(self, review: Review, head: str, base: str, policy: Policy) -> Approval:
        """Of the findings in the diff that GitHub showed: from the merge base to the head."""
        since = self._fork_point(head, base)
        patch = self._reader.replacing(Revision(since[:7], since), head)
        return Approval(review.by, since, grants_for(judge(patch, policy, excerpts=False).findings))

    def _paths_changed_by(self, push: Push, base: str) -> set[str]:
        """Leaves out what the push only carried along, so a clean rebase changes no path."""
        if push.after is None:
            return set()
        repo, since = self._reader.repo, self._fork_point(push.after, base)
        carried = tree_of(repo, since)
        if push.before and self._remote.obtain(push.before):
            carried = landing_tree(self._reader.trees, since, push.before)
        return {touch.path for touch in changes(repo, carried, tree_of(repo, push.after))}

    def _shortfalls(
        self, counted: _Counted, waiting: list[Finding], owners_known: bool
    ) -> Iterator[str]:
        """Why an approval that counts still leaves findings open."""
        person, is_member = counted.approval.by, self._people.is_member
        others = [f for f in waiting if not any(person in quorum.given for quorum in f.quorums)]
        owned = [finding for finding in others if is_among(person, finding.owners, is_member)]
        own_work = [any(c.path in counted.pushed for c in finding.causes) for finding in owned]
        if others and not owned and owners_known:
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


def _awaiting_approval(report: Report) -> list[Finding]:
    return [finding for finding in report.findings if finding.fails and finding.level == "review"]
