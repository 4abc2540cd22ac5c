"""The part of a build script that decides which tests run, in one shape for every build system.

    tests.NAME      the statements that declare and configure a test
    variables.NAME  the assignments to a variable that any of this uses
    lists.NAME      what may grow, such as sources; an item that starts with `!` takes others away
    settings        what bears on tests that are declared elsewhere

Each statement is led by the conditions that it stands under. Nothing is evaluated.
"""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document, Key, spanning
from scopeguard.formats.text import MAX_DEPTH, TOO_DEEP
from scopeguard.model import Lines

MAX_BYTES = 2**20
MAX_WORK = 20_000_000  # characters that conditions may multiply to
NOT_SET = "(not set)"  # so that a first assignment is a change to something that was there
ABOUT_TESTS = re.compile(r"(?i)(?:^|[^a-z]|unit|[gc]|py|doc)test|(?-i:Test)")
SILENCES_CHECKS = re.compile(r"(?:[-/]D|(?<![-/\w]))(?:NDEBUG\b|\w+_CONFIG_DISABLE\b|main=)")
SOURCE_FILE = re.compile(r".*\.(?:c|cc|cpp|cxx|h|hh|hpp|hxx|m|mm|cu|f|f90|rs|vala|d|s|S)['\"]?")


class Assignment(NamedTuple):
    text: str
    items: list[str]  # its value, read as a list
    appends: bool
    guard: str
    lines: Lines


class Block(NamedTuple):
    heading: str
    is_function: bool
    is_loop: bool
    exits: list[str]


class Wiring(ABC):
    def __init__(self) -> None:
        self._tables: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._settings: list[str] = []
        self._lines: dict[Key, list[Lines]] = defaultdict(list)
        self._assignments: dict[str, list[Assignment]] = defaultdict(list)
        self._used: list[tuple[str, bool]] = []  # variables, and whether each may grow
        self._blocks: list[Block] = []
        self._loop_variables: set[str] = set()
        self._exits: list[str] = []
        self._work = 0

    def enter(
        self, heading: str, is_function: bool = False, loop_variables: Sequence[str] = ()
    ) -> None:
        self._blocks.append(Block(heading, is_function, bool(loop_variables), []))
        self._loop_variables.update(loop_variables)
        if len(self._blocks) > MAX_DEPTH:
            raise Unreadable(TOO_DEEP)

    def branch(self, heading: str) -> None:
        self.enter(f"{self.leave().heading} {heading}")

    def leave(self) -> Block:
        if not self._blocks:
            raise Unreadable("It cannot be parsed: it ends a block that it did not begin.")
        return self._blocks.pop()

    def exit_early(self, word: str) -> None:
        """What follows in its loop, function or file runs only if this is not reached."""
        ends_loop = word in ("break", "continue")
        ended = [each for each in self._blocks if (each.is_loop if ends_loop else each.is_function)]
        condition = f"unless ({'; '.join(each.heading for each in self._blocks)})"
        self._spend(len(condition))
        (ended[-1].exits if ended else self._exits).append(condition)

    def has_test(self, name: str) -> bool:
        return name in self._tables["tests"]

    def add_test(self, name: str, statement: str, lines: Lines) -> None:
        self._record("tests", name, self._guarded(statement), lines)

    def add_setting(self, statement: str, lines: Lines) -> None:
        self._settings.append(self._guarded(statement))
        self._lines["settings",].append(lines)

    def add_items(self, name: str, items: Iterable[str], lines: Lines) -> None:
        for item in items:
            self._record_item(name, item, self._guard(), lines)

    def assign(self, name: str, text: str, items: list[str], appends: bool, lines: Lines) -> None:
        self._assignments[name].append(Assignment(text, items, appends, self._guard(), lines))

    def use(self, name: str, as_list: bool = False) -> None:
        self._used.append((name, as_list))

    @abstractmethod
    def names_in(self, text: str) -> Iterable[str]:
        """The variables that a statement or a condition may refer to."""

    def document(self) -> Document:
        if self._blocks:
            raise Unreadable("It cannot be parsed: it ends inside a block.")
        done = set()
        while self._used:
            name, as_list = self._used.pop()
            as_list = as_list or name in self._loop_variables
            if (name, as_list) not in done:
                done.add((name, as_list))
                (self._record_list if as_list else self._record_variable)(name)
        tree: dict[str, Any] = {name: dict(table) for name, table in self._tables.items() if table}
        tree |= {"settings": self._settings} if self._settings else {}
        return Document(tree, lines=lambda key: spanning(self._lines.get(key[:2], ())))

    def _record_variable(self, name: str) -> None:
        for each in self._assignments.get(name, ()):
            self._record("variables", name, self._uses_of(each.guard + each.text), each.lines)
        if name not in self._assignments:
            self._tables["variables"][name] = [NOT_SET]

    def _record_list(self, name: str) -> None:
        replaced: set[str] = set()  # the conditions under which it has had a value
        for each in self._assignments.get(name, ()):
            # A second value replaces the first, unless they stand in different branches.
            if not each.appends and (not each.items or _overlaps(each.guard, replaced)):
                self._record_item(name, f"!{each.text}", each.guard, each.lines)
            else:
                for item in each.items:
                    self._record_item(name, item, each.guard, each.lines)
            replaced.add(each.guard)

    def _record_item(self, name: str, item: str, guard: str, lines: Lines) -> None:
        self._used += [(used, True) for used in self.names_in(item)]
        self._record("lists", name, f"{item} {self._uses_of(guard)}".strip(), lines)

    def _record(self, table: str, name: str, text: str, lines: Lines) -> None:
        self._spend(len(text))
        self._tables[table][name].append(text)
        self._lines[table, name].append(lines)

    def _guarded(self, statement: str) -> str:
        return self._uses_of(self._guard() + statement)

    def _uses_of(self, text: str) -> str:
        self._used += [(name, False) for name in self.names_in(text)]
        return text

    def _guard(self) -> str:
        inner = (part for block in self._blocks for part in (block.heading, *block.exits))
        guard = "".join(f"{condition}; " for condition in (*self._exits, *inner))
        self._spend(len(guard))
        return guard

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise Unreadable("Its conditions multiply past the size limit.")


def _overlaps(guard: str, others: set[str]) -> bool:
    return any(guard.startswith(other) or other.startswith(guard) for other in others)
