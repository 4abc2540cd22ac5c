"""Files that are not on disk yet, as a patch. No index is read and no work tree is scanned."""

from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath

import pygit2
from pygit2.enums import DiffOption

from scopeguard.git.command import git
from scopeguard.git.patch import Patch, Reader
from scopeguard.git.repository import blob_id
from scopeguard.git.revisions import Revision, merge_base, reference
from scopeguard.git.trees import NOTHING, Entry
from scopeguard.model import FILE, REGULAR, TREE


class Proposal:
    def __init__(self, reader: Reader, root: Path, baseline: Revision) -> None:
        self._reader = reader
        self._root = root
        self._head = reference(reader.repo, "HEAD")
        # From where the branch forked, so that the baseline's newer work does not look undone.
        fork = (
            baseline.commit and self._head and merge_base(reader.repo, baseline.commit, self._head)
        )
        self._baseline = baseline._replace(commit=fork or baseline.commit)
        self.old = reader.snapshot(self._baseline.commit)

    def name(self, file: Path) -> str:
        """What git calls a file, which on macOS or Windows may be reached in another case."""
        path = file.relative_to(self._root).as_posix()
        known = self.old.resolve(path)
        twin = self._root / known.path
        if known.path != path and not known.links and file.is_file() and twin.is_file():
            return known.path if file.samefile(twin) else path
        return path

    def entries(self, path: str, content: bytes | None) -> dict[str, Entry]:
        """What the tree would hold if `path` had this content, or with None, were deleted."""
        old = self.old.entry(path)
        if content is None and old.mode == TREE:
            return {name: NOTHING for name, _ in self._reader.trees.files(old.id, path + "/")}
        if content is None:
            return {path: NOTHING}
        mode = old.mode if old.mode in REGULAR else FILE
        if blob_id(content) == old.id:
            return {path: old}
        return {path: Entry(mode, self._store(path, content))}

    def _store(self, path: str, content: bytes) -> str:
        repo = self._reader.repo
        if b"\r\n" not in content:
            return repo.write_blob(content)
        # Only git knows whether it would store these line ends as they are.
        stored = git(
            *("hash-object", "-w", "--stdin", f"--path={path}"),
            cwd=str(self._root),
            stdin=content,
            env={"GIT_OBJECT_DIRECTORY": repo.scratch_dir},
            config={"core.safecrlf": "false"},
        )
        return stored.decode().strip()

    def patch(
        self, files: Mapping[str, Entry], hidden: Mapping[str, Entry], tree: str | None = None
    ) -> Patch:
        """These files laid over `tree`, or else over the baseline's."""
        tree = self._reader.trees.overlay(tree or self.old.tree, files)
        return Patch(self._reader, self._baseline, tree, self._head, committed=False, hidden=hidden)

    def work_tree(self, protects: Callable[[str], bool]) -> str:
        """The tree of all that is on disk. This one does scan it."""
        return self._reader.work_tree(self._baseline, protects).new.tree

    def only_undoes(self, path: str, before: bytes | None, after: bytes | None) -> bool:
        """Whether a step takes back some of a file's changes to the baseline, and makes none."""
        old = self.old.entry(path)
        if old.mode not in REGULAR or before is None or after is None:
            return False
        original = self._reader.repo.blob(old.id)
        return _hunks(original, after) < _hunks(original, before)

    def ignored(self, paths: list[str], protects: Callable[[str], bool]) -> dict[str, bool]:
        """The paths that git ignores, each with whether it is still held against protection."""
        head = self._reader.snapshot(self._head)
        paths = [path for path in paths if head.entry(path) == self.old.entry(path) == NOTHING]
        if not paths:
            return {}
        from scopeguard.git.untracked import Untracked

        untracked = Untracked(self._root, self.old, protects)

        def is_skipped(directory: str) -> bool:
            if head.entry(directory) != NOTHING or protects(directory):
                return False
            return not (self._root / directory).is_dir() or not any(untracked.files([directory]))

        hidden = dict(untracked.files(paths))
        return {
            path: path in hidden
            and not any(is_skipped(str(above)) for above in PurePosixPath(path).parents[:-1])
            for path in paths
            if hidden.get(path, True)
        }


def _hunks(old: bytes, new: bytes) -> set[tuple[int, int, bytes]]:
    """Each as the lines that it replaces, and their new text. Line ends do not count."""
    old, new = (side.replace(b"\r\n", b"\n") for side in (old, new))
    patch = pygit2.Patch.create_from(old, new, flag=DiffOption.FORCE_TEXT, context_lines=0)
    return {
        (h.old_start, h.old_lines, b"".join(n.raw_content for n in h.lines if n.origin == "+"))
        for h in (patch.hunks if patch else ())
    }
