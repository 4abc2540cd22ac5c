"""Reviews for a command that runs in a pull request's own, unprivileged workflow."""

from scopeguard.gates.github.job import Job, current_job
from scopeguard.gates.github.judging import PullJudge
from scopeguard.gates.github.pulls import read_pull
from scopeguard.gates.github.queue import place_in_queue
from scopeguard.gates.github.remote import Remote
from scopeguard.git.patch import Patch, Reader
from scopeguard.judge import judge
from scopeguard.model import Report
from scopeguard.policy.terms import Policy


def judge_with_reviews(reader: Reader, patch: Patch, policy: Policy) -> Report:
    """As the gate would, with the event's pull request's tasks and reviews. It only reads."""
    job = current_job()
    if (number := _pull_number(job)) is None:
        return judge(patch, policy)
    pull, remote = read_pull(job, number), Remote(job, reader.repo, is_partial=False)
    remote.fetch(pull.head)
    return PullJudge(job, reader, remote).pull_request(pull, patch, policy, patch.old).report


def _pull_number(job: Job) -> int | None:
    place = place_in_queue(job.event.get("merge_group", {}).get("head_ref", ""))
    return place.number if place else job.event_pull
