"""Which trees the checks run on. It follows from the repository alone, so anyone can redo it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath

from scopeguard.git.patch import Patch
from scopeguard.git.repository import TooLarge
from scopeguard.git.snapshot import Snapshot
from scopeguard.git.trees import NOTHING, Entry
from scopeguard.model import REGULAR, TREE, Report
from scopeguard.policy.terms import Check, Policy
from scopeguard.verify.changes import Changes
from scopeguard.verify.evidence import Role
from scopeguard.verify.names import definitions
from scopeguard.verify.test_files import subjects_in

Edits = dict[str, Entry]


class Plan:
    def __init__(self, patch: Patch, policy: Policy, report: Report) -> None:
        self.patch, self.policy, self.report = patch, policy, report
        self.changes = Changes(patch, policy, report)
        self.candidate = self.reverting(self.changes.put_back)

    def trees(self, check: Check) -> dict[Role, str]:
        """The runs that a check always needs. Roles that have the same tree share one."""
        trees: dict[Role, str] = {"baseline": self.patch.old.tree} if check.writes_report else {}
        trees |= {"candidate": self.candidate, "without-new-tests": self.without_new_tests}
        if check.writes_report and any(each.rule == "tests" for each in self.changes.lifted):
            trees["old-tests"] = self.old_tests
        return trees

    def reverting(self, paths: Iterable[str]) -> str:
        """The tree that would land, with these paths as the baseline has them."""
        return self._edited(self.patch.new.tree, self._as_on_baseline(paths))

    @cached_property
    def without_new_tests(self) -> str:
        """Approved changes stay, with the new files that they need."""
        changes = self.changes
        renamed = (changes.renames[path] for path in changes.kept if path in changes.renames)
        staying = {*changes.kept, *renamed, *self._needed_by_kept()}
        edits = {path: entry for path, entry in self._additions.items() if path not in staying}
        return self._edited(self.candidate, edits)

    @cached_property
    def old_tests(self) -> str:
        """The candidate's code under the baseline's tests and settings."""
        kept = (path for path in self.changes.kept if not self.changes.is_source(path))
        return self._edited(self.candidate, self._as_on_baseline(kept) | self._additions)

    @cached_property
    def old_code(self) -> str:
        """The baseline's code under the candidate's tests."""
        old, new = self.patch.old, self.patch.new
        edits = {path: _file(new.entry(path)) for path in self.changes.tests}
        return self._edited(old.tree, edits | self._inline_tests(code=old, tests=new))

    @cached_property
    def _additions(self) -> Edits:
        """The edits that take out of the candidate whatever it adds to the tests."""
        changes = self.changes
        edits = self._as_on_baseline([*changes.tests, *self._namesakes()])
        # A file that only moved may have followed its code, and would not load in its old place.
        for old, new in changes.renames.items():
            if old not in changes.kept and new not in changes.kept:
                edits[old], edits[new] = NOTHING, edits[old]
        edits |= {path: self._following(path, edits[path]) for path in changes.tests}
        inline = self._inline_tests(code=self.patch.new, tests=self.patch.old)
        moved = {path for move in changes.moves for path in (move.old_path, move.new_path)}
        return edits | {path: entry for path, entry in inline.items() if path not in moved}

    def _following(self, path: str, entry: Entry) -> Entry:
        """The baseline's file, with the candidate's imports of modules that the patch moves."""
        notes = [note for note in self.changes.notes("followed") if note.path == path]
        spans = sorted({(note.old, note.new) for note in notes if note.old and note.new})
        if not spans or entry.mode not in REGULAR:
            return entry
        lines = self._read(entry).split(b"\n")
        new_lines = self._read(self.patch.new.entry(path)).split(b"\n")
        for old, new in reversed(spans):
            lines[old.first - 1 : old.last] = new_lines[new.first - 1 : new.last]
        return entry._replace(id=self.patch.repo.write_blob(b"\n".join(lines)))

    def _inline_tests(self, code: Snapshot, tests: Snapshot) -> Edits:
        """Each changed Rust source file, with one side's code and the other's tests."""
        edits = {}
        others = self.changes.tests.union(self.changes.put_back)
        for path in self.patch.by_path:
            if path.endswith(".rs") and path not in others and code.entry(path).mode in REGULAR:
                from scopeguard.verify.inline_tests import with_tests_of  # it loads a grammar

                own = self._read(code.entry(path))
                if (mixed := with_tests_of(own, self._read(tests.entry(path)))) != own:
                    edits[path] = code.entry(path)._replace(id=self.patch.repo.write_blob(mixed))
        return edits

    def _namesakes(self) -> Iterator[str]:
        """Files outside the tests that gain a test with the name of a required one."""
        required = [name for check in self.policy.checks.values() for name in check.require]
        for path in self.patch.by_path if required else ():
            old, new = (self._read(side.entry(path)) for side in (self.patch.old, self.patch.new))
            gains = any(definitions(name, new) > definitions(name, old) for name in required)
            if gains and not path.endswith(".rs"):
                yield path

    def _needed_by_kept(self) -> Iterator[str]:
        """Helpers, and data that an approved file has come to name or is named after."""
        kept, old, new = self.changes.kept, self.patch.old, self.patch.new
        if not any(each.rule == "tests" for each in self.changes.lifted):
            return
        before, after = (b"\n".join(self._read(s.entry(p)) for p in kept) for s in (old, new))
        for path in self.changes.tests.difference(kept):
            subjects = subjects_in(path, self._read(new.entry(path)))
            name = PurePosixPath(path).name.partition(".")[0].encode()
            is_named = bool(name) and after.count(name) > before.count(name)
            is_snapshot = "snap" in path and any(name in each.encode() for each in kept)
            if subjects == [] or (subjects is None and (is_named or is_snapshot)):
                yield path

    def _as_on_baseline(self, paths: Iterable[str]) -> Edits:
        return {path: _file(self.patch.old.entry(path)) for path in paths}

    def _edited(self, tree: str, edits: Mapping[str, Entry]) -> str:
        return self.patch.new.trees.overlay(tree, edits)

    def _read(self, entry: Entry) -> bytes:
        with suppress(TooLarge):  # nothing of that size is a test
            return self.patch.read(entry.id) if entry.mode in REGULAR else b""
        return b""


def _file(entry: Entry) -> Entry:
    """Where a file or link took a directory's place, the directory's files are listed too."""
    return NOTHING if entry.mode == TREE else entry
