"""A change to a setting, as an observation: its name, its old and new value, and its lines."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from scopeguard.formats.document import STATEMENTS, Document, Key, spanning
from scopeguard.formats.text import shorten
from scopeguard.formats.tree import ABSENT, value_at
from scopeguard.model import Lines, Observation
from scopeguard.settings.changes import IDENTIFYING, Change

WIDTH = 120  # of one value in a sentence; the finding's lines show the rest


def observe(change: Change, was: Document, now: Document, name: str = "") -> Observation:
    """`name` starts the sentence, in place of the key."""
    subject = label(*named_side(change, was, now))
    message = f"{name or subject or 'The content'} {_what_happened(change)}."
    return Observation("changed", message, subject, *_lines(change, was, now))


def named_side(change: Change, was: Document, now: Document) -> tuple[Key, Any]:
    """The key and the tree that a change is named from: the old ones, which it cannot reword."""
    added_item = change.old is ABSENT and change.key and isinstance(change.key[-1], int)
    return (change.new_key, now.tree) if added_item else (change.old_key, was.tree)


def label(key: Key, tree: Any = ABSENT) -> str:
    """`jobs.test.steps[Lint].run`: an item of a list goes by its own name, if it has one."""
    text = ""
    for depth, name in enumerate(key):
        if isinstance(name, int):
            text += f"[{item_name(value_at(tree, key[: depth + 1])) or name}]"
        elif name != STATEMENTS:
            text += f".{name}" if text else name
    return text


def item_name(item: Any) -> str:
    for name in ("name", *IDENTIFYING) if isinstance(item, dict) else ():
        if isinstance(text := item.get(name), str) and text.strip():
            first_line = text.strip().partition("\n")[0]
            return shorten(first_line.partition("@")[0] if name == "uses" else first_line, 60)
    return ""


def _what_happened(change: Change) -> str:
    old, new = change.old, change.new
    if old is ABSENT:
        return f"was added: {shorten(_show(new), WIDTH)}"
    if new is ABSENT:
        return f"was removed; it was {shorten(_show(old), WIDTH)}"
    before, after = _show(old), _show(new)
    if before.split() == after.split():
        return _invisible_change(change)
    if isinstance(old, list) and isinstance(new, list):
        return _list_change([_show(item) for item in old], [_show(item) for item in new])
    if type(old) is type(new) is str and "\n" in before + after:  # only the lines that differ
        was, now = old.strip().split("\n"), new.strip().split("\n")
        start, tail = _shared_ends(was, now)
        was, now = was[start : len(was) - tail], now[start : len(now) - tail]
        if not (was and now):
            return _list_change([_show(line) for line in was], [_show(line) for line in now])
        before, after = _show("\n".join(was)), _show("\n".join(now))
    # In long values, start near the first difference.
    if (shared := _shared_start(before, after)) > WIDTH // 2:
        start = shared - WIDTH // 4
        before, after = (f"{text[0]}...{text[start:]}" for text in (before, after))
    return f"changed from {shorten(before, WIDTH)} to {shorten(after, WIDTH)}"


def _invisible_change(change: Change) -> str:
    if change.old_key != change.new_key and isinstance(change.key[-1], int):
        return "was moved"
    return "changed in type, spacing or order"


def _list_change(old: list[str], new: list[str]) -> str:
    gained, lost = Counter(new) - Counter(old), Counter(old) - Counter(new)
    clauses = [
        f"{verb} {', '.join(shorten(item, WIDTH) for item in items.elements())}"
        for verb, items in (("loses", lost), ("gains", gained))
        if items
    ]
    if [item for item in old if item not in lost] != [item for item in new if item not in gained]:
        clauses.append("is in another order")
    return " and ".join(clauses)


def _show(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {_show(each)}" for name, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_show, value)) + "]"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return f'"{value.strip()}"' if type(value) is str else str(value) or "null"


def _lines(change: Change, was: Document, now: Document) -> tuple[Lines | None, Lines | None]:
    old, new = change.old, change.new
    whole = (
        None if old is ABSENT else was.lines(change.old_key),
        None if new is ABSENT else now.lines(change.new_key),
    )
    if not (isinstance(old, list) and isinstance(new, list)):
        return whole
    # Of a list, only the items from the first that differs to the last.
    start, tail = _shared_ends(old, new)
    if start + tail == min(len(old), len(new)):  # one side has none, so take in a neighbour
        start, tail = (start - 1, tail) if start else (start, max(tail - 1, 0))
    before = spanning(was.lines((*change.old_key, n)) for n in range(start, len(old) - tail))
    after = spanning(now.lines((*change.new_key, n)) for n in range(start, len(new) - tail))
    return (before, after) if before and after else whole


def _shared_ends(old: list[Any], new: list[Any]) -> tuple[int, int]:
    """How many items are alike at the start, and how many of the rest at the end."""
    start = _shared_start(old, new)
    return start, _shared_start(old[start:][::-1], new[start:][::-1])


def _shared_start(one: Sequence[Any], other: Sequence[Any]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(one), len(other)))
