"""When `verify` runs nothing at all."""

import os

from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Patch
from scopeguard.policy.terms import POLICY_PATH, Policy
from scopeguard.verify.faults import listed

_PRIVILEGED_EVENTS = ("pull_request_target", "workflow_run")


def require_unprivileged() -> None:
    if (event := os.environ.get("GITHUB_EVENT_NAME")) in _PRIVILEGED_EVENTS:
        raise CannotJudge(
            f"verify runs the candidate's code, and a {event} workflow holds secrets.",
            "Run it in a workflow of its own, on: pull_request",
        )


def require_checks(policy: Policy, with_reports: bool) -> None:
    if policy.broken:
        raise CannotJudge(*policy.broken, "The baseline's policy is broken. Mend it first.")
    if not policy.checks:
        raise CannotJudge(
            f"There are no checks to run. Policy: {policy.origin}.",
            f"`scopeguard init` finds the test command. Merge it into {POLICY_PATH} first.",
        )
    if with_reports and not any(check.writes_report for check in policy.checks.values()):
        raise CannotJudge(
            "No check writes a report, so no test can be told from another.",
            'Give one a place for it, as in: run = "pytest --junitxml={report}"',
        )


def require_whole(patch: Patch) -> None:
    """Otherwise the copy would hold other code than the user means."""
    if patch.conflicts:
        paths = listed(sorted(patch.conflicts))
        raise CannotJudge(f"The patch conflicts with the baseline: {paths}.", "Resolve that first.")
    if patch.unreadable:
        paths = listed(sorted(patch.unreadable))
        raise CannotJudge(f"Cannot read {paths}.", "Mend that, or name a range: main..HEAD")
