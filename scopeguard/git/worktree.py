"""The index and the work tree, as edits on top of HEAD.

Git lists the paths to look at, because libgit2 cannot read a sparse or split index, shows no
entry flags, and runs no clean filter such as LFS.
"""

import os
import re
import stat
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.git.command import decode, records
from scopeguard.git.disk import Disk
from scopeguard.git.ignore import sparse_rules
from scopeguard.git.snapshot import Snapshot
from scopeguard.git.trees import NOTHING, Entry
from scopeguard.git.untracked import Untracked
from scopeguard.model import LINK, SUBMODULE

_EVERY_CHANGE = ("-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none")


class Edits(NamedTuple):
    visible: dict[str, Entry]
    hidden: dict[str, Entry]  # newly ignored files, and staged versions since edited again
    unreadable: Collection[str] = ()


class Checkout:
    def __init__(self, head: Snapshot) -> None:
        self._head = head
        self._repo = head.trees.repo
        self._disk = Disk(self._repo)

    def _index(self) -> tuple[dict[str, Entry], list[str]]:
        """Staged entries that differ from HEAD, and unmerged paths."""
        options = ("--cached", "--raw", "--ita-invisible-in-index", *_EVERY_CHANGE)
        fields = records(self._disk.git("diff-index", *options, self._head.tree))
        staged, unmerged = {}, []
        for header, path in zip(fields[::2], fields[1::2], strict=True):
            _, mode, _, oid, status = header.split()
            if status == "U":
                unmerged.append(path)
            else:
                staged[path] = NOTHING if status == "D" else Entry(int(mode, 8), oid)
        return staged, unmerged

    def staged(self) -> Edits:
        staged, unmerged = self._index()
        if unmerged:
            raise CannotJudge(f"{unmerged[0]} has a merge conflict. Resolve it, then: git add")
        return Edits(staged, {})

    def everything(self, baseline: Snapshot, protects: Callable[[str], bool]) -> Edits:
        """`protects` says whether a directory could hold protected files."""
        from concurrent.futures import ThreadPoolExecutor  # slow to import

        disk = self._disk
        with ThreadPoolExecutor() as pool:
            dirty = pool.submit(disk.git, "diff-files", "--name-only", *_EVERY_CHANGE)
            others = pool.submit(disk.git, "ls-files", "-z", "--others", "--directory")
            index = pool.submit(self._index)
            flagged, empty_submodules = self._unwatched()
        staged, unmerged = index.result()
        tracked = {*records(dirty.result()), *flagged, *unmerged}
        if disk.warnings:  # git passes over a tracked file that it cannot reach, and only warns
            tracked.update(filter(disk.is_closed_off, records(disk.git("ls-files", "-z"))))
        known = {path: staged.get(path) or self._head.entry(path) for path in tracked}
        loose = records(others.result())
        loose += [p for p, e in known.items() if e.mode != SUBMODULE and stat.S_ISDIR(disk.mode(p))]
        is_hidden: dict[str, bool] = {}
        closed: set[str] = set()
        if loose or empty_submodules:
            untracked = Untracked(disk.root, baseline, protects)
            is_hidden = {path: True for path, _ in untracked.files(empty_submodules)}
            is_hidden.update(untracked.files(loose))
            closed = untracked.unreadable
        known = {path: self._head.entry(path) for path in is_hidden} | known

        visible, hidden = dict(staged), {}
        for path, entry in disk.read(known, disk.trusted_filters(baseline, known)).items():
            if is_hidden.get(path):
                hidden[path] = entry
            elif staged.get(path, entry) == entry:
                visible[path] = entry
            elif not entry == self._head.entry(path) == baseline.entry(path):
                visible[path], hidden[path] = entry, staged[path]
            # Otherwise the edit was staged and then undone on disk, and the staged one stands.
        return Edits(visible, hidden, sorted([*closed, *disk.unreadable]))

    def _unwatched(self) -> tuple[list[str], list[str]]:
        """Where git does not look: flagged entries, and submodules that are not checked out."""
        listing = b"\0" + self._disk.git("ls-files", "-z", "-v", "--stage")
        rows = re.findall(rb"\0(?:([a-zS]) \d+|. 160000) [^\t]+\t([^\0]+)", listing)
        root, in_sparse_checkout = f"{self._disk.root}/", sparse_rules(self._repo) if rows else None
        flagged, submodules = [], []
        for tag, raw in rows:
            path = decode(raw)
            left_out = tag in (b"s", b"S") and in_sparse_checkout and not in_sparse_checkout(path)
            if tag and (not left_out or os.path.lexists(root + path)):
                flagged.append(path)
            elif not tag and stat.S_ISDIR(self._disk.mode(path)):
                submodules += [] if os.path.lexists(f"{root}{path}/.git") else [path]
        return flagged, submodules

    def committed(self, paths: Iterable[str]) -> frozenset[str]:
        """Those of `paths` that hold no uncommitted work, so that overwriting them loses none."""
        staged, unmerged = self._index()
        known = {path: self._head.entry(path) for path in set(paths) - {*staged, *unmerged}}
        known = {path: entry for path, entry in known.items() if entry.mode != SUBMODULE}
        return frozenset(
            path
            for path, entry in self._disk.read(known).items()
            if entry == known[path] and (entry != NOTHING or self._disk.is_vacant(path))
        )

    def tracked(self) -> list[str]:
        """The index's paths. A link or a submodule is listed as a directory too."""
        rows = [row.split("\t", 1) for row in records(self._disk.git("ls-files", "-z", "--stage"))]
        directories = [path + "/" for head, path in rows if int(head[:6], 8) in (LINK, SUBMODULE)]
        return [path for _, path in rows] + directories
