"""Puts an edit to a policy or a task into words."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from scopeguard.model import Rule
from scopeguard.policy.levels import every_level

Key = tuple[str, ...]


def described(old: dict[str, Any], new: dict[str, Any], rules: Mapping[str, Rule]) -> Iterator[str]:
    """A phrase for each difference between two documents, levels first."""
    was, now = dict(_values(old)), dict(_values(new))
    stated = [
        {".".join(key[1:]): level for key, level in side.items() if key[0] == "levels"}
        for side in (was, now)
    ]
    # Where a policy is silent the default holds. Where a task is, the policy's level does.
    is_task = "intent" in old or "intent" in new
    before, after = (side if is_task else every_level(rules, side) | side for side in stated)
    unset = "the policy's level" if is_task else "review"
    for label in stated[0] | stated[1]:
        if before.get(label, unset) != after.get(label, unset):
            yield f"{label}: {before.get(label, unset)} → {after.get(label, unset)}"
    for key in was | now:
        if key[0] != "levels" and was.get(key) != now.get(key):
            yield from _change(key, was.get(key), now.get(key))


def _values(table: dict[str, Any], key: Key = ()) -> Iterator[tuple[Key, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _values(value, (*key, name))
        else:
            yield (*key, name), value


def _change(key: Key, old: Any, new: Any) -> Iterator[str]:
    name = ".".join(key)
    if key[0] == "signers":
        news = "has another key" if old and new else "can now sign" if new else "can no longer sign"
        yield f"{key[-1]} {news}"
    elif key == ("allow",) and new is None:
        yield "allow is dropped, so it limits nothing"
    elif isinstance(old or [], list) and isinstance(new or [], list) and (old or new):
        gone = [item for item in old or [] if item not in (new or [])]
        come = [item for item in new or [] if item not in (old or [])]
        yield from (_item(key, str(item), gained=False) for item in gone)
        yield from (_item(key, str(item), gained=True) for item in come)
        # The last pattern to match wins, so a repeat or a move can undo an earlier one.
        if [i for i in old or [] if i not in gone] != [i for i in new or [] if i not in come]:
            yield f"{name} is in another order"
    elif old is None:
        yield f"{name} is now {_shown(new)}"
    elif new is None:
        yield f"{name} is no longer set, and was {_shown(old)}"
    else:
        yield f"{name}: {_shown(old)} → {_shown(new)}"


def _item(key: Key, item: str, gained: bool) -> str:
    group = key[1] if key[0] == "protect" and len(key) > 2 else ""
    if key[-1] == "owners":
        return f"{item} is {'now' if gained else 'no longer'} an owner{group and f' of {group}'}"
    if group and key[-1] in ("paths", "always"):
        protects = gained != item.startswith("!")
        return f"{group} {'now' if protects else 'no longer'} protects {item.removeprefix('!')}"
    return f"{'.'.join(key)} {'gains' if gained else 'loses'} {item}"


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
