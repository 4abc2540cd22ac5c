"""The shape that every format is read into."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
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


class Place(NamedTuple):
    """Where a value is written, and where the values inside it are."""

    lines: Lines | None
    inside: Mapping[str | int, "Place"] = {}


def lazy_lines(find_places: Callable[[], Place]) -> Callable[[Key], Lines | None]:
    """A `Document.lines` that does no work until a line is asked for."""
    top = cache(find_places)

    def lines(key: Key) -> Lines | None:
        place = top()
        for name in key:
            if name not in place.inside:
                return None
            place = place.inside[name]
        return place.lines

    return lines


def spanning(runs: Iterable[Lines | None]) -> Lines | None:
    known = [run for run in runs if run]
    if not known:
        return None
    return Lines(min(run.first for run in known), max(run.last for run in known))


def numbered_lines(key: Key) -> Lines | None:
    """For a file that is read line by line, whose keys are a first and a last line."""
    return Lines(int(key[0]), int(key[-1])) if key else None
