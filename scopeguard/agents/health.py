"""For `scopeguard doctor`: which installed hooks will not run, and what to do about it."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from scopeguard.agents.clients import CLIENTS
from scopeguard.agents.clients.client import Client, HookProblem

__all__ = ["HookProblem", "hook_problems"]


def hook_problems(root: Path) -> list[HookProblem]:
    installed = [client for client in CLIENTS.values() if client.is_installed(root)]
    return [problem for client in installed for problem in _problems(client, root)]


def _problems(client: Client, root: Path) -> Iterator[HookProblem]:
    yield from client.file_problems(root)
    yield from client.switched_off(root)
    if client.needs_path(root) and not shutil.which("scopeguard"):
        yield client.problem(
            f"The hooks of {client.title} run `scopeguard`, which is not on PATH.",
            "Put it on the PATH with which the agent starts.",
        )
    if client.home.is_dir():  # or else this person does not use the agent
        yield from client.personal_problems(root)
