"""One run of the gate: post `pending`, judge, make sure nothing moved, post the verdict.

The event only says which commit to look at. Everything else is read live.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from scopeguard.errors import CannotJudge
from scopeguard.gates.github.job import Job
from scopeguard.gates.github.judging import HostState, JudgedPull, PullJudge, worst_first
from scopeguard.gates.github.pulls import standing_approvals
from scopeguard.gates.github.remote import Remote, partial_clone
from scopeguard.gates.github.status import post_error, post_status
from scopeguard.git.patch import Reader
from scopeguard.report.annotations import summary

MAX_ROUNDS = 4
BATCH = 25  # heads that share one fetch, and one second look at the host


class GateRun:
    def __init__(self, job: Job) -> None:
        self._job = job
        self.judged: list[JudgedPull] = []
        self.failures: list[CannotJudge] = []
        # The heads that have no new status yet, so that an earlier pass may still stand.
        self.unsettled = [job.event_head] if job.event_head else []

    def run(self) -> None:
        try:
            with partial_clone(self._job) as repo:
                self._judge_all(PullJudge(self._job, Reader(repo), Remote(self._job, repo, True)))
        except CannotJudge as failure:
            self._give_up(failure)
        except Exception:
            self._give_up(CannotJudge("See the job's log."))
            raise

    def _give_up(self, failure: CannotJudge) -> None:
        self.failures.append(failure)
        while self.unsettled and post_error(self._job, self.unsettled[0], str(failure)):
            del self.unsettled[0]

    def _judge_all(self, judge: PullJudge) -> None:
        host = judge.look()
        heads = _heads(self._job, host)
        self.unsettled = list(heads)
        self._job.api.allowance.owed = len(heads)
        if heads:
            self._job.api.require_spare()
        if len(heads) <= BATCH:  # for more, that would be a quarter of the allowance
            for head in heads:
                post_status(self._job, head, "pending", "Judging.")
        for start in range(0, len(heads), BATCH):
            batch = heads[start : start + BATCH]
            for _ in range(MAX_ROUNDS):
                host = self._round(judge, batch, host) if batch else host
            for head in batch:
                with self._guarding(head):
                    raise CannotJudge("The pull request or its base kept moving. Run it again.")

    def _round(self, judge: PullJudge, batch: list[str], host: HostState) -> HostState:
        """Leaves in `batch` the heads for which something moved while they were judged."""
        if len(batch) > 1:
            with suppress(CannotJudge):  # the head at fault fails alone, below
                judge.fetch(batch, host)
        judged: dict[str, list[JudgedPull]] = {}
        for head in batch:
            with self._guarding(head):
                judged[head] = worst_first(list(judge.everything_at(head, host)))
        batch.clear()
        if not judged:
            return host
        now = judge.look()
        for head, found in judged.items():
            with self._guarding(head):
                unmoved = now.dependents(self._job, head) == host.dependents(self._job, head)
                if not found:  # its pull request moved on or closed; `pending` lets nothing in
                    self._settled(head)
                elif unmoved and all(_approvals_stand(self._job, each) for each in found):
                    self._publish(head, found)
                else:
                    batch.append(head)
        return now

    def _publish(self, head: str, judged: Sequence[JudgedPull]) -> None:
        worst = judged[0]
        which = f"#{worst.pull.number}: " if len(judged) > 1 else ""
        trial = "Trial, not enforced. " if worst.passes and worst.report.verdict != "ready" else ""
        description = which + trial + summary(worst.report)
        post_status(self._job, head, "success" if worst.passes else "failure", description)
        self._settled(head)
        self.judged += judged

    @contextmanager
    def _guarding(self, head: str) -> Iterator[None]:
        """One head's failure is its `error`, and does not stop the others."""
        try:
            yield
        except CannotJudge as failure:
            self.failures.append(failure)
            if post_error(self._job, head, str(failure)):
                self._settled(head)

    def _settled(self, head: str) -> None:
        self.unsettled.remove(head)
        self._job.api.allowance.owed = len(self.unsettled)


def _heads(job: Job, host: HostState) -> list[str]:
    """The commits whose status this event may have outdated, if anything relies on them."""
    event, pulls = job.event, host.pulls
    if job.event_pull:
        pulls = [pull for pull in pulls if pull.number == job.event_pull]
    elif job.event_head:
        # The relay may have run for an older head, but a dismissal concerns the present one.
        run = event.get("workflow_run", {})
        source = (run.get("head_repository") or {}).get("full_name")
        pulls = [
            pull
            for pull in pulls
            if pull.head_branch == run.get("head_branch") and source in (None, pull.head_repository)
        ]
    elif "pusher" in event:
        pushed = event["ref"].removeprefix("refs/heads/")
        pulls = [pull for pull in pulls if pushed in (pull.base_branch, pull.trunk)]
    # A push leaves its old head, `before`, to any other pull request that shared it.
    heads = dict.fromkeys([job.event_head, *(pull.head for pull in pulls), event.get("before")])
    return [head for head in heads if head and host.dependents(job, head).base_tips]


def _approvals_stand(job: Job, judged: JudgedPull) -> bool:
    """A pass must not be posted over the failure that a dismissal has just caused."""
    return not judged.reviews or judged.reviews == standing_approvals(job, judged.pull)
