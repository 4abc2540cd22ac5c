"""What a patch adds to the tests, and the edits that take it out again."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from scopeguard.git.patch import Patch
from scopeguard.git.repository import TooLarge
from scopeguard.git.snapshot import Snapshot
from scopeguard.git.trees import NOTHING, Entry
from scopeguard.model import REGULAR, TREE
from scopeguard.policy.terms import Policy
from scopeguard.verify.changes import Changes
from scopeguard.verify.names import definitions
from scopeguard.verify.subjects import subjects_in

Edits = dict[str, Entry]

_PACKAGE = re.compile(rb"(?m)^package [\w.]+")  # of Go, Java or Kotlin


def as_in(side: Snapshot, paths: Iterable[str]) -> Edits:
    """Where a file or link took a directory's place, the directory's files are listed too."""
    entries = {path: side.entry(path) for path in paths}
    return {path: NOTHING if entry.mode == TREE else entry for path, entry in entries.items()}


class Additions:
    def __init__(self, patch: Patch, policy: Policy, changes: Changes) -> None:
        self._patch, self._policy, self._changes = patch, policy, changes

    @cached_property
    def undone(self) -> Edits:
        """The baseline's test files, changed only as far as they must follow code that moved.

        Moves are undone too, since the order of tests can decide whether they pass.
        """
        changes, old, new = self._changes, self._patch.old, self._patch.new
        edits = as_in(old, [*changes.tests, *self._namesakes()])
        for path in changes.tests.difference(changes.kept, changes.renames.values()):
            target = changes.renames.get(path, path)
            if posixpath.dirname(target) == posixpath.dirname(path):
                edits[path] = self._following(path, target)
            elif self._moves_source:  # it may have gone with its code, and not load without it
                edits[path], edits[target] = NOTHING, self._following(path, target)
        moved = {path for move in changes.moves for path in (move.old_path, move.new_path)}
        moved.update(note.path or "" for note in changes.notes("followed"))
        edits |= {p: e for p, e in self.inline_tests(code=new, tests=old).items() if p not in moved}
        pruned = filter(self._only_loses_lines, changes.tests.difference(changes.kept, moved))
        return edits | as_in(new, pruned)

    def needed_by_kept(self) -> Iterator[str]:
        """What approved files may rest on: their new names, helpers, and the data they name."""
        changes, old, new = self._changes, self._patch.old, self._patch.new
        if not any(finding.rule == "tests" for finding in changes.lifted):
            return
        yield from (changes.renames[path] for path in changes.kept if path in changes.renames)
        subjects = {path: subjects_in(path, self._read(new, path)) for path in changes.tests}
        helpers = [path for path in subjects if subjects[path] == [] and self._read(new, path)]
        yield from helpers
        users = [*changes.kept, *helpers]
        before, after = (b"\n".join(self._read(s, path) for path in users) for s in (old, new))
        for path in (path for path in subjects if not subjects[path]):
            stem = posixpath.basename(path).partition(".")[0]
            word = stem.encode(errors="replace")
            is_snapshot = "snap" in path and any(stem in each for each in changes.kept)
            if stem and (
                is_snapshot or stem == "__init__" or after.count(word) > before.count(word)
            ):
                yield path

    def inline_tests(self, code: Snapshot, tests: Snapshot) -> Edits:
        """Each changed Rust source file, with one side's code and the other's tests."""
        edits = {}
        others = self._changes.tests.union(self._changes.put_back)
        for path in self._patch.by_path:
            if path.endswith(".rs") and path not in others and (own := self._read(code, path)):
                from scopeguard.verify.inline_tests import with_tests_of  # it loads a grammar

                edits[path] = self._holding(code, path, with_tests_of(own, self._read(tests, path)))
        return edits

    @cached_property
    def _moves_source(self) -> bool:
        return not self._changes.tests.issuperset(self._patch.renames)

    def _following(self, path: str, target: str) -> Entry:
        """The baseline's file, with the candidate's package and its imports of what moved."""
        old, new = self._patch.old, self._patch.new
        notes = [note for note in self._changes.notes("followed") if note.path == path]
        if not notes and path == target:
            return as_in(old, [path])[path]
        lines, new_lines = self._read(old, path).split(b"\n"), self._read(new, target).split(b"\n")
        # One statement may have become several, and each imported name has a note of its own.
        statements: dict[tuple[int, int], dict[bytes, None]] = {}
        for note in notes:
            span = note.new and b"\n".join(new_lines[note.new.first - 1 : note.new.last])
            if note.old:
                statements.setdefault(note.old, {})[span or note.after.encode()] = None
        for (first, last), texts in sorted(statements.items(), reverse=True):
            lines[first - 1 : last] = texts
        source = b"\n".join(lines)
        if package := _PACKAGE.search(b"\n".join(new_lines)):
            source = _PACKAGE.sub(package[0], source, count=1)
        return self._holding(old, path, source)

    def _only_loses_lines(self, path: str) -> bool:
        """Such as the import of a module that is gone. The old file would no longer load."""
        old, new = (self._read(side, path) for side in (self._patch.old, self._patch.new))
        lines = iter(old.splitlines())
        return bool(new) and all(line in lines for line in new.splitlines())

    def _namesakes(self) -> Iterator[str]:
        """Files outside the tests that gain a test with the name of a required one."""
        required = [name for check in self._policy.checks.values() for name in check.require]
        for path in self._patch.by_path if required else ():
            old, new = (self._read(side, path) for side in (self._patch.old, self._patch.new))
            gains = any(definitions(name, new) > definitions(name, old) for name in required)
            if gains and not path.endswith(".rs"):
                yield path

    def _holding(self, side: Snapshot, path: str, content: bytes) -> Entry:
        entry = side.entry(path)
        is_same = content == self._read(side, path)
        return entry if is_same else entry._replace(id=self._patch.repo.write_blob(content))

    def _read(self, side: Snapshot, path: str) -> bytes:
        entry = side.entry(path)
        with suppress(TooLarge):  # nothing of that size is a test
            return self._patch.read(entry.id) if entry.mode in REGULAR else b""
        return b""
