"""What GitHub itself recorded of a pull request's past. A commit's names and dates prove nothing.

The activity log has every push to a branch, and who made it. The timeline has the force pushes
and the changes of base; only GraphQL gives all the commits and branches of those.
"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from scopeguard.gates.github.api import Api, ApiError, Denied, NotFound
from scopeguard.gates.github.job import Job
from scopeguard.gates.github.pulls import Pull, login

_TIMELINE = """
query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      timelineItems(first: 100, after: $after, itemTypes: [
        HEAD_REF_FORCE_PUSHED_EVENT, BASE_REF_CHANGED_EVENT, AUTOMATIC_BASE_CHANGE_SUCCEEDED_EVENT
      ]) {
        pageInfo { hasNextPage endCursor }
        nodes {
          __typename
          ... on HeadRefForcePushedEvent {
            createdAt actor { login } beforeCommit { oid } afterCommit { oid }
          }
          ... on BaseRefChangedEvent { createdAt actor { login } previousRefName }
          ... on AutomaticBaseChangeSucceededEvent { createdAt actor { login } oldBase }
        }
      }
    }
  }
}
"""
_COPILOT = ("@copilot", "@copilot-swe-agent[bot]")


class Push(NamedTuple):
    time: datetime
    by: str
    before: str | None  # None if it made the branch, or is not on record
    after: str | None  # None if it deleted the branch, or is not on record


class Retarget(NamedTuple):
    time: datetime
    by: str
    old_base: str
    automatic: bool  # GitHub did it, as the old base was merged


class NoRecords(Exception):
    """The host keeps no activity log, or no timeline. Nothing then shows who pushed."""


class BaseLogs:
    """The pushes to base branches, each page read once however many pull requests ask."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._logs: dict[tuple[str, str | None], tuple[list[Push], Iterator[Push]]] = {}

    def newest_first(self, branch: str, tip: str | None) -> Iterator[Push]:
        """It is read afresh once the branch has another tip."""
        fresh = _activity(self._job.api, self._job.repository, branch)
        read, unread = self._logs.setdefault((branch, tip), ([], fresh))
        yield from read
        try:
            for push in unread:
                read.append(push)
                yield push
        except ApiError:
            del self._logs[branch, tip]  # or the next reader would take the log to end here
            raise


class History:
    """Each part is read when first needed."""

    def __init__(self, job: Job, pull: Pull, base_logs: BaseLogs, base_tip: str | None) -> None:
        self._job = job
        self._pull = pull
        self._base_logs = base_logs
        self._base_tip = base_tip

    @cached_property
    def has_log(self) -> bool:
        """Asked of the base branch, which no pull request can hide."""
        try:
            next(self._base_logs.newest_first(self._pull.base_branch, self._base_tip), None)
        except NotFound:
            return False
        return True

    @cached_property
    def pushes(self) -> list[Push] | None:
        """To the head branch, oldest first. None with no log, or a fork that cannot be read."""
        job, pull = self._job, self._pull
        if pull.head_repository is None or not self.has_log:
            return None
        is_fork = pull.head_repository.lower() != job.repository.lower()
        api, pushes = job.wide_api if is_fork else job.api, []
        try:
            for push in _activity(api, pull.head_repository, pull.head_branch):
                pushes.append(push)
                if push.before is None and push.time <= pull.opened:
                    break  # anything older belongs to an earlier branch of the same name
        except Denied:
            if is_fork:
                return None
            raise
        return pushes[::-1]

    def pushes_by(self, person: str, until: datetime) -> list[Push]:
        return [push for push in self.pushes or () if push.by == person and push.time <= until]

    @cached_property
    def asked_by(self) -> tuple[str, ...]:
        """Who asked for it, if this is Copilot's pull request. GitHub discounts their review."""
        if self._pull.author not in _COPILOT:
            return ()
        with suppress(NotFound):
            for event in self._job.api.items(
                f"{self._job.path}/issues/{self._pull.number}/timeline"
            ):
                if event.get("event") == "copilot_work_started":
                    return (login(event["actor"]),)
        return self._pull.assignees  # Copilot assigns whoever asked

    def tip_at(self, branch: str, time: datetime, tip_now: str | None) -> str | None:
        """Where one of the repository's own branches stood."""
        tip = tip_now
        for push in self._base_logs.newest_first(branch, tip_now):
            if push.time < time:
                return push.after
            tip = push.before
        return tip

    @cached_property
    def force_pushes(self) -> list[Push]:
        return [
            Push(*_when_and_who(event), _oid(event["beforeCommit"]), _oid(event["afterCommit"]))
            for event in self._timeline
            if event["__typename"] == "HeadRefForcePushedEvent"
        ]

    @cached_property
    def retargets(self) -> list[Retarget]:
        return [
            Retarget(*_when_and_who(event), old_base, automatic="oldBase" in event)
            for event in self._timeline
            if (old_base := event.get("previousRefName") or event.get("oldBase"))
        ]

    @cached_property
    def _timeline(self) -> list[dict[str, Any]]:
        owner, name = self._job.repository.split("/")
        variables = {"owner": owner, "name": name, "number": self._pull.number}
        events = []
        while True:
            try:
                answer = self._job.api.query(_TIMELINE, variables)
            except NotFound as error:
                raise NoRecords from error
            page = answer["repository"]["pullRequest"]["timelineItems"]
            events += page["nodes"]
            if not page["pageInfo"]["hasNextPage"]:
                return events
            variables["after"] = page["pageInfo"]["endCursor"]


def _activity(api: Api, repository: str, branch: str) -> Iterator[Push]:
    """Newest first."""
    ref = f"refs/heads/{branch}"
    for entry in api.items(f"/repos/{repository}/activity", ref=ref, direction="desc"):
        before, after = (entry[s] if entry[s].strip("0") else None for s in ("before", "after"))
        yield Push(datetime.fromisoformat(entry["timestamp"]), login(entry["actor"]), before, after)


def _when_and_who(event: dict[str, Any]) -> tuple[datetime, str]:
    return datetime.fromisoformat(event["createdAt"]), login(event["actor"])


def _oid(commit: dict[str, str] | None) -> str | None:
    return commit["oid"] if commit else None
