"""What a manifest or a lock file says, in the same terms for every ecosystem."""

import math
import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from scopeguard.errors import Unreadable
from scopeguard.formats.text import shorten

Major = tuple[float, float]  # (1, 0) for 1.x; (0, 3) for 0.3.x where that is a major version
UNBOUNDED: Major = (math.inf, 0)

# Outside the repository, packed, vendored, or where manifests are not read.
FOREIGN = (
    r"^(?:\.\.|/)|[:~]|\.(?:tgz|gz|tar)$"
    r"|(?:^|/)(?:vendor\w*|third.party|node_modules|_*fixtures_*|testdata)(?:/|$)"
)


class Span(NamedTuple):
    """The lowest and the highest major version that a requirement admits."""

    lowest: Major | None = None
    highest: Major = UNBOUNDED


class Requirement(NamedTuple):
    name: str
    version: str = ""  # as written
    span: Span | None = None  # None: another file holds the version, and is judged for it
    source: str = ""  # empty for the default registry
    section: str = ""
    internal: bool = False  # a package of this same repository


class Pin(NamedTuple):
    """One download that a lock file allows."""

    name: str
    version: str
    source: str = ""
    hash: str = ""
    internal: bool = False


class Inventory(NamedTuple):
    requirements: Sequence[Requirement] = ()
    pins: Sequence[Pin] = ()
    settings: Mapping[str, Any] = {}  # what steers the installer, such as an extra index


def is_own_code(manifest: str, target: str) -> bool:
    """Whether a path in a manifest names a directory of this repository that is not vendored."""
    place = posixpath.join(posixpath.dirname(manifest), target.replace("\\", "/"))
    return not re.search(FOREIGN, posixpath.normpath(place), re.IGNORECASE)


def table(tree: Any, *names: str) -> dict[str, Any]:
    """The table below `names`; empty if there is none."""
    for name in names:
        tree = table(tree).get(name)
    if tree is None or tree == "":
        return {}
    if not isinstance(tree, dict):
        raise _unexpected("a table", tree)
    return tree


def items(value: Any) -> list[Any]:
    if value is not None and not isinstance(value, list):
        raise _unexpected("a list", value)
    return value or []


def string(value: Any) -> str:
    if value is not None and not isinstance(value, str):
        raise _unexpected("text", value)
    return value or ""


def describe(entry: Mapping[str, Any], names: Iterable[str] = ()) -> str:
    """`git https://example.com/a rev 1f2e`, from the entry's values: all, or those named."""
    return " ".join(f"{name} {entry[name]}" for name in names or sorted(entry) if name in entry)


def settings(tree: Any, *keys: str) -> dict[str, Any]:
    """Those of the dotted keys that the tree has, with their values."""
    found = {}
    for key in keys:
        *parents, name = key.split(".")
        if name in (parent := table(tree, *parents)):
            found[key] = parent[name]
    return found


def _unexpected(kind: str, value: Any) -> Unreadable:
    return Unreadable(f"It has {shorten(repr(value), 60)} where {kind} belongs.")
