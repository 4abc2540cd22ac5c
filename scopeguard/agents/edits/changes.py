"""What a tool call would do to one file."""

from collections.abc import Callable
from typing import NamedTuple

# From a file's text (empty if there is no file) to its new text; None if the edit does not fit.
Rewrite = Callable[[str], str | None]


class FileEdit(NamedTuple):
    path: str  # as the agent wrote it
    rewrite: Rewrite | None  # None deletes the file
    source: str | None = None  # for a move, the file whose text is rewritten


def unknown(_: str) -> None:
    """The rewrite of an edit that we cannot work out."""


def keeping_line_ends(rewrite: Rewrite) -> Rewrite:
    """Agents write LF, and their tools put a file's CRLF back."""

    def rewritten(text: str) -> str | None:
        if "\r\n" not in text or text.count("\r\n") != text.count("\n"):
            return rewrite(text)
        result = rewrite(text.replace("\r\n", "\n"))
        return result and result.replace("\n", "\r\n")

    return rewritten
