"""Works out, without writing anything, what each file would hold after a tool call."""

import os
from collections.abc import Callable
from pathlib import Path

from scopeguard.agents.edits.changes import FileEdit, Rewrite, unknown
from scopeguard.agents.event import native
from scopeguard.agents.places import real
from scopeguard.git.command import decode, encode
from scopeguard.git.repository import MAX_BLOB_BYTES

# These stand in for content that cannot be worked out. No reader accepts them, so they draw a
# finding wherever any change could.
UNKNOWN = b"\0\xff)]}"
INEXACT = UNKNOWN + b"~"  # the text to replace is not in the file, or is there several times
STAND_INS = (UNKNOWN, INEXACT)

Outcome = dict[Path, bytes | None]  # by real path; None where the file is deleted


def outcome_of(changes: list[FileEdit], cwd: Path) -> Outcome:
    """Some tools drop `link/..` as text and others follow the link, so both readings count."""
    as_text = _apply(changes, lambda name: Path(os.path.normpath(_absolute(name, cwd))))
    if not any(".." in change.path for change in changes):
        return as_text
    return _apply(changes, lambda name: _absolute(name, cwd)) | as_text


def _absolute(name: str, cwd: Path) -> Path:
    return cwd / (native(name).expanduser() if name.startswith("~/") else native(name))


def _apply(changes: list[FileEdit], locate: Callable[[str], Path]) -> Outcome:
    outcome: Outcome = {}
    for path, rewrite, moved_from in changes:
        target = real(locate(path), follow=rewrite is not None)
        source = real(locate(moved_from)) if moved_from else target
        if rewrite is None:
            outcome[target] = None
            continue
        old = outcome[source] if source in outcome else on_disk(source)
        outcome[target] = old if old in STAND_INS else _rewritten(old or b"", rewrite)
    return outcome


def _rewritten(old: bytes, rewrite: Rewrite) -> bytes:
    if rewrite is unknown:
        return UNKNOWN
    new = rewrite(decode(old))
    try:
        return INEXACT if new is None else encode(new)
    except UnicodeEncodeError:  # half a surrogate pair, which each tool mends in its own way
        return UNKNOWN


def on_disk(file: Path) -> bytes | None:
    if not file.is_file():  # reading a pipe would never end
        return UNKNOWN if os.path.lexists(file) else None
    return file.read_bytes() if file.stat().st_size <= MAX_BLOB_BYTES else UNKNOWN
