"""Sorts the files that git does not track into visible, hidden and skipped."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from scopeguard.git.command import decode
from scopeguard.git.ignore import IgnoreRules
from scopeguard.git.snapshot import Snapshot
from scopeguard.git.trees import MAX_DEPTH, too_deep


class Untracked:
    """Walks the disk itself, since git stops at a nested `.git` and obeys any ignore rule."""

    def __init__(self, root: Path, baseline: Snapshot, protects: Callable[[str], bool]) -> None:
        repo = baseline.trees.repo
        self._root = root
        self._protects = protects
        self.unreadable: set[str] = set()  # directories
        self._listing = lru_cache(maxsize=MAX_DEPTH)(self._list)  # most are asked for twice
        # Other checkouts of this repository, as agents keep in .claude/worktrees/.
        pointers = repo.common_dir.glob("worktrees/*/gitdir")
        self._worktrees = {
            (p.parent / decode(p.read_bytes()).strip()).resolve().parent for p in pointers
        }
        config_home = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")

        def excludes_file(*scope: str) -> bytes | None:
            query = ("config", *scope, "--includes", "--path", "core.excludesFile")
            named = decode(repo.git(*query, accept=(0, 1, 128))).removesuffix("\n")
            return _read(root / named if named else config_home / "git/ignore")

        self._trusted = IgnoreRules(baseline.read, [excludes_file("--global")])
        local = [_read(repo.common_dir / "info/exclude"), excludes_file()]
        self._current = IgnoreRules(lambda path: _read(root / path), local)

    def files(self, paths: Iterable[str]) -> Iterator[tuple[str, bool]]:
        """Each file at or below these paths that counts, and whether it is hidden from git."""
        for path in paths:
            place = self._root / path
            if place.name != ".git":
                directory = os.path.isdir(place) and not os.path.islink(place)  # noqa: PTH112, PTH114
                yield from self._walk(path.removesuffix("/"), directory)

    def _walk(self, path: str, directory: bool) -> Iterator[tuple[str, bool]]:
        if self._trusted.ignores(path, directory):
            return
        if not directory:
            yield path, self._current.ignores(path, False)
        elif not self._is_checkout(path) and (
            self._shows_anything(path, True) or self._protects(path)
        ):
            for child in self._listing(path):
                yield from self._walk(*child)

    def _is_checkout(self, path: str) -> bool:
        return bool(self._worktrees) and self._root / path in self._worktrees

    def _shows_anything(self, path: str, directory: bool) -> bool:
        if self._current.ignores(path, directory):
            return False
        return not directory or any(self._shows_anything(*child) for child in self._listing(path))

    def _list(self, path: str) -> list[tuple[str, bool]]:
        if path.count("/") > MAX_DEPTH:
            raise too_deep()
        try:
            with os.scandir(f"{self._root}/{path}") as entries:
                return [
                    (f"{path}/{entry.name}", entry.is_dir(follow_symlinks=False))
                    for entry in entries
                    if entry.name != ".git"
                ]
        except PermissionError:  # git goes on too
            self.unreadable.add(f"{path}/")
            return []


def _read(file: Path) -> bytes | None:
    """Git, too, does without an ignore file that it cannot read."""
    try:
        return file.read_bytes() if file.is_file() else None
    except PermissionError:
        return None
