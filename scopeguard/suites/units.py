"""A file as units: tests, groups, hooks and definitions, and the steps and rows inside them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property

from scopeguard.errors import Unreadable
from scopeguard.suites.language import Import, Language
from scopeguard.suites.statement import Statement
from scopeguard.suites.syntax.code import Code, CodeTree, fresh
from scopeguard.suites.syntax.damage import damaged_statements
from scopeguard.suites.syntax.expressions import arguments, last_word, spelt
from scopeguard.suites.syntax.fingerprint import Fingerprint, digest, fingerprint, is_directive
from scopeguard.suites.syntax.parsing import parse

MAX_STATEMENTS = 30_000
ROUTINES = ("test", "hook", "fixture", "function")  # their bodies run later, not as the file loads
_OWN_ROLES = ("variable", "type", "loop", "branch", "assertion", "docstring", "script")


class Unit(Statement):
    """A statement in its file, as the runner sees it."""

    __slots__ = ("__dict__", "file")

    def __init__(
        self, file: "SuiteFile", block: Code, codes: list[Code], imported: Import | None = None
    ) -> None:
        super().__init__(block, codes, imported)
        self.file = file

    @cached_property
    def role(self) -> str:
        """One of ROUTINES or _OWN_ROLES, or group, class, import, row or (if opaque) statement."""
        core = self.core
        if self.block.role == "list":
            return "row"
        if core.role == "function":
            return self._role_of_function()
        if core.role == "class":
            named = self.name in self.file.language.tests.group_names
            return "group" if named or any(map(_is_suite, self.children)) else "class"
        if core.role == "call":
            return self._role_of_call()
        if core.role == "wrapper" and all(c.role == "variable" for c in core.parts("inner")):
            return "variable"
        return core.role if core.role in (*_OWN_ROLES, "import") else "statement"

    def _role_of_function(self) -> str:
        language, tests = self.file.language, self.file.language.tests
        if self.core.part("test"):
            return "test"
        if self.is_marked(tests.fixture_marks):
            return "hook" if self.marks_match(language.automatic) else "fixture"
        if self.code.enclosing("function") and not self.is_marked(tests.test_marks):
            return "function"
        if self.name in tests.hook_names or self.is_marked(tests.hook_marks):
            return "hook"
        is_test = self.name in tests.test_names or self.is_marked(tests.test_marks)
        return "test" if is_test else "function"

    def _role_of_call(self) -> str:
        language, tests = self.file.language, self.file.language.tests
        path = spelt(self.core)
        first, *others = path.replace("()", "").split(".")
        plain = ".".join([first, *(word for word in others if word not in tests.modifiers)])
        given = arguments(self.core)
        titled = self.callback or (len(given) == 1 and given[0].role == "string")
        if not language.subtests and self.routine:
            return "assertion" if path in tests.assertions else "statement"
        if self.core.part("test"):
            return "test"
        if path in tests.hook_calls and not (self.callback and plain in tests.test_calls):
            return "hook"
        if plain in tests.group_calls and titled:
            return "group"
        if plain in tests.test_calls and titled:
            return "test"
        if last_word(path) in language.loops and self.callback:
            return "loop"
        return "assertion" if path in tests.assertions else "statement"

    @cached_property
    def title(self) -> Code | None:
        """The name of a definition, or the title of a test."""
        if self.core.role == "call":
            declares = self.role in ("test", "group")
            given = [*self.core.parts("title"), *arguments(self.core)] if declares else []
            return given[0] if given and given[0].role != "function" else None
        if self.core.role == "variable":
            return self.core.part("binds")
        return self.core.part("name") if self.core.role in ("function", "class", "type") else None

    @cached_property
    def name(self) -> str:
        if self.imported:
            return self.imported.name
        return self.title.unquoted if self.title else ""

    @property
    def children(self) -> list["Unit"]:
        return self.file.units(self.body) if self.body else []

    @property
    def has_unsafe_title(self) -> bool:
        pattern, title = self.file.language.unsafe_titles, self.title
        is_call = self.core.role == "call" and self.role in ("test", "group")
        return bool(pattern and is_call and re.match(pattern, title.text if title else ""))

    def descendants(self, into_routines: bool = True) -> Iterator["Unit"]:
        """Itself, and the units in it."""
        yield self
        if into_routines or self.role not in ROUTINES:
            for block in self.blocks:
                for unit in self.file.units(block):
                    yield from unit.descendants(into_routines)

    def tests(self) -> Iterator["Unit"]:
        """Without their subtests."""
        return (unit for unit in self.descendants(into_routines=False) if unit.role == "test")

    @cached_property
    def parent(self) -> "Unit | None":
        return self.file.unit_at(self.block.parent) if self.block.parent else None

    def lineage(self) -> Iterator["Unit"]:
        """Itself, and the units around it."""
        unit: Unit | None = self
        while unit:
            yield unit
            unit = unit.parent

    @cached_property
    def routine(self) -> "Unit | None":
        """The test, hook or helper that this is a step of. None if it runs as the file loads."""
        parent = self.parent
        if parent is None or parent.role in ROUTINES:
            return parent
        function = self.block.enclosing("function")
        deferred = function and parent.code.holds(function)
        return parent if deferred and parent.role not in ("group", "loop") else parent.routine

    @property
    def is_plain_call(self) -> bool:
        """Whether it is given a title and a callback, and no options."""
        return arguments(self.core) == [self.title, self.callback]

    @property
    def is_closing(self) -> bool:
        """Whether it only says that all went well, as Rust's `Ok(())` does."""
        return self.code.text == self.file.language.closing

    @property
    def subject(self) -> str:
        named = (
            unit
            for unit in self.lineage()
            if unit.role in ("test", "group") or (unit.routine is None and unit.role != "row")
        )
        return " > ".join(reversed([unit.name for unit in named if unit.name]))

    @cached_property
    def unnamed(self) -> Fingerprint:
        """Its fingerprint, whatever it is called. A title that is computed is part of it."""
        literal = self.title and self.title.role in ("name", "label", "string")
        return digest(fingerprint(self.codes, [self.title] if self.title and literal else []))


def _check_length(block: Code) -> None:
    if block.node.named_child_count > MAX_STATEMENTS:
        raise Unreadable(f"a block is longer than the limit of {MAX_STATEMENTS:,} items")


def _is_suite(unit: Unit) -> bool:
    return unit.core.role in ("function", "class") and unit.role in ("test", "group")


class SuiteFile:
    """One version of one file."""

    def __init__(
        self,
        path: str,
        content: bytes | None,
        language: Language,
        similar: "SuiteFile | None" = None,
    ) -> None:
        self.path, self.language, self.is_absent = path, language, content is None
        reusable = similar.tree.parsed if similar and similar.language is language else None
        self.tree: CodeTree = CodeTree(
            parse(content or b"", language.grammar, reusable), language.grammar
        )
        self.root = self.tree.root
        _check_length(self.root)
        self.damaged = damaged_statements(self.tree)
        self._units: dict[Code, list[Unit]] = {}
        self._imports: dict[Code, list[Import]] = {}

    def units(self, block: Code) -> list[Unit]:
        """Of a block or a table. An import statement is one unit here; see `split`."""
        if block not in self._units:
            _check_length(block)
            units = self._units[block] = []
            marks: list[Code] = []
            for code in self._statements(block):
                if self._is_mark(code) or (marks and self._is_comment(code)):
                    marks.append(code)
                else:
                    units.append(Unit(self, block, [*marks, code]))
                    marks = []
            units += [Unit(self, block, marks)] if marks else []
        return self._units[block]

    def _statements(self, block: Code) -> Iterator[Code]:
        grammar = self.tree.grammar
        nodes = (n for n in fresh(block.node).children if n.is_named or n.type in grammar.cuts)
        for code in map(block.child, nodes):
            is_flat = code.kind in grammar.flat and block.role != "list"
            if is_flat and not (grammar.positional and re.match(grammar.positional, code.raw)):
                yield from self._statements(code)
            elif code.kind not in grammar.ignored and (
                not self._is_comment(code) or is_directive(code.raw, self.tree)
            ):
                yield code

    def _is_mark(self, code: Code) -> bool:
        grammar = self.tree.grammar
        if self._is_comment(code):
            return bool(grammar.comment_marks and re.match(grammar.comment_marks, code.raw))
        return code.kind in grammar.marks

    def _is_comment(self, code: Code) -> bool:
        return code.kind in self.tree.grammar.comments

    def imports(self, statement: Code) -> list[Import]:
        if statement not in self._imports:
            self._imports[statement] = list(self.language.imports(statement))
        return self._imports[statement]

    def split(self, units: Iterable[Unit]) -> list[Unit]:
        """With a unit for each name that is imported."""
        result = []
        for unit in units:
            whole = unit.imported or not unit.is_import or unit.code.node.has_error
            names = [] if whole else self.imports(unit.core)
            result += [Unit(self, unit.block, unit.codes, each) for each in names] or [unit]
        return result

    @cached_property
    def top(self) -> list[Unit]:
        return self.split(self.units(self.root))

    def unit_at(self, code: Code) -> Unit | None:
        """The innermost statement that holds this code."""
        block = code if code is self.root else code.enclosing("block")
        while block:
            units = self.units(block)
            index = bisect_right(units, code.start, key=lambda unit: unit.start) - 1
            if code is not self.root and index >= 0 and code.end <= units[index].end:
                return units[index]
            block = block.enclosing("block")
        return None

    def tests(self) -> Iterator[Unit]:
        return (test for unit in self.units(self.root) for test in unit.tests())
