"""What a patch adds to the tests, and the edits that take it out again."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property

from scopeguard.git.patch import Patch
from scopeguard.git.snapshot import Snapshot
from scopeguard.git.trees import NOTHING, Entry
from scopeguard.model import REGULAR, TREE
from scopeguard.policy.terms import Policy
from scopeguard.verify.changes import Changes
from scopeguard.verify.contents import content
from scopeguard.verify.following import Following
from scopeguard.verify.names import definitions
from scopeguard.verify.subjects import subjects_in

Edits = dict[str, Entry]


def as_in(side: Snapshot, paths: Iterable[str]) -> Edits:
    """Where a file or link took a directory's place, the directory's files are listed too."""
    entries = {path: side.entry(path) for path in paths}
    return {path: NOTHING if entry.mode == TREE else entry for path, entry in entries.items()}


class Additions:
    def __init__(self, patch: Patch, policy: Policy, changes: Changes) -> None:
        self._patch, self._policy, self._changes = patch, policy, changes

    @cached_property
    def undone(self) -> Edits:
        """The baseline's test files, changed only as far as they must follow the code."""
        changes, old, new = self._changes, self._patch.old, self._patch.new
        edits = as_in(old, [*changes.tests, *self._namesakes()])
        following = Following(self._patch, changes)
        for path in changes.tests.difference(changes.kept):
            if old.entry(path).mode in REGULAR:
                edits[path] = NOTHING
                edits[following.place(path)] = self._holding(old, path, following.source(path))
        moved = {path for move in changes.moves for path in (move.old_path, move.new_path)}
        moved.update(note.path or "" for note in changes.notes("followed"))
        inline = self.inline_tests(code=new, tests=old)
        return edits | {path: entry for path, entry in inline.items() if path not in moved}

    def needed_by_kept(self) -> Iterator[str]:
        """What approved files may rest on: their new names, helpers, and the data they name."""
        changes, old, new = self._changes, self._patch.old, self._patch.new
        if not any(finding.rule == "tests" for finding in changes.lifted):
            return
        yield from (changes.renames[path] for path in changes.kept if path in changes.renames)
        subjects = {path: subjects_in(path, content(new, path)) for path in changes.tests}
        helpers = [path for path in subjects if subjects[path] == [] and content(new, path)]
        yield from helpers
        users = [*changes.kept, *helpers]
        before, after = (b"\n".join(content(s, path) for path in users) for s in (old, new))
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
            if path.endswith(".rs") and path not in others and (own := content(code, path)):
                from scopeguard.verify.inline_tests import with_tests_of  # it loads a grammar

                edits[path] = self._holding(code, path, with_tests_of(own, content(tests, path)))
        return edits

    def _namesakes(self) -> Iterator[str]:
        """Files outside the tests that gain a test with the name of a required one."""
        required = [name for check in self._policy.checks.values() for name in check.require]
        for path in self._patch.by_path if required else ():
            old, new = (content(side, path) for side in (self._patch.old, self._patch.new))
            gains = any(definitions(name, new) > definitions(name, old) for name in required)
            if gains and not path.endswith(".rs"):
                yield path

    def _holding(self, side: Snapshot, path: str, source: bytes) -> Entry:
        entry = side.entry(path)
        is_same = source == content(side, path)
        return entry if is_same else entry._replace(id=self._patch.repo.write_blob(source))
