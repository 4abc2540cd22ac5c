"""Works out, without writing anything, what each file would hold after a tool call."""

import os
from pathlib import Path

from scopeguard.gates.agents.changes import Change
from scopeguard.gates.agents.event import native
from scopeguard.gates.agents.places import real
from scopeguard.git.command import decode, encode
from scopeguard.git.repository import MAX_BLOB_BYTES

# Stands in for content that cannot be worked out. No reader accepts it, so the path decides.
UNKNOWN = b"\0\xff)]}"

Outcome = dict[Path, bytes | None]  # by real path; None where the file is deleted


def outcome_of(changes: list[Change], cwd: Path) -> Outcome:
    outcome: Outcome = {}
    for change in changes:
        if change.rewrite is None:
            outcome[_place(change.path, cwd, follow=False)] = None
            continue
        source = _place(change.source or change.path, cwd)
        old = outcome[source] if source in outcome else on_disk(source)
        new = None if old is UNKNOWN else change.rewrite(decode(old or b""))
        try:
            outcome[_place(change.path, cwd)] = UNKNOWN if new is None else encode(new)
        except UnicodeEncodeError:  # half a surrogate pair, which each tool mends in its own way
            outcome[_place(change.path, cwd)] = UNKNOWN
    return outcome


def _place(name: str, cwd: Path, follow: bool = True) -> Path:
    # The tools expand `~` and drop `a/..` as text, before the system follows any link.
    path = native(name).expanduser() if name.startswith("~/") else native(name)
    return real(Path(os.path.normpath(cwd / path)), follow)


def on_disk(file: Path) -> bytes | None:
    if not file.is_file():  # reading a pipe would never end
        return UNKNOWN if os.path.lexists(file) else None
    return file.read_bytes() if file.stat().st_size <= MAX_BLOB_BYTES else UNKNOWN
