"""Taking values out of a parsed file, and refusing those of an unexpected type."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from scopeguard.dependencies.model import Pin, Setting
from scopeguard.errors import Unreadable
from scopeguard.formats.text import shorten


def table(tree: Any, *names: str) -> dict[str, Any]:
    """The table below `names`; empty if there is none."""
    for name in names:
        tree = table(tree).get(name)
    if isinstance(tree, dict):
        return tree
    if tree is None or tree == "":
        return {}
    raise _unexpected("a table", tree)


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
    return " ".join(
        f"{name} {entry[name]}" for name in names or sorted(entry, key=str) if name in entry
    )


def settings(tree: Any, *keys: str) -> dict[str, Setting]:
    """Those of the dotted keys that the tree has."""
    found = {}
    for key in keys:
        *parents, name = key.split(".")
        if name in (parent := table(tree, *parents)):
            found[key] = Setting(parent[name], (*parents, name))
    return found


def grouped(entries: Iterable[tuple[str, Any]]) -> dict[str, list[Any]]:
    groups = defaultdict(list)
    for name, entry in entries:
        groups[name].append(entry)
    return dict(groups)


def by_name(pins: Iterable[Pin]) -> dict[str, list[Pin]]:
    return grouped((pin.name, pin) for pin in pins)


def _unexpected(kind: str, value: Any) -> Unreadable:
    return Unreadable(f"It has {shorten(repr(value), 60)} where {kind} belongs.")
