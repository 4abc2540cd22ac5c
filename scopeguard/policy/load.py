"""Finds the policy and its tasks: in a commit, or in a file that the caller vouches for."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from scopeguard.errors import CannotJudge
from scopeguard.git.repository import TooLarge
from scopeguard.git.revisions import Revision
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import ABSENT, LINK, TREE, Rule
from scopeguard.patterns import fold
from scopeguard.policy.parse import defaults, parse_policy, parse_task
from scopeguard.policy.source import InvalidPolicy
from scopeguard.policy.terms import DIRECTORY, POLICY_PATH, TASKS_DIRECTORY, Policy, Task
from scopeguard.schema import nearest

_NEAR_MISSES = (".toml", ".toml.txt", ".toml.toml", ".yml", ".yaml", ".json", "")


def baseline_policy(snapshot: Snapshot, baseline: Revision, rules: Mapping[str, Rule]) -> Policy:
    """The policy that judges. If it is broken: the defaults, marked as standing in for it."""
    at = describe(baseline)
    try:
        return stored_policy(snapshot, at, rules)
    except InvalidPolicy as error:
        origin = f"built-in defaults, as the policy at {at} is broken"
        return defaults(rules)._replace(origin=origin, broken=error.args)


def describe(revision: Revision) -> str:
    """`main (4f2a91c)`."""
    short = (revision.commit or "no commit yet")[: 7 if revision.commit else None]
    return short if revision.name.startswith(short) else f"{revision.name} ({short})"


def stored_policy(snapshot: Snapshot, at: str, rules: Mapping[str, Rule]) -> Policy:
    data = _read(snapshot, POLICY_PATH)
    if data is not None:
        return parse_policy(POLICY_PATH, data, f"{POLICY_PATH} at {at}", rules)
    _refuse_near_misses(snapshot.names_in(DIRECTORY))
    return defaults(rules)._replace(origin=f"built-in defaults, as {at} has none")


def _refuse_near_misses(names: Iterable[str]) -> None:
    for name in names:
        if fold(name) in (f"{stem}{end}" for stem in ("policy", "config") for end in _NEAR_MISSES):
            raise InvalidPolicy(f"{DIRECTORY}/{name} would not be read. Name it {POLICY_PATH}.")


def file_policy(file: Path, name: str, rules: Mapping[str, Rule]) -> Policy:
    return parse_policy(name, file.read_bytes(), name, rules)


def work_tree_policy(root: Path, rules: Mapping[str, Rule]) -> Policy:
    """For commands that help to write a policy. It never judges a candidate."""
    if not os.path.lexists(root / POLICY_PATH):
        _refuse_near_misses(file.name for file in (root / DIRECTORY).glob("*"))
        return defaults(rules)
    return file_policy(root / POLICY_PATH, POLICY_PATH, rules)


def work_tree_tasks(root: Path, policy: Policy) -> list[Task]:
    return [
        parse_task(file.stem, f"{TASKS_DIRECTORY}/{file.name}", file.read_bytes(), policy)
        for file in sorted((root / TASKS_DIRECTORY).glob("*.toml"))
    ]


def task_names(snapshot: Snapshot) -> list[str]:
    names = snapshot.names_in(TASKS_DIRECTORY)
    return [name.removesuffix(".toml") for name in names if name.endswith(".toml")]


def stored_task(snapshot: Snapshot, name: str, policy: Policy) -> Task:
    path, names = f"{TASKS_DIRECTORY}/{name}.toml", task_names(snapshot)
    if name not in names:
        raise CannotJudge(
            f"The baseline has no task '{name}'. {nearest(name, names)}",
            f"A task counts once {path} has been reviewed and merged.",
        )
    return parse_task(name, path, _read(snapshot, path) or b"", policy)


def _read(snapshot: Snapshot, path: str) -> bytes | None:
    """None only if nothing is there: a file that cannot be read must not pass for no file."""
    try:
        data = snapshot.read(path)
    except TooLarge as error:
        raise InvalidPolicy(f"{path} cannot be read: {error}.") from error
    if data is None:
        directory = snapshot.resolve(DIRECTORY)
        dangles = snapshot.entry(DIRECTORY).mode == LINK and directory.entry.mode != TREE
        end = snapshot.resolve(path)
        if dangles or end.entry.mode != ABSENT or len(end.links) > len(directory.links):
            raise InvalidPolicy(f"{path} must be a file in this repository, or a link to one.")
    return data
