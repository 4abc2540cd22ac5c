"""From a head commit to a report for everything that would merge on the strength of its status."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.gates.github import queue
from scopeguard.gates.github.history import BaseLogs, History
from scopeguard.gates.github.job import Job
from scopeguard.gates.github.people import People
from scopeguard.gates.github.pulls import Pull, Review, guarded_branches, open_pulls, read_pull
from scopeguard.gates.github.remote import Remote
from scopeguard.gates.github.reviews import Reviews
from scopeguard.gates.github.tasks import under_tasks
from scopeguard.git.patch import Patch, Reader
from scopeguard.git.revisions import Revision, tree_of
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import Report
from scopeguard.policy.assemble import branch_policy
from scopeguard.policy.floor import TRIAL, enforced_part, read_floor, with_floor
from scopeguard.policy.terms import Policy
from scopeguard.report.view import View
from scopeguard.rules.registry import RULES

_WORST_FIRST = ("blocked", "needs-approval", "ready")


class JudgedPull(NamedTuple):
    pull: Pull
    report: Report
    view: View
    passes: bool  # it is ready, or a trial lets it in
    reviews: list[Review]  # the standing approvals that the report rests on
    in_queue: bool = False


def worst_first(judged: Sequence[JudgedPull]) -> list[JudgedPull]:
    return sorted(judged, key=lambda each: (each.passes, _WORST_FIRST.index(each.report.verdict)))


class Dependents(NamedTuple):
    """What relies on one commit's status. While this is unchanged, so is the verdict's subject."""

    pulls: list[Pull]
    queues: list[str]  # the base branches in whose merge queue the commit is
    base_tips: dict[str, str | None]


class HostState(NamedTuple):
    """GitHub at one moment."""

    pulls: list[Pull]
    tips: dict[str, str]

    def dependents(self, job: Job, head: str) -> Dependents:
        pulls = [pull for pull in self.pulls if pull.head == head]
        places = [place for commit, place in queue.queued(self.tips) if commit == head]
        queues = sorted({place.base_branch for place in places if job.guards(place.base_branch)})
        bases = [*queues, *(base for pull in pulls for base in (pull.base_branch, pull.trunk))]
        return Dependents(pulls, queues, {base: self.tips.get(base) for base in bases})

    def tip(self, branch: str) -> Revision:
        if branch not in self.tips:
            raise CannotJudge(f"The branch {branch} is gone. Give the pull request another base.")
        return Revision(branch, self.tips[branch])


class PullJudge:
    def __init__(self, job: Job, reader: Reader, remote: Remote) -> None:
        self._job = job
        self._reader = reader
        self._remote = remote
        self._floor = read_floor(job.org_policy, RULES)
        self._people = People(job)
        self._base_logs = BaseLogs(job)

    def look(self) -> HostState:
        pulls, tips = open_pulls(self._job), self._remote.tips()
        # This job may be the group's check, so it must not pass for want of a branch to judge.
        if group := self._job.event.get("merge_group"):
            if queue.place_in_queue(group["head_ref"]) is None:
                raise CannotJudge(f"Cannot tell which pull request {group['head_ref']} is for.")
            tips[group["head_ref"].removeprefix("refs/heads/")] = group["head_sha"]
        return HostState(pulls, tips)

    def fetch(self, heads: Sequence[str], host: HostState) -> None:
        heads_by_base: dict[str, list[str]] = {}
        for head in heads:
            for base in host.dependents(self._job, head).base_tips:
                host.tip(base)
                heads_by_base.setdefault(host.tips[base], []).append(head)
        self._remote.fetch(*heads, *heads_by_base)
        for base, own in heads_by_base.items():
            self._remote.fetch_files(base)
            self._remote.fetch_trees(base, *own)

    def everything_at(self, head: str, host: HostState) -> Iterator[JudgedPull]:
        self.fetch([head], host)
        dependents = host.dependents(self._job, head)
        for pull in dependents.pulls:
            patch = self._reader.merging(host.tip(pull.base_branch), head)
            for branch in guarded_branches(self._job, pull):
                yield self._under(host.tip(branch), pull, patch, host)
        for base in dependents.queues:
            for entry in queue.entries(self._reader.repo, host.tips, host.pulls, base, head):
                pull = read_pull(self._job, entry.number)
                self._remote.fetch(pull.head)
                self._remote.fetch_trees(entry.before, pull.head)
                # The tree is the queue's. The commits are the pull request's, which a squash
                # would lose along with the signed approvals in them.
                tree = tree_of(self._reader.repo, entry.after)
                patch = Patch(self._reader, Revision(base, entry.before), tree, pull.head)
                yield self._under(patch.baseline, pull, patch, host)._replace(in_queue=True)

    def _under(self, tip: Revision, pull: Pull, patch: Patch, host: HostState) -> JudgedPull:
        """Under the policy and the owners of the branch at `tip`."""

        def default_tip() -> Revision | None:
            if tip.name == pull.default_branch:
                return None
            default = host.tip(pull.default_branch)
            self._remote.fetch(host.tips[default.name])
            return default

        policy, home = branch_policy(self._reader, tip, default_tip, RULES)
        policy = policy._replace(code_owners_tree=tree_of(self._reader.repo, tip.commit))
        return self.pull_request(pull, patch, policy, home)

    def pull_request(self, pull: Pull, patch: Patch, policy: Policy, home: Snapshot) -> JudgedPull:
        """Under its tasks, which are read from `home`, and with its reviews."""
        job = self._job
        history = History(job, pull, self._base_logs, patch.baseline.commit)
        policy, notices = under_tasks(policy, home, job.task, pull, history, patch)
        policy = with_floor(policy, self._floor)
        reviews = Reviews(job, self._reader, self._remote, self._people, pull, history)
        report = reviews.judge(patch, policy)
        passes = report.verdict == "ready"
        if not passes and (enforced := enforced_part(policy)):
            decisive = reviews.judge(patch, enforced)
            passes = decisive.verdict == "ready"
            report = report._replace(notices=(*report.notices, TRIAL)) if passes else decisive
        report = report._replace(notices=(*notices, *report.notices))
        view = View(blobs=f"{job.server_url}/{job.repository}/blob", reviews=reviews.can_count)
        return JudgedPull(pull, report, view, passes, reviews.standing or [])
