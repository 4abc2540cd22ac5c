"""What a patch adds to the tests, and the edits that take it out again."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from scopeguard.errors import Unreadable
from scopeguard.git.patch import Patch
from scopeguard.git.snapshot import Snapshot
from scopeguard.git.trees import NOTHING, Entry
from scopeguard.model import REGULAR, TREE
from scopeguard.verify.changes import Changes
from scopeguard.verify.contents import content
from scopeguard.verify.following import Following
from scopeguard.verify.names import SCRIPT
from scopeguard.verify.subjects import subjects_in

Edits = dict[str, Entry]


def as_in(side: Snapshot, paths: Iterable[str]) -> Edits:
    """Where a file or link took a directory's place, the directory's files are listed too."""
    entries = {path: side.entry(path) for path in paths}
    return {path: NOTHING if entry.mode == TREE else entry for path, entry in entries.items()}


class Additions:
    def __init__(self, patch: Patch, changes: Changes) -> None:
        self._patch, self._changes = patch, changes
        self._following = Following(patch, changes)

    @cached_property
    def undone(self) -> Edits:
        """The baseline's test files, changed only as far as they must follow the code."""
        changes, old, following = self._changes, self._patch.old, self._following
        edits = as_in(old, changes.tests)
        for path in changes.tests.difference(changes.kept):
            if old.entry(path).mode in REGULAR:
                edits[path] = NOTHING
                edits[following.place(path)] = self._holding(old, path, following.source(path))
        # A doctest that went with its function cannot run in its old place.
        left = {note.path for note in changes.notes("moved") if not note.before}
        inline = self.inline_tests(self._patch.new, following.source)
        return edits | {path: entry for path, entry in inline.items() if path not in left}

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

    def inline_tests(self, code: Snapshot, tests: Callable[[str], bytes]) -> Edits:
        """Each changed file that has tests beside its code, with another version's tests."""
        edits = {}
        others = self._changes.tests.union(self._changes.put_back)
        for path in self._patch.by_path:
            if path not in others and (own := content(code, path)) and self._has_tests(path):
                from scopeguard.verify.inline_tests import with_tests_of  # it loads a grammar

                with suppress(Unreadable):  # then a new test there is reported as an intruder
                    edits[path] = self._holding(code, path, with_tests_of(path, own, tests(path)))
        return edits

    def _has_tests(self, path: str) -> bool:
        both = content(self._patch.old, path) + content(self._patch.new, path)
        if SCRIPT.search(path):
            return b"import.meta.vitest" in both
        return path.endswith(".rs") or (b">>>" in both and self._changes.graph.runs_doctests(path))

    def _holding(self, side: Snapshot, path: str, source: bytes) -> Entry:
        entry = side.entry(path)
        is_same = source == content(side, path)
        return entry if is_same else entry._replace(id=self._patch.repo.write_blob(source))
