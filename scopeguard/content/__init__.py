"""Readers of tests and manifests: bytes in, observations out. They know nothing of git."""

from typing import NamedTuple


class Observation(NamedTuple):
    """One thing that an edit did to a file, in a sentence for the reviewer."""

    message: str
    line: int | None = None
    minor: bool = False  # worth showing, but no reason to ask for approval


class Unreadable(Exception):
    """The file is malformed or past a limit, so its edit needs review. The message says why."""
