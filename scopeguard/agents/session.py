"""What the hooks remember of one session, in git's own directory for a worktree.

Nothing here needs pygit2, so a broken installation can still remember that it has failed.
"""

import hashlib
import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from scopeguard import schema
from scopeguard.agents.event import Event, text_of
from scopeguard.agents.places import checkout_of, common_directory, git_directory, real
from scopeguard.errors import CannotJudge

MAX_SESSIONS = 50
MAX_IDLE_SECONDS = 30 * 24 * 3600


class Memory(NamedTuple):
    baseline: str | None  # the baseline and HEAD when the session began
    head: str | None
    task: str | None = None  # fingerprint of the started task, when last seen
    late: bool = False  # first seen at work, so what was found then may be the agent's doing
    subagent: str | None = None  # whose checkout this is, if not the main agent's
    sent: Sequence[str] = ()  # fingerprints of the open findings that it was sent back with
    rounds: int = 0  # stops refused in a row


_HASH = {"type": ["string", "null"], "pattern": "[0-9a-f]{40}"}
_STRINGS = {"type": "array", "items": {"type": "string"}}
_MEMORY: dict[str, Any] = {
    "type": "object",
    "additionalProperties": False,
    "required": list(Memory._fields),
    "properties": {
        "baseline": _HASH,
        "head": _HASH,
        "task": _HASH,
        "late": {"type": "boolean"},
        "subagent": {"type": ["string", "null"]},
        "sent": _STRINGS,
        "rounds": {"type": "integer"},
    },
}


def fingerprint(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:40]


class Session:
    """A directory of small JSON records. A record that is damaged counts as missing."""

    def __init__(self, root: Path, event: Event) -> None:
        self._root = root
        # An agent that runs its own hooks and Claude's calls twice, and each needs an answer.
        self._place = f"scopeguard/sessions/{event.hook}-{fingerprint(event.session)[:16]}"
        self._directory = git_directory(root) / self._place
        self._call = text_of(event.fields, "tool_use_id") or event.tool_input  # Copilot has no id

    @classmethod
    def around(cls, directory: Path, event: Event) -> "Session | None":
        root = checkout_of(real(directory))
        return cls(root, event) if root else None

    def recall(self) -> Memory | None:
        document = self.read("memory")
        return None if schema.problems(document, _MEMORY) else Memory(**document)

    def remember(self, memory: Memory) -> bool:
        return self.write("memory", memory._asdict())

    def found_at_start(self) -> list[str]:
        """The fingerprints of the findings that the agent met."""
        return _strings(self.read("start"))

    def note_question(self, findings: list[str]) -> None:
        """The user is being asked about this tool call, which would bring these findings."""
        self.write(f"asked-{fingerprint(self._call)}", findings)

    def drop_question(self) -> None:
        """The same call may have been declined before, and now need no question."""
        self.forget(f"asked-{fingerprint(self._call)}")

    def note_approval(self) -> None:
        """This tool call has run. If the user was asked about it, they said yes."""
        asked = self._directory / f"asked-{fingerprint(self._call)}.json"
        with suppress(OSError):
            asked.replace(self._directory / f"approved-{os.urandom(8).hex()}.json")

    def approvals(self) -> Iterator[list[str]]:
        return (_strings(_read(file)) for file in self._directory.glob("approved-*.json"))

    def read(self, name: str) -> Any:
        return _read(self._directory / f"{name}.json")

    def read_in_every_worktree(self, name: str) -> list[Any]:
        common = common_directory(self._root)
        git_directories = [common, *sorted(common.glob("worktrees/*"))]
        return [_read(each / self._place / f"{name}.json") for each in git_directories]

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

    def forget(self, name: str) -> None:
        with suppress(OSError):
            (self._directory / f"{name}.json").unlink()

    def _drop_old_sessions(self) -> None:
        import shutil

        with suppress(OSError):  # another session may be doing the same
            used = {path: os.lstat(path).st_mtime for path in self._directory.parent.iterdir()}
            for rank, path in enumerate(sorted(used, key=lambda path: -used[path])):
                if rank >= MAX_SESSIONS or used[path] < time.time() - MAX_IDLE_SECONDS:
                    shutil.rmtree(path, ignore_errors=True)


def _read(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError):
        return None


def _strings(document: Any) -> list[str]:
    return [] if schema.problems(document, _STRINGS) else document
