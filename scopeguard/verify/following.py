"""How far an old test file must follow code that a patch moves or deletes, to load at all."""

import difflib
import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import Any

from scopeguard.git.patch import Patch
from scopeguard.model import Lines
from scopeguard.verify.changes import Changes
from scopeguard.verify.contents import content, paths_in
from scopeguard.verify.names import SCRIPT

_DEFINITION = re.compile(rb"\b(?:def|class|func|function|fn|const|type|struct) +(\w+)")
_WORD = re.compile(rb"\w+")
# These give each file, or each package, a process or modules of its own.
_ISOLATING = ("jest", "vitest", "node", "ava", "playwright", "cypress", "deno", "go", "cargo")


class Following:
    def __init__(self, patch: Patch, changes: Changes) -> None:
        self._patch, self._changes = patch, changes
        self._keeps_order = cache(self._in_old_order)

    def place(self, path: str) -> str:
        """Its old one, unless it went with its code, and the order of the tests stays the same."""
        target = self._went_along.get(path, path)
        is_apart = target == path or self._changes.graph.runner(path) in _ISOLATING
        return target if is_apart or self._keeps_order(PurePosixPath(path).suffix) else path

    @cached_property
    def _went_along(self) -> dict[str, str]:
        changes, renames = self._changes, self._patch.renames.items()
        routes = {_directories(old, new) for old, new in renames if old not in changes.tests}

        def must_follow(path: str, target: str) -> bool:
            if SCRIPT.search(path) and self._gone_names and self._imports(path, target):
                return True  # its new imports are relative to its new place
            return _directories(path, target) in routes

        return {
            path: target
            for path, target in changes.renames.items()
            if posixpath.dirname(path) != posixpath.dirname(target) and must_follow(path, target)
        }

    def _in_old_order(self, suffix: str) -> bool:
        """Runners sort by whole paths or by their parts, some with files before directories."""
        paths = (path for path in paths_in(self._patch.old) if path.endswith(suffix))
        before = list(filter(self._changes.graph.collectors, paths))
        after = [self._went_along.get(path, path) for path in before]
        orders = (str, PurePosixPath, posixpath.split)
        return all(_ranking(before, key) == _ranking(after, key) for key in orders)

    def source(self, path: str) -> bytes:
        """The baseline's file, with the candidate's imports of what moved, less what is gone."""
        target, old = self._changes.renames.get(path, path), content(self._patch.old, path)
        new, lines = content(self._patch.new, target), old.split(b"\n")
        stays_behind = posixpath.dirname(self.place(path)) != posixpath.dirname(target)
        edits = {} if stays_behind and SCRIPT.search(path) else self._imports(path, target)
        for span in (
            self._dropped(lines, new.split(b"\n")) if new and path in self._changes.tests else ()
        ):
            if all(span.last < other.first or other.last < span.first for other in edits):
                edits[span] = []
        for (first, last), texts in sorted(edits.items(), reverse=True):
            lines[first - 1 : last] = texts
        return b"\n".join(lines)

    def _imports(self, path: str, target: str) -> dict[Lines, list[bytes]]:
        """One statement may have become several, and each imported name has a note of its own."""
        statements: dict[Lines, list[bytes]] = {}
        for note in self._changes.notes("followed"):
            if note.path == path and note.old:
                text = note.after.encode()
                if note.new:
                    lines = content(self._patch.new, target).split(b"\n")
                    text = b"\n".join(lines[note.new.first - 1 : note.new.last])
                if text not in statements.setdefault(note.old, []):
                    statements[note.old].append(text)
        return statements

    def _dropped(self, old: list[bytes], new: list[bytes]) -> Iterator[Lines]:
        """Runs of lines that the patch only deletes, and that name something that is gone."""
        matcher = difflib.SequenceMatcher(a=old, b=new) if self._gone_names else None
        for tag, start, end, _, _ in matcher.get_opcodes() if matcher else ():
            words = _WORD.findall(b"\n".join(old[start:end]))
            if tag == "delete" and not self._gone_names.isdisjoint(words):
                yield Lines(start + 1, end)

    @cached_property
    def _gone_names(self) -> set[bytes]:
        """The modules and the definitions that the patch takes out of the source."""
        names: set[bytes] = set()
        for path, touch in self._patch.by_path.items():
            if touch.old and path not in self._changes.tests:
                old = content(self._patch.old, path)
                new = content(self._patch.new, self._patch.renames.get(path, path))
                names |= set(_DEFINITION.findall(old)) - set(_DEFINITION.findall(new))
                if touch.op == "delete":
                    names.add(PurePosixPath(path).stem.encode(errors="replace"))
        return names


def _ranking(paths: list[str], key: Callable[[str], Any]) -> list[int]:
    return sorted(range(len(paths)), key=lambda number: key(paths[number]))


def _directories(old: str, new: str) -> tuple[str, str]:
    return posixpath.dirname(old), posixpath.dirname(new)
