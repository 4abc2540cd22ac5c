"""The commit status: the one result that branch protection should require."""

import os
import textwrap
from contextlib import suppress
from typing import Literal

from scopeguard.gates.github.api import ApiError
from scopeguard.gates.github.job import Job

CONTEXT = "scopeguard"
MAX_DESCRIPTION = 140

State = Literal["pending", "success", "failure", "error"]


def post_status(job: Job, commit: str, state: State, description: str) -> None:
    # GitHub refuses a description with characters beyond the basic plane.
    plain = description.encode("ascii", "replace").decode()
    status = {
        "context": CONTEXT,
        "state": state,
        "description": textwrap.shorten(plain, MAX_DESCRIPTION, placeholder="..."),
    }
    if run := os.environ.get("GITHUB_RUN_ID"):
        status["target_url"] = f"{job.server_url}/{job.repository}/actions/runs/{run}"
    job.api.send("POST", f"{job.path}/statuses/{commit}", status)


def post_error(job: Job, commit: str | None, cause: str) -> None:
    """Replaces any earlier pass. If this fails too, the first cause is still the one to report."""
    if commit:
        with suppress(ApiError):
            post_status(job, commit, "error", f"Could not judge. {cause}")
