"""What the runner's environment says of this job: the host, the event and the Action's inputs."""

import json
import os
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.gates.github.api import Api


class Job(NamedTuple):
    repository: str  # OWNER/NAME
    server_url: str
    token: str
    api: Api
    wide_api: Api  # for what lies outside the repository: teams and forks
    event: dict[str, Any]
    task: str | None = None
    branches: tuple[str, ...] = ()
    comment: bool = True
    org_policy: Path | None = None

    @property
    def path(self) -> str:
        """The repository's place in the REST API."""
        return f"/repos/{self.repository}"

    @property
    def event_head(self) -> str | None:
        """The commit that the event is about, if it is about one."""
        head: str | None = self.event.get("pull_request", {}).get("head", {}).get("sha")
        run_or_group = self.event.get("workflow_run") or self.event.get("merge_group") or {}
        return head or run_or_group.get("head_sha")

    @property
    def event_pull(self) -> int | None:
        """The pull request that the event is about, or that a manual run was given."""
        given = str((self.event.get("inputs") or {}).get("pull-request") or "").removeprefix("#")
        if given and not given.isdecimal():
            raise CannotJudge(f"The input pull-request takes a number, not '{given}'.")
        return int(given) if given else self.event.get("pull_request", {}).get("number")

    def names(self, branch: str) -> bool:
        return any(fnmatchcase(branch, each) for each in self.branches)

    def guards(self, branch: str) -> bool:
        return not self.branches or self.names(branch)


def current_job() -> Job:
    """No host has a default, so a token is never sent to one that the runner did not name."""
    rest_url = _required("GITHUB_API_URL").rstrip("/")
    graphql_url = os.environ.get("GITHUB_GRAPHQL_URL") or rest_url.removesuffix("/v3") + "/graphql"
    token = _required("GITHUB_TOKEN")
    wide_token = os.environ.get("SCOPEGUARD_READ_TOKEN", "").strip()
    api = Api(rest_url, graphql_url, token)
    return Job(
        repository=_required("GITHUB_REPOSITORY"),
        server_url=_required("GITHUB_SERVER_URL").rstrip("/"),
        token=token,
        api=api,
        wide_api=Api(rest_url, graphql_url, wide_token) if wide_token else api,
        event=_event(Path(_required("GITHUB_EVENT_PATH"))),
    )


def _required(name: str) -> str:
    if value := os.environ.get(name, "").strip():
        return value
    raise CannotJudge(
        f"{name} is not set. This command runs in GitHub Actions; see `scopeguard init --github`.",
        "To judge a branch here, run: scopeguard diff",
    )


def _event(file: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes()))
    except (ValueError, TypeError) as error:
        raise CannotJudge(f"{file} does not hold an event. Check GITHUB_EVENT_PATH.") from error
