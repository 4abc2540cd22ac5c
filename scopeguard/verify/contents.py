"""The files on one side of a patch."""

from contextlib import suppress

from scopeguard.git.repository import TooLarge
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import REGULAR


def content(side: Snapshot, path: str) -> bytes:
    """Empty for what cannot hold a test: a link, an absent file, one past the limit."""
    entry = side.entry(path)
    with suppress(TooLarge):
        return side.trees.repo.blob(entry.id) if entry.mode in REGULAR else b""
    return b""


def paths_in(side: Snapshot) -> list[str]:
    return sorted(path for path, entry in side.trees.files(side.tree) if entry.mode in REGULAR)
