"""What a policy and a task say, once they are read."""

from collections.abc import Mapping
from typing import NamedTuple

from scopeguard.model import Brief, Kind, Op, Rule
from scopeguard.patterns import Pattern, deciding_text
from scopeguard.policy.levels import Levels, tightened
from scopeguard.policy.source import Source

DIRECTORY = ".scopeguard"
POLICY_PATH = f"{DIRECTORY}/policy.toml"
TASKS_DIRECTORY = f"{DIRECTORY}/tasks"

BUILT_IN_GROUPS = ("tests", "agent-config", "ci", "checks", "dependencies", "policy")
# What can happen to a file of any group. A group that reads its files has more kinds.
GROUP_KINDS: Mapping[str, Kind] = {
    "added": Kind("A protected file was added."),
    "changed": Kind("A protected file, or a protected key in it, was changed."),
    "removed": Kind("A protected file was removed."),
    "hidden": Kind("Another change hides a protected file, or stands in for it."),
    "unread": Kind("A file could not be read, so what its change does is unknown."),
}

Patterns = tuple[Pattern, ...]


def is_policy_path(path: str) -> bool:
    return path.partition("/")[0] == DIRECTORY


class Group(NamedTuple):
    paths: Patterns = ()
    always: Patterns = ()
    keys: tuple[tuple[Pattern, tuple[str, ...]], ...] = ()  # a file pattern and its keys
    permit: frozenset[Op] = frozenset()
    owners: tuple[str, ...] = ()
    reason: str = ""
    approvals: int | None = None  # None follows the policy


class Scope(NamedTuple):
    """One `allow` list. A path must satisfy every scope."""

    patterns: Patterns
    place: str


class Limit(NamedTuple):
    value: int
    place: str


class Check(NamedTuple):
    run: str
    setup: str = ""
    require: tuple[str, ...] = ()
    timeout: int = 1800
    env: tuple[str, ...] = ()
    borrow: tuple[str, ...] = ()

    @property
    def writes_report(self) -> bool:
        """`{report}` and `{junit}` are two names for one path. `${report}` is the shell's."""
        return "{report}" in self.run.replace("${report}", "") or "{junit}" in self.run


class Task(NamedTuple):
    brief: Brief
    source: Source
    scopes: tuple[Scope, ...]
    unprotect: Patterns
    waive: tuple[str, ...]
    levels: Levels  # as stated
    limits: Mapping[str, Limit]
    branches: tuple[str, ...]
    authors: tuple[str, ...]


class Policy(NamedTuple):
    groups: Mapping[str, Group]
    rules: Mapping[str, Rule]  # the built-in ones, and one for each of the user's groups
    levels: Levels  # has every rule and every kind
    sources: Mapping[str, Source]
    origin: str = "built-in defaults"
    id: str | None = None
    scopes: tuple[Scope, ...] = ()
    owners: tuple[str, ...] = ()
    approvals: int = 1
    enforce: bool | None = None  # None where it is not stated, which enforces
    floor: "Policy | None" = None  # the organisation's; see floor.py
    code_owners_tree: str | None = None  # where CODEOWNERS is read, if not in the baseline
    limits: Mapping[str, Limit] = {}
    signers: Mapping[str, str] = {}
    checks: Mapping[str, Check] = {}
    task: Brief | None = None
    unprotect: Patterns = ()
    # The mistakes in the baseline's policy, when these are the defaults standing in for it.
    broken: tuple[str, ...] = ()

    def under(self, task: Task, may_widen: bool) -> "Policy":
        """Narrowed to a task. `may_widen` only if the candidate did not choose the task."""
        levels = tightened(self.levels, self.rules, task.levels)
        if may_widen:
            levels |= {label: "note" for label in task.waive if levels[label] != "off"}
        limits = dict(self.limits)
        for name, limit in task.limits.items():
            limits[name] = min(limit, limits.get(name, limit))
        return self._replace(
            task=task.brief,
            scopes=self.scopes + task.scopes,
            levels=levels,
            limits=limits,
            unprotect=self.unprotect + task.unprotect if may_widen else self.unprotect,
            sources={**self.sources, task.source.name: task.source},
        )

    def is_on(self, rule: str) -> bool:
        return any(self.levels[f"{rule}.{kind}"] != "off" for kind in self.rules[rule].kinds)

    def cite(self, pattern: Pattern, path: str) -> str:
        """The pattern that decided on a path, and where it is written."""
        return f"{deciding_text(pattern, path)} ({self.place(pattern)})"

    def place(self, pattern: Pattern) -> str:
        source = self.sources.get(pattern.source)
        return source.place(pattern.key, pattern.text) if source else pattern.source
