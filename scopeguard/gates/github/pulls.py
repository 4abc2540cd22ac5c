"""Pull requests and their reviews, read live: an event's copy may be hours old."""

from datetime import datetime
from typing import Any, NamedTuple

from scopeguard.gates.github.job import Job


class Pull(NamedTuple):
    number: int
    is_open: bool
    author: str
    opened: datetime
    head: str
    head_branch: str
    head_repository: str | None  # None if the fork is gone
    base_branch: str
    default_branch: str
    assignees: tuple[str, ...]
    trunk: str  # where it will land: the base, or in a stack the lowest pull request's base


class Review(NamedTuple):
    by: str
    time: datetime
    commit: str | None  # GitHub may move this to a head that the reviewer never saw


def login(user: dict[str, Any] | None) -> str:
    """`@name`, in lower case as logins ignore it. A deleted account is `@ghost`."""
    return f"@{user['login'].lower() if user else 'ghost'}"


def read_pull(job: Job, number: int) -> Pull:
    return _pull(job, job.api.get(f"{job.path}/pulls/{number}"))


def open_pulls(job: Job) -> list[Pull]:
    listed = (_pull(job, data) for data in job.api.items(f"{job.path}/pulls", state="open"))
    pulls = {pull.number: pull for pull in listed}
    if number := job.event_pull:
        pulls[number] = read_pull(job, number)  # the list can miss one that has only just changed
    return sorted(pull for pull in pulls.values() if pull.is_open and guarded_branches(job, pull))


def guarded_branches(job: Job, pull: Pull) -> list[str]:
    """The branches whose policy and owners judge it. A stack's unmerged layers have no say."""
    # Whoever makes a stack chooses its trunk, which must not stand in for a guarded base.
    is_guarded = pull.base_branch == pull.default_branch or job.names(pull.base_branch)
    branches = dict.fromkeys([pull.trunk, *([pull.base_branch] if is_guarded else [])])
    return [branch for branch in branches if job.guards(branch)]


def _pull(job: Job, data: dict[str, Any]) -> Pull:
    """A host may leave out what no verdict depends on, or what the event says too."""
    head, base = data["head"], data["base"]
    return Pull(
        number=data["number"],
        is_open=data["state"] == "open",
        author=login(data["user"]),
        opened=datetime.fromisoformat(data.get("created_at") or "1970-01-01T00:00:00Z"),
        head=head["sha"],
        head_branch=head["ref"],
        head_repository=(head.get("repo") or {}).get("full_name"),
        base_branch=base["ref"],
        default_branch=(base.get("repo") or {}).get("default_branch") or _default_branch(job),
        assignees=tuple(map(login, data.get("assignees") or ())),
        trunk=(data.get("stack") or data)["base"]["ref"],
    )


def _default_branch(job: Job) -> str:
    named = job.event.get("repository", {}).get("default_branch")
    return str(named or job.api.get(job.path)["default_branch"])


def standing_approvals(job: Job, pull: Pull) -> list[Review]:
    """Each person's last word, if that is an approval. A comment or a draft is no last word."""
    last = {}
    reviews = job.api.items(f"{job.path}/pulls/{pull.number}/reviews")
    decided = (r for r in reviews if r["user"] and r["state"] not in ("COMMENTED", "PENDING"))
    # They are listed in the order in which they were begun, and a draft can be submitted late.
    for review in sorted(decided, key=lambda review: review["submitted_at"]):
        last[login(review["user"])] = review
    return [
        Review(person, datetime.fromisoformat(review["submitted_at"]), review["commit_id"])
        for person, review in last.items()
        if review["state"] == "APPROVED"
    ]
