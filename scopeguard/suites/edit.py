"""One file's two versions and its changes: what a proof is given."""

import posixpath
from collections.abc import Iterator
from functools import cache, cached_property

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
        # Each of these is asked once for every new unit of a block, so the answers are kept.
        self.old_titles = cache(self._old_titles)
        self.loads_differently: dict[tuple[SuiteFile, SuiteFile], bool] = {}
        self.surroundings = Surroundings()
        self.checks_in = cache(self._checks_in)
        self.old_roles = cache(self._old_roles)
        self.ends_with_new_check = cache(self._ends_with_new_check)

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

    def _kept(self, block: Code) -> list[Unit]:
        return [unit for unit in self.new.units(block) if not self.names.is_new(unit.code)]

    def _old_titles(self, block: Code) -> set[str]:
        return {unit.name for unit in self._kept(block) if unit.role == "test"}

    def _old_roles(self, block: Code) -> set[str]:
        return {unit.core.role for unit in self._kept(block)}

    def _ends_with_new_check(self, block: Code) -> bool:
        kept = [unit for unit in self._kept(block) if not unit.is_closing]
        added = [unit for unit in self.new.units(block) if not kept or unit.start >= kept[-1].end]
        # A test that ends by calling a helper checks through it.
        helper = spelt(kept[-1].core) if kept and kept[-1].core.role == "call" else None
        calls = (unit.core for unit in added if unit.core.role == "call")
        return any(map(checks, added)) or any(spelt(call) == helper for call in calls)

    def _checks_in(self, block: Code) -> dict[Fingerprint, Code]:
        """The assertions in a block's new steps."""
        units = (unit for unit in self.new.units(block) if self.names.is_new(unit.code))
        return {fingerprint([code]): code for unit in units for code in checks(unit)}
