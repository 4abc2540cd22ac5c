"""Whether a gate is installed, and will run."""

from collections.abc import Iterator
from typing import Any

import yaml

from scopeguard.gates.github.health import host_problems
from scopeguard.gates.github.requirements import workflow_path
from scopeguard.gates.problem import Problem
from scopeguard.gates.server_hook import hook_problems
from scopeguard.git.repository import Repository
from scopeguard.git.snapshot import Snapshot
from scopeguard.policy.terms import Policy

_INIT = "Run: scopeguard init --github"


def gate_problems(repo: Repository, files: Snapshot, policy: Policy) -> Iterator[Problem]:
    if repo.work_tree is None:
        yield from hook_problems(repo)
        return
    gate = files.read(workflow_path("gate"))
    if gate is None:
        yield Problem(
            "no-gate",
            "This repository has no workflow for the gate on GitHub.",
            f"{_INIT}. For another server, run scopeguard doctor in its bare repository.",
            is_note=True,
        )
        return
    if files.read(workflow_path("relay")) is None:
        message = f"{workflow_path('relay')} is missing, so reviews do not wake the gate."
        yield Problem("no-relay", message, _INIT)
    has_verify = files.read(workflow_path("verify")) is not None
    if policy.checks and not has_verify:
        message = f"{workflow_path('verify')} is missing, so the policy's checks never run."
        yield Problem("no-verify", message, _INIT)
    try:
        patterns = _guarded_patterns(yaml.safe_load(gate))
    except (yaml.YAMLError, LookupError, TypeError, AttributeError):
        message = f"{workflow_path('gate')} is not a workflow that GitHub can run."
        yield Problem("broken-workflow", message, f"Remove it. {_INIT}")
        return
    remote = repo.settings(r"^remote\.origin\.url$").get("remote.origin.url", "")
    yield from host_problems(remote, patterns, has_verify)


def _guarded_patterns(workflow: Any) -> list[str]:
    steps = (step for job in workflow["jobs"].values() for step in job.get("steps", ()))
    texts = (str(step.get("with", {}).get("branches", "")) for step in steps)
    return " ".join(texts).replace(",", " ").split()
