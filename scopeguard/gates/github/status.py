"""The commit status: the one result that branch protection should require."""

import os
import textwrap
from typing import Literal

from scopeguard.gates.github.api import ApiError
from scopeguard.gates.github.job import Job
from scopeguard.gates.github.requirements import STATUS

MAX_DESCRIPTION = 140

State = Literal["pending", "success", "failure", "error"]


def post_status(job: Job, commit: str, state: State, description: str) -> None:
    # GitHub refuses a description with characters beyond the basic plane.
    plain = description.encode("ascii", "replace").decode()
    status = {
        "context": STATUS,
        "state": state,
        "description": textwrap.shorten(plain, MAX_DESCRIPTION, placeholder="..."),
    }
    if run := os.environ.get("GITHUB_RUN_ID"):
        status["target_url"] = f"{job.server_url}/{job.repository}/actions/runs/{run}"
    job.api.send("POST", f"{job.path}/statuses/{commit}", status)


def post_error(job: Job, commit: str, cause: str) -> bool:
    """Replaces any earlier pass. Says if that worked, since the first cause is the one to raise."""
    try:
        post_status(job, commit, "error", f"Could not judge. {cause}")
    except ApiError:
        return False
    return True
