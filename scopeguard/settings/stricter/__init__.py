"""Whether a change to a setting only makes a check stricter."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from scopeguard.formats import format_of
from scopeguard.formats.document import Key
from scopeguard.formats.tree import ABSENT, value_at
from scopeguard.git.snapshot import Snapshot
from scopeguard.settings.changes import Change
from scopeguard.settings.key_patterns import names_exactly
from scopeguard.settings.stricter import values
from scopeguard.settings.stricter.mypy import is_stricter_override
from scopeguard.settings.stricter.table import Keys, Tool, tools_in


class Strictness:
    """Judges the changes between two versions of one file."""

    def __init__(
        self, path: str, old_tree: Any, new_tree: Any, baseline: Snapshot | None = None
    ) -> None:
        self.path = path
        self.trees = old_tree, new_tree
        self.baseline = baseline

    @cached_property
    def _tools(self) -> list[tuple[Tool, Keys]]:
        return tools_in(self.path)

    def is_stricter(self, change: Change) -> bool:
        for tool, home, key in self._settings(change.key):
            if (
                _is_stricter_value(tool, key, change)
                or self._is_stricter_list(tool, home, key, change)
                or is_stricter_override(change, self.is_stricter)
            ):
                return True
        # A table that comes or goes is as strict as all that it holds.
        table = change.new if _is_nothing(change.old) else change.old
        if isinstance(table, dict) and table and any(map(_is_nothing, (change.old, change.new))):
            return all(self.is_stricter(change.inside(name)) for name in table)
        return False

    def _settings(self, key: Key) -> Iterator[tuple[Tool, Key, Key]]:
        """Each tool that the key may belong to, with the tool's main table and the key within."""
        starts = [key[:length] for length in range(len(key) + 1)]
        for tool, tables in self._tools:
            # `[mypy-a]` is not inside its main table, `[mypy]`.
            home = next((each for each in starts if _is_table(tables[:1], each)), (tables[0],))
            was_there, is_there = (value_at(tree, home) is not ABSENT for tree in self.trees)
            if is_there and (was_there or self._hides_nothing(tool)):
                for start in starts:
                    if _is_table(tables, start):
                        yield tool, home, key[len(start) :]

    def _hides_nothing(self, tool: Tool) -> bool:
        """For a tool's first table. Below the root, it would hide the settings above it."""
        if self.path != "pyproject.toml" or tool.first_hides is None or self.baseline is None:
            return False
        read = self.baseline.read
        return not any(
            word.encode() in (read(name) or b"") for name, word in tool.first_hides.items()
        )

    def _is_stricter_list(self, tool: Tool, home: Key, key: Key, change: Change) -> bool:
        if key and isinstance(key[-1], int):  # one item of a list of tables
            shrinks = names_exactly([*tool.shrinks, *tool.shrinks_to_none], key[:-1])
            return shrinks and change.new is ABSENT and isinstance(change.old, dict)
        is_one_text = names_exactly(tool.texts, key)
        before, after = (self._items(side, is_one_text) for side in (change.old, change.new))
        if before is None or after is None:
            return False
        is_given = ABSENT not in (change.old, change.new)
        has_fallback = any(
            value_at(tree, (*home, name)) is not ABSENT
            for tree in self.trees
            for name, supplied in tool.fallbacks.items()
            if names_exactly(supplied, key)
        )
        if names_exactly(tool.grows, key):  # an empty list may stand for everything
            return is_given and bool(before) and values.holds_all(after, before)
        if names_exactly(tool.shrinks, key):
            return is_given and values.holds_all(before, after)
        if has_fallback and not is_given:
            return False
        if names_exactly(tool.grows_from_none, key):
            return values.holds_all(after, before)
        return names_exactly(tool.shrinks_to_none, key) and values.holds_all(before, after)

    def _items(self, value: Any, is_one_text: bool) -> list[Any] | None:
        format = format_of(self.path)
        if isinstance(value, list):
            return value
        if _is_nothing(value):
            return []
        if format == "xml" or is_one_text:
            return [value]
        if format == "ini" and isinstance(value, str) and not re.search(r"[#;{]", value):
            return [item.strip() for item in re.split(r"[,\n]", value) if item.strip()]
        return None


def _is_stricter_value(tool: Tool, key: Key, change: Change) -> bool:
    def among(patterns: Keys) -> bool:
        return names_exactly(patterns, key)

    old, new = change.old, change.new
    if among(tool.ignored):
        return type(old) is type(new)
    if among(tool.on) or among(tool.off):
        return values.switches_to(among(tool.on), old, new)
    if among(tool.severities):
        return values.is_more_severe(old, new, tool.scale, tool.failing, tool.synonyms)
    if among(tool.higher_from_none):
        return values.is_higher(0 if old is ABSENT else old, new)
    if among(tool.higher):
        return values.is_higher(old, new)
    if among(tool.lower_to_none) and new is ABSENT:
        return values.number(old) is not None
    if among(tool.lower) or among(tool.lower_to_none):
        return bool(values.number(new)) and values.is_higher(new, old)  # zero may mean no limit
    rule = tool.ordered.get(str(key[0])) if len(key) == 1 else None
    return rule is not None and values.keeps_order(old, new, rule)


def _is_table(tables: Keys, key: Key) -> bool:
    """An empty pattern is the whole file, and no other pattern is."""
    return names_exactly([table for table in tables if table], key) if key else "" in tables


def _is_nothing(value: Any) -> bool:
    """A YAML key or an XML element that has lost its last item is left with an empty value."""
    return value is ABSENT or value == ""
