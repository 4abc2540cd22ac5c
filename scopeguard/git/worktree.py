"""The index and the work tree, as edits on top of HEAD.

Git lists the paths to look at, because libgit2 cannot read a sparse or split index, shows no
entry flags, and runs no clean filter such as LFS.
"""

import os
import re
import stat
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.git.command import decode, encode, git, records
from scopeguard.git.repository import blob_id
from scopeguard.git.snapshot import Snapshot
from scopeguard.git.trees import NOTHING, Entry
from scopeguard.git.untracked import Untracked
from scopeguard.model import EXECUTABLE, FILE, LINK, REGULAR, SUBMODULE

_EVERY_CHANGE = ("-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
_FULL_STAT = {"core.trustctime": "true", "core.checkStat": "default", "core.ignoreStat": "false"}


class Edits(NamedTuple):
    visible: dict[str, Entry]
    hidden: dict[str, Entry]  # newly ignored files, and staged versions since edited again


class Checkout:
    def __init__(self, head: Snapshot) -> None:
        self._head = head
        self._repo = head.trees.repo
        self._root = self._repo.require_work_tree()
        self._env = {"GIT_DIR": str(self._repo.git_dir), "GIT_WORK_TREE": str(self._root)}
        # Where even HEAD looks executable, the file system keeps no such bit.
        head_mode = (self._repo.git_dir / "HEAD").stat().st_mode
        self._keeps_modes = os.name != "nt" and not head_mode & stat.S_IXUSR

    def _git(self, *arguments: str, stdin: bytes = b"", **env: str) -> bytes:
        config = {**_FULL_STAT, "core.fileMode": str(self._keeps_modes), "core.safecrlf": "false"}
        env = self._env | env
        return git(*arguments, cwd=str(self._root), stdin=stdin, env=env, config=config)

    def _index(self) -> tuple[dict[str, Entry], list[str]]:
        """Staged entries that differ from HEAD, and unmerged paths."""
        options = ("--cached", "--raw", "--ita-invisible-in-index", *_EVERY_CHANGE)
        fields = records(self._git("diff-index", *options, self._head.tree))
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
        with ThreadPoolExecutor() as pool:
            dirty = pool.submit(self._git, "diff-files", "--name-only", *_EVERY_CHANGE)
            others = pool.submit(self._git, "ls-files", "-z", "--others", "--directory")
            flagged = pool.submit(self._flagged)
            staged, unmerged = self._index()
        tracked = {*records(dirty.result()), *flagged.result(), *unmerged}
        known = {path: staged.get(path) or self._head.entry(path) for path in tracked}
        loose = records(others.result())
        loose += [
            path
            for path, entry in known.items()
            if entry.mode != SUBMODULE and stat.S_ISDIR(self._mode(path))
        ]
        found = dict(Untracked(self._root, baseline, protects).files(loose)) if loose else {}
        on_disk = self._read({path: self._head.entry(path) for path in found} | known)

        visible, hidden = dict(staged), {}
        for path, entry in on_disk.items():
            if found.get(path):
                hidden[path] = entry
            elif staged.get(path, entry) == entry:
                visible[path] = entry
            elif not entry == self._head.entry(path) == baseline.entry(path):
                visible[path], hidden[path] = entry, staged[path]
            # Otherwise the edit was staged and then undone on disk, and the staged one stands.
        return Edits(visible, hidden)

    def _flagged(self) -> list[str]:
        """Entries that git is told not to look at, less those a sparse checkout leaves out."""
        listing = b"\0" + self._git("ls-files", "-z", "-v")
        flagged = [(tag, decode(raw)) for tag, raw in re.findall(rb"\0([a-zS]) ([^\0]+)", listing)]
        sparse = flagged and "true" in self._repo.settings(r"^core\.sparsecheckout$").values()
        root = f"{self._root}/"
        return [
            path
            for tag, path in flagged
            if not (sparse and tag in b"sS") or os.path.lexists(root + path)
        ]

    def _mode(self, path: str) -> int:
        """What the disk holds at `path`: 0 if nothing, or if it lies behind a link."""
        place = self._root / path
        try:
            return place.lstat().st_mode if place.parent.resolve() == place.parent else 0
        except (FileNotFoundError, NotADirectoryError, RuntimeError):
            return 0

    def _read(self, known: dict[str, Entry]) -> dict[str, Entry]:
        """What is on disk for each path, given what git last knew of it."""
        entries, files = {}, {}
        for path, entry in known.items():
            mode = self._mode(path)
            if stat.S_ISLNK(mode):
                target = os.readlink(encode(str(self._root / path)))  # noqa: PTH115 keeps "./"
                entries[path] = Entry(LINK, self._repo.write_blob(target))
            elif stat.S_ISREG(mode) and self._keeps_modes:
                files[path] = EXECUTABLE if mode & stat.S_IXUSR else FILE
            elif stat.S_ISREG(mode):
                files[path] = entry.mode if entry.mode in (*REGULAR, LINK) else FILE
            elif stat.S_ISDIR(mode) and entry.mode == SUBMODULE:
                entries[path] = _submodule(self._root / path, entry)
            else:
                entries[path] = NOTHING
        ids = self._hash(files)
        ids |= self._hash([path for path, oid in ids.items() if not self._repo.has(oid)], "-w")
        return entries | {path: Entry(mode, ids[path]) for path, mode in files.items()}

    def _hash(self, paths: Iterable[str], *options: str) -> dict[str, str]:
        quoted = {path: re.sub(r'["\\]', r"\\\g<0>", path).replace("\n", "\\n") for path in paths}
        if not quoted:
            return {}
        lines = encode("".join(f'"{path}"\n' for path in quoted.values()))
        env = {"GIT_OBJECT_DIRECTORY": self._repo.scratch_dir} if options else {}
        ids = self._git("hash-object", *options, "--stdin-paths", stdin=lines, **env)
        return dict(zip(quoted, ids.decode().split(), strict=True))

    def committed(self, paths: Iterable[str]) -> frozenset[str]:
        """Those of `paths` that hold no uncommitted work, so that overwriting them loses none."""
        staged, unmerged = self._index()
        known = {path: self._head.entry(path) for path in set(paths) - {*staged, *unmerged}}
        return frozenset(
            path
            for path, entry in self._read(known).items()
            if entry == known[path] and (entry != NOTHING or self._is_vacant(path))
        )

    def _is_vacant(self, path: str) -> bool:
        """Whether nothing stands at `path`, nor in the way of its directories."""
        above = [self._root / parent for parent in Path(path).parents]
        in_the_way = any(place.is_symlink() or place.is_file() for place in above)
        return not in_the_way and not self._mode(path)


def _submodule(directory: Path, recorded: Entry) -> Entry:
    if not (directory / ".git").exists():
        return recorded
    query = ("--git-dir", str(directory / ".git"), "rev-parse", "HEAD")
    commit = git(*query).decode().strip()
    # Same commit, yet listed as changed: edits inside it, for which no commit id exists.
    return Entry(SUBMODULE, commit if commit != recorded.id else blob_id(commit.encode()))
