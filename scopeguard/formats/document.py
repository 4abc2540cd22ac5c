"""The shape that every format is read into."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from scopeguard.model import Lines

Key = tuple[str | int, ...]  # the names and list positions that lead to a value
STATEMENTS = "="  # in a build script, the entry of a table that lists its own statements


class Document(NamedTuple):
    tree: Any
    # Entries that run or use other entries, as a script runs its `pre` script.
    entries: Iterable[Key] = ()
    uses: Callable[[Key], Iterable[Key]] = lambda entry: ()
    # Those of the used entries that run first and must succeed, whatever else the entry does.
    needs: Callable[[Key], Iterable[Key]] = lambda entry: ()
    # Where a key and its value are written, by the parser's own account.
    lines: Callable[[Key], Lines | None] = lambda key: None
