"""Walking and comparing the trees that the formats are read into."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Key
from scopeguard.formats.text import MAX_DEPTH, TOO_DEEP, shorten

ABSENT: Any = object()
# In these tables the first entry that matches wins, so their order is part of their meaning.
ORDERED_TABLES = {"exports", "imports", "moduleNameMapper", "transform"}


def within_depth(tree: Any) -> Any:
    level = [tree]
    for _ in range(MAX_DEPTH + 1):
        level = [
            child
            for node in level
            if isinstance(node, dict | list)
            for child in (node.values() if isinstance(node, dict) else node)
        ]
        if not level:
            return tree
    raise Unreadable(TOO_DEEP)


def repeated(name: str) -> Unreadable:
    """Tools disagree on which of two values counts, so we pick neither."""
    return Unreadable(f"It gives the key {shorten(name)} twice.")


def value_at(tree: Any, key: Key) -> Any:
    for name in key:
        if isinstance(tree, dict):
            tree = tree.get(name, ABSENT)
        elif isinstance(tree, list) and isinstance(name, int) and name < len(tree):
            tree = tree[name]
        else:
            return ABSENT
    return tree


def leaves(tree: Any, key: Key = ()) -> Iterator[tuple[Key, Any]]:
    """Every plain value and every empty container."""
    if isinstance(tree, dict | list) and tree:
        for name, child in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from leaves(child, (*key, name))
    elif tree is not ABSENT:
        yield key, tree


def differences(old: Any, new: Any, key: Key = ()) -> Iterator[Key]:
    """The keys of the leaves that were added, removed or changed."""
    if isinstance(old, dict) and isinstance(new, dict):
        if not ORDERED_TABLES.isdisjoint(key) and _reordered(old, new):
            yield from ((*key, name) for name in new)
        for name in old | new:
            yield from differences(old.get(name, ABSENT), new.get(name, ABSENT), (*key, name))
    elif isinstance(old, list) and isinstance(new, list):
        for position, (before, after) in enumerate(zip_longest(old, new, fillvalue=ABSENT)):
            yield from differences(before, after, (*key, position))
    # By type and spelling, because in Python `True == 1` and `nan != nan`.
    elif type(old) is not type(new) or repr(old) != repr(new):
        for side in (old, new):
            yield from (leaf for leaf, _ in leaves(side, key))


def _reordered(old: dict[str, Any], new: dict[str, Any]) -> bool:
    return [name for name in old if name in new] != [name for name in new if name in old]
