"""From a head commit to a report for everything that would merge on the strength of its status."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.gates.github import queue
from scopeguard.gates.github.history import History
from scopeguard.gates.github.job import Job
from scopeguard.gates.github.pulls import Pull, Review, open_pulls, read_pull
from scopeguard.gates.github.remote import Remote
from scopeguard.gates.github.reviews import Reviews
from scopeguard.gates.github.tasks import under_tasks
from scopeguard.git.patch import Patch, Reader
from scopeguard.git.revisions import Revision, tree_of
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import Report
from scopeguard.policy.load import baseline_policy
from scopeguard.policy.terms import Policy
from scopeguard.rules.registry import RULES


class Judged(NamedTuple):
    pull: Pull
    report: Report
    reviews: list[Review]  # the standing approvals that the report rests on
    in_queue: bool = False


class Stakes(NamedTuple):
    """What relies on one commit's status. While this is unchanged, so is the verdict's subject."""

    pulls: list[Pull]
    queues: list[str]  # the base branches in whose merge queue the commit is
    base_tips: dict[str, str | None]


class Host(NamedTuple):
    """GitHub at one moment."""

    pulls: list[Pull]
    tips: dict[str, str]

    def stakes(self, job: Job, head: str) -> Stakes:
        pulls = [pull for pull in self.pulls if pull.head == head]
        places = [place for commit, place in queue.queued(self.tips) if commit == head]
        queues = sorted({place.base_branch for place in places if job.guards(place.base_branch)})
        bases = [*queues, *(pull.base_branch for pull in pulls)]
        return Stakes(pulls, queues, {base: self.tips.get(base) for base in bases})


class Judge:
    def __init__(self, job: Job, reader: Reader, remote: Remote) -> None:
        self._job = job
        self._reader = reader
        self._remote = remote

    def look(self) -> Host:
        pulls, tips = open_pulls(self._job), self._remote.tips()
        # This job may be the group's check, so it must not pass for want of a branch to judge.
        if group := self._job.event.get("merge_group"):
            if queue.place_in_queue(group["head_ref"]) is None:
                raise CannotJudge(f"Cannot tell which pull request {group['head_ref']} is for.")
            tips[group["head_ref"].removeprefix("refs/heads/")] = group["head_sha"]
        return Host(pulls, tips)

    def everything_at(self, head: str, host: Host) -> Iterator[Judged]:
        stakes = host.stakes(self._job, head)
        bases = {base: _tip(host.tips, base) for base in stakes.base_tips}
        self._remote.fetch(head, *(base.commit for base in bases.values() if base.commit))
        for pull in stakes.pulls:
            patch = self._reader.merging(bases[pull.base_branch], head)
            yield self._under_baseline(pull, patch, host)
        for base in stakes.queues:
            for entry in queue.entries(self._reader.repo, host.tips, host.pulls, base, head):
                pull = read_pull(self._job, entry.number)
                self._remote.fetch(pull.head)
                # The tree is the queue's. The commits are the pull request's, which a squash
                # would lose along with the signed approvals in them.
                tree = tree_of(self._reader.repo, entry.after)
                patch = Patch(self._reader, Revision(base, entry.before), tree, pull.head)
                yield self._under_baseline(pull, patch, host)._replace(in_queue=True)

    def _under_baseline(self, pull: Pull, patch: Patch, host: Host) -> Judged:
        home, policy = patch.old, baseline_policy(patch.old, patch.baseline, RULES)
        if policy.id is None and not policy.broken and pull.base_branch != pull.default_branch:
            default = _tip(host.tips, pull.default_branch)
            self._remote.fetch(host.tips[default.name])
            home = self._reader.snapshot(default.commit)
            policy = baseline_policy(home, default, RULES)
        return self.pull_request(pull, patch, policy, home)

    def pull_request(self, pull: Pull, patch: Patch, policy: Policy, home: Snapshot) -> Judged:
        """Under its tasks, which are read from `home`, and with its reviews."""
        history = History(self._job, pull)
        policy, notices = under_tasks(policy, home, self._job.task, pull, history, patch)
        reviews = Reviews(self._job, self._reader, self._remote, pull, history)
        report = reviews.judge(patch, policy)
        return Judged(pull, report._replace(notices=(*notices, *report.notices)), reviews.standing)


def _tip(tips: Mapping[str, str], branch: str) -> Revision:
    if branch not in tips:
        raise CannotJudge(f"The branch {branch} is gone. Give the pull request another base.")
    return Revision(branch, tips[branch])
