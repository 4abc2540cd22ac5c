"""One run of the gate: post `pending`, judge, make sure nothing moved, post the verdict.

The event only says which commit to look at. Everything else is read live.
"""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.gates.github.api import Denied
from scopeguard.gates.github.comment import update_comment
from scopeguard.gates.github.job import Job
from scopeguard.gates.github.judging import Host, Judge, Judged
from scopeguard.gates.github.pulls import standing_approvals
from scopeguard.gates.github.remote import Remote
from scopeguard.gates.github.status import State, post_error, post_status
from scopeguard.git.command import git
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.report.annotations import summary

MAX_ROUNDS = 4
WORST_FIRST = ("blocked", "needs-approval", "ready")


class Outcome(NamedTuple):
    judged: list[Judged]  # the worst first
    failures: list[CannotJudge]  # a head each


def run_gate(job: Job) -> Outcome:
    judged, failures = [], []
    with _empty_repository() as repo:
        judge = Judge(job, Reader(repo), Remote(job, repo, disposable=True))
        with _error_status(job, job.event_head):
            host = judge.look()
        for head in _heads(job, host):
            try:
                with _error_status(job, head):
                    judged += _settle(job, judge, head, host)
            except CannotJudge as failure:
                failures.append(failure)
    return Outcome(_worst_first(judged), failures)


@contextmanager
def _empty_repository() -> Iterator[Repository]:
    with tempfile.TemporaryDirectory(prefix="scopeguard-") as directory:
        git("init", "--quiet", "--bare", "--template=", cwd=directory)
        with Repository(directory) as repo:
            yield repo


@contextmanager
def _error_status(job: Job, head: str | None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = str(error) if isinstance(error, CannotJudge) else "See the job's log."
        post_error(job, head, cause)
        raise


def _heads(job: Job, host: Host) -> list[str]:
    """The commits whose status this event may have outdated, if anything relies on them."""
    event, pulls = job.event, host.pulls
    if "pull_request" in event:
        pulls = [pull for pull in pulls if pull.number == event["pull_request"]["number"]]
    elif job.event_head and host.stakes(job, job.event_head).base_tips:
        pulls = []
    elif job.event_head:
        # The relay ran for an older head, but the dismissal behind it concerns the present one.
        branch = event.get("workflow_run", {}).get("head_branch")
        pulls = [pull for pull in pulls if pull.head_branch == branch]
    elif "pusher" in event:
        pulls = [pull for pull in pulls if f"refs/heads/{pull.base_branch}" == event["ref"]]
    # A push leaves its old head, `before`, to any other pull request that shared it.
    heads = [job.event_head, *(pull.head for pull in pulls), event.get("before")]
    return [head for head in dict.fromkeys(heads) if head and host.stakes(job, head).base_tips]


def _settle(job: Job, judge: Judge, head: str, host: Host) -> list[Judged]:
    post_status(job, head, "pending", "Judging.")
    for _ in range(MAX_ROUNDS):
        judged = _worst_first(list(judge.everything_at(head, host)))
        if not judged:
            return []  # its pull request moved on or closed meanwhile; `pending` lets nothing in
        earlier, host = host, judge.look()
        unmoved = host.stakes(job, head) == earlier.stakes(job, head)
        if unmoved and all(_approvals_stand(job, each) for each in judged):
            return _publish(job, head, judged)
    raise CannotJudge("The pull request or its base kept moving. Run the job again.")


def _approvals_stand(job: Job, judged: Judged) -> bool:
    """A pass must not be posted over the failure that a dismissal has just caused."""
    return not judged.reviews or judged.reviews == standing_approvals(job, judged.pull)


def _publish(job: Job, head: str, judged: list[Judged]) -> list[Judged]:
    judged = [_with_comment(job, each) if job.comment else each for each in judged]
    pull, report = judged[0].pull, judged[0].report
    which = f"#{pull.number}: " if len(judged) > 1 else ""
    state: State = "success" if report.verdict == "ready" else "failure"
    post_status(job, head, state, which + summary(report))
    return judged


def _with_comment(job: Job, judged: Judged) -> Judged:
    try:
        if not judged.in_queue:
            update_comment(job, judged.pull, judged.report)
    except Denied:
        notices = (
            *judged.report.notices,
            "No comment was posted: that needs pull-requests: write.",
        )
        return judged._replace(report=judged.report._replace(notices=notices))
    return judged


def _worst_first(judged: Sequence[Judged]) -> list[Judged]:
    return sorted(judged, key=lambda each: WORST_FIRST.index(each.report.verdict))
