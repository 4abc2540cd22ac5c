"""What GitHub itself recorded of a pull request's past. A commit's names and dates prove nothing.

The activity log has every push to a branch, and who made it. The timeline has the force pushes
and the changes of base; only GraphQL gives all the commits and branches of those.
"""

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from scopeguard.gates.github.api import Api, Denied, NotFound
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
# The same events in the REST API, which does not say what a commit or a base was before.
_REST_EVENTS: dict[str, dict[str, str | None]] = {
    "head_ref_force_pushed": {"__typename": "HeadRefForcePushedEvent", "beforeCommit": None},
    "base_ref_changed": {"__typename": "BaseRefChangedEvent", "previousRefName": "another branch"},
    "automatic_base_change_succeeded": {
        "__typename": "BaseRefChangedEvent",  # with no old base to compare, it is as if by hand
        "previousRefName": "another branch",
    },
}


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


class History:
    """Each part is read when first needed."""

    def __init__(self, job: Job, pull: Pull) -> None:
        self._job = job
        self._pull = pull

    @cached_property
    def has_log(self) -> bool:
        """Asked of the base branch, so that no pull request can hide the log to weaken the gate."""
        try:
            next(_activity(self._job.api, self._job.repository, self._pull.base_branch), None)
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
        known = (self.pushes or []) if self.has_log else [*self.force_pushes, *self._named_commits]
        return [push for push in known if push.by == person and push.time <= until]

    @cached_property
    def _named_commits(self) -> list[Push]:
        """Each commit as a push by those it names. Names can be forged, so they only disqualify."""
        try:
            commits = list(
                self._job.api.items(f"{self._job.path}/pulls/{self._pull.number}/commits")
            )
        except NotFound:
            return []
        return [
            Push(self._pull.opened, login(commit.get(role)), parent["sha"], commit["sha"])
            for commit in commits
            for parent in commit.get("parents", [])[:1] or [{"sha": None}]
            for role in ("author", "committer")
        ]

    def tip_at(self, branch: str, time: datetime, tip_now: str | None) -> str | None:
        """Where one of the repository's own branches stood."""
        if not self.has_log:
            return tip_now
        tip = tip_now
        for push in _activity(self._job.api, self._job.repository, branch):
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
        try:
            return self._graphql_timeline()
        except NotFound:
            events = self._job.api.items(f"{self._job.path}/issues/{self._pull.number}/timeline")
            return [_as_node(event) for event in events if event.get("event") in _REST_EVENTS]

    def _graphql_timeline(self) -> list[dict[str, Any]]:
        owner, name = self._job.repository.split("/")
        variables = {"owner": owner, "name": name, "number": self._pull.number}
        events = []
        while True:
            answer = self._job.api.query(_TIMELINE, variables)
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


def _as_node(event: dict[str, Any]) -> dict[str, Any]:
    common = {"createdAt": event["created_at"], "actor": event.get("actor")}
    return {
        **_REST_EVENTS[event["event"]],
        **common,
        "afterCommit": {"oid": event.get("commit_id")},
    }


def _when_and_who(event: dict[str, Any]) -> tuple[datetime, str]:
    return datetime.fromisoformat(event["createdAt"]), login(event["actor"])


def _oid(commit: dict[str, str] | None) -> str | None:
    return commit["oid"] if commit else None
