"""The task that `scopeguard start` pinned, kept in git's own directory for this worktree."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from scopeguard import schema
from scopeguard.errors import CannotJudge
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import Brief
from scopeguard.policy.load import stored_task
from scopeguard.policy.parse import narrow
from scopeguard.policy.terms import Policy

_LOCK_SECONDS = 60
_STRINGS = {"type": "array", "items": {"type": "string"}}
_OPTIONAL = {"type": ["string", "null"]}
START_SCHEMA: dict[str, Any] = {
    "type": "object",
    "additionalProperties": False,
    "required": ["task", "intent", "exclusions", "allow"],
    "properties": {
        "task": _OPTIONAL,
        "intent": _OPTIONAL,
        "exclusions": _STRINGS,
        "allow": _STRINGS,
    },
}
_SCHEMA: dict[str, Any] = {
    "type": "object",
    "required": ["version", "baseline", "branch", "starts"],
    "properties": {
        "version": {"enum": [1]},
        "baseline": {"type": "string", "pattern": "[0-9a-f]{40}"},
        "branch": _OPTIONAL,
        "starts": {"type": "array", "items": START_SCHEMA},
    },
}


class Start(NamedTuple):
    """What one `scopeguard start` declared."""

    task: str | None
    intent: str | None
    exclusions: tuple[str, ...]
    allow: tuple[str, ...]

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Start":
        return cls(fields["task"], fields["intent"], (*fields["exclusions"],), (*fields["allow"],))

    def narrowing(self, policy: Policy, baseline: Snapshot) -> Policy:
        brief = Brief(None, "", ())
        if self.task:
            task = stored_task(baseline, self.task, policy)
            policy, brief = policy.under(task, may_widen=True), task.brief
        brief = Brief(brief.name, self.intent or brief.intent, brief.exclusions + self.exclusions)
        return narrow(policy, self.allow, "scopeguard start")._replace(task=brief)


class Started(NamedTuple):
    baseline: str
    branch: str | None
    starts: tuple[Start, ...]  # the last one holds; the others are on record

    def as_text(self) -> str:
        starts = [start._asdict() for start in self.starts]
        return json.dumps({"version": 1, **self._asdict(), "starts": starts}, indent=2) + "\n"


def started_file(git_dir: Path) -> Path:
    return git_dir / "scopeguard" / "task.json"


@contextmanager
def one_at_a_time(git_dir: Path) -> Iterator[None]:
    """Held from reading the record to writing it. The lock ends with the process."""
    import sqlite3  # the standard library's only file lock that works on every system

    lock = started_file(git_dir).with_suffix(".lock")
    lock.parent.mkdir(exist_ok=True)
    with ExitStack() as held:
        try:
            database = held.enter_context(closing(sqlite3.connect(lock, timeout=_LOCK_SECONDS)))
            database.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            remedy = "If no other `scopeguard start` is running, remove that file."
            raise CannotJudge(f"Cannot lock {lock}: {error}.", remedy) from error
        yield


def read_started(git_dir: Path) -> Started | None:
    file = started_file(git_dir)
    if not file.exists():
        return None
    try:
        document = json.loads(file.read_bytes())
    except (ValueError, RecursionError):
        document = None
    if schema.problems(document, _SCHEMA) or not document["starts"]:
        raise CannotJudge(f"{file} is damaged. Drop it with: scopeguard start --clear")
    starts = tuple(map(Start.from_json, document["starts"]))
    return Started(document["baseline"], document["branch"], starts)
