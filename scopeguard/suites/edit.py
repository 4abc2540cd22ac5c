"""One file's two versions and its changes: what a proof is given."""

import posixpath
from collections.abc import Iterator
from functools import cached_property

from scopeguard.suites.changes import Added, Change, Inserted
from scopeguard.suites.flow import Flow
from scopeguard.suites.match import match_files, removal
from scopeguard.suites.names import Names
from scopeguard.suites.project import Project
from scopeguard.suites.steps import checks
from scopeguard.suites.surroundings import Surroundings
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import spelt
from scopeguard.suites.syntax.fingerprint import Fingerprint, fingerprint
from scopeguard.suites.units import SuiteFile, Unit


class Edit:
    """A new file is an edit from nothing, and a deleted one an edit to nothing."""

    def __init__(self, old: SuiteFile, new: SuiteFile, project: Project) -> None:
        self.old, self.new, self.project = old, new, project
        self.language = new.language
        self.is_new, self.is_gone = old.is_absent, new.is_absent
        self.loads_differently: dict[tuple[SuiteFile, SuiteFile], bool] = {}
        self._blocks: dict[Code, EditedBlock] = {}

    @cached_property
    def surroundings(self) -> Surroundings:
        return Surroundings()

    @cached_property
    def changes(self) -> list[Change]:
        if self.is_new:
            return [Added(unit) for unit in self.new.top]
        if self.is_gone:
            return [change for unit in self.old.top for change in removal(unit)]
        return match_files(self.old, self.new)

    @cached_property
    def new_units(self) -> list[Unit]:
        return [change.new for change in self.changes if isinstance(change, Added | Inserted)]

    @cached_property
    def names(self) -> Names:
        return Names(self.new, None if self.is_new else self.new_units)

    @cached_property
    def old_names(self) -> Names:
        return Names(self.old)

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.names)

    @cached_property
    def is_alone(self) -> bool:
        """Whether the file's runner gives it modules and globals of its own."""
        runners = [runner for runner in self.language.runners if runner.isolates]
        if not runners:
            return False
        if name := self.project.runner(self.new.path):
            return any(runner.name == name for runner in runners)
        return any(sign in runner.signs for sign in self._signs() for runner in runners)

    @cached_property
    def runs_apart(self) -> bool:
        """Whether a new file runs in a process that holds no old tests."""
        if self.language.package_process:
            beside = self.project.old.names_in(posixpath.dirname(self.new.path))
            return not any("_test." in name for name in beside)
        return self.is_alone

    @cached_property
    def has_wildcard(self) -> bool:
        return b"import *" in self.new.tree.text

    def _signs(self) -> Iterator[str]:
        """Where no settings name a runner, the file's code may."""
        yield from (unit.imported.module for unit in self.new.top if unit.imported)
        for word in self.language.tests.signs.last_words & self.new.tree.words:
            for code in self.names.mentions(word, self.new.root):
                if code.role == "name" and not self.names.lookup(code):
                    yield word

    def block(self, code: Code) -> "EditedBlock":
        """Of the new version. It is asked about once for each new unit in it, so it is kept."""
        if code not in self._blocks:
            self._blocks[code] = EditedBlock(self.new.units(code), self.names)
        return self._blocks[code]


class EditedBlock:
    def __init__(self, units: list[Unit], names: Names) -> None:
        self._kept = [unit for unit in units if not names.is_new(unit.code)]
        self._added = [unit for unit in units if names.is_new(unit.code)]
        self._units = units

    @cached_property
    def old_titles(self) -> set[str]:
        return {unit.name for unit in self._kept if unit.role == "test"}

    @cached_property
    def old_roles(self) -> set[str]:
        return {unit.core.role for unit in self._kept}

    @cached_property
    def ends_with_new_check(self) -> bool:
        kept = [unit for unit in self._kept if not unit.is_closing]
        added = [unit for unit in self._units if not kept or unit.start >= kept[-1].end]
        # A test that ends by calling a helper checks through it.
        helper = spelt(kept[-1].core) if kept and kept[-1].core.role == "call" else None
        calls = (unit.core for unit in added if unit.core.role == "call")
        return any(map(checks, added)) or any(spelt(call) == helper for call in calls)

    @cached_property
    def new_checks(self) -> dict[Fingerprint, Code]:
        return {fingerprint([code]): code for unit in self._added for code in checks(unit)}
