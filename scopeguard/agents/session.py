"""What the hooks remember of one session, in git's own directory for this worktree."""

import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from scopeguard import schema
from scopeguard.agents.event import Event
from scopeguard.errors import CannotJudge
from scopeguard.git.repository import Repository, blob_id

MAX_SESSIONS = 50
MAX_IDLE_SECONDS = 30 * 24 * 3600


class Memory(NamedTuple):
    baseline: str | None  # the baseline and HEAD when the session began
    head: str | None
    task: str | None = None  # fingerprint of the started task, when last seen
    late: bool = False  # first seen at work, so the starting state may hold the agent's doing
    sent: Sequence[str] = ()  # fingerprints of the open findings that it was sent back with
    rounds: int = 0
    continued: bool = False  # whether the last stop followed a refused one


_HASH = {"type": ["string", "null"], "pattern": "[0-9a-f]{40}"}
_MEMORY: dict[str, Any] = {
    "type": "object",
    "additionalProperties": False,
    "required": list(Memory._fields),
    "properties": {
        "baseline": _HASH,
        "head": _HASH,
        "task": _HASH,
        "late": {"type": "boolean"},
        "sent": {"type": "array", "items": {"type": "string"}},
        "rounds": {"type": "integer"},
        "continued": {"type": "boolean"},
    },
}


def fingerprint(value: object) -> str:
    return blob_id(ascii(value).encode())


class Session:
    def __init__(self, repo: Repository, event: Event) -> None:
        self._repo = repo
        # An agent that runs its own hooks and Claude's calls twice, and each needs an answer.
        name = f"{event.hook}-{fingerprint(event.session)[:16]}"
        self._directory = repo.git_dir / "scopeguard" / "sessions" / name

    def recall(self) -> Memory | None:
        """None also if the record is damaged, which leaves the agent answerable for more."""
        document = self.read("memory")
        if schema.problems(document, _MEMORY):
            return None
        memory = Memory(**document)
        commits = filter(None, [memory.baseline, memory.head])
        return memory if all(map(self._repo.has, commits)) else None

    def remember(self, memory: Memory) -> bool:
        return self.write("memory", memory._asdict())

    def read(self, name: str) -> Any:
        try:
            return json.loads((self._directory / f"{name}.json").read_bytes())
        except (OSError, ValueError, RecursionError):
            return None

    def write(self, name: str, document: Any) -> bool:
        """Whether it could be written. A read-only repository can still be judged."""
        from scopeguard.files import write_atomically  # most edits never need it

        try:
            if not self._directory.exists():
                self._directory.mkdir(parents=True, exist_ok=True)
                self._drop_old_sessions()
            write_atomically(self._directory / f"{name}.json", json.dumps(document))
        except (OSError, CannotJudge):
            return False
        return True

    def _drop_old_sessions(self) -> None:
        import shutil

        with suppress(OSError):  # another session may be doing the same
            used = {path: os.lstat(path).st_mtime for path in self._directory.parent.iterdir()}
            for rank, path in enumerate(sorted(used, key=lambda path: -used[path])):
                if rank >= MAX_SESSIONS or used[path] < time.time() - MAX_IDLE_SECONDS:
                    shutil.rmtree(path, ignore_errors=True)
