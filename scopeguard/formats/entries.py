"""What a Makefile and a justfile are both read into: targets, variables and settings."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from scopeguard.formats.document import Document, Key, spanning
from scopeguard.model import Lines

SETTINGS: Key = ("settings",)  # the lines that bear on every recipe
DEFAULT: Key = ("default",)  # the target that runs when none is named


class Entries(ABC):
    def __init__(self) -> None:
        # Each entry is the list of its lines.
        self.targets: dict[str, list[str]] = {}
        self.variables: dict[str, list[str]] = {}
        self.settings: list[str] = []
        self.default: str | None = None
        self._places: dict[Key, list[Lines]] = defaultdict(list)

    @abstractmethod
    def uses(self, entry: Key) -> Iterable[Key]: ...

    @abstractmethod
    def needs(self, entry: Key) -> Iterable[Key]: ...

    def add(self, entry: Key, line: str, where: Lines, at_start: bool = False) -> None:
        table = self.targets if entry[0] == "targets" else self.variables
        lines = self.settings if entry == SETTINGS else table.setdefault(str(entry[1]), [])
        position = 0 if at_start else len(lines)
        lines.insert(position, line)
        self._places[entry].insert(position, where)

    def offer_default(self, target: str, where: Lines) -> None:
        """The first target is the default."""
        if self.default is None:
            self.default, self._places[DEFAULT] = target, [where]

    def document(self) -> Document:
        tables = {"targets": self.targets, "variables": self.variables}
        parts: dict[str, Any] = {**tables, "settings": self.settings, "default": self.default}
        entries = [(kind, name) for kind, table in tables.items() for name in table]
        return Document(
            tree={name: part for name, part in parts.items() if part},
            entries=[*entries, DEFAULT] if self.default else entries,
            uses=lambda entry: self._follow(entry, needed=False),
            needs=lambda entry: self._follow(entry, needed=True),
            lines=self._lines,
        )

    def _follow(self, entry: Key, needed: bool) -> Iterable[Key]:
        """The default stands for all that its target runs, so that a new first target is seen."""
        step = self.needs if needed else self.uses
        if entry != DEFAULT:
            return step(entry)
        pending: list[Key] = [("targets", self.default)] if self.default else []
        reached = set(pending)
        while pending:
            found = {each for each in step(pending.pop()) if each[0] == "targets"} - reached
            reached |= found
            pending += found
        return reached

    def _lines(self, key: Key) -> Lines | None:
        if key and isinstance(position := key[-1], int):
            return spanning(self._places.get(key[:-1], [])[position : position + 1])
        return spanning(self._places.get(key, []))
