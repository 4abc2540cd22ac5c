"""Finds a repository as git would, and gives libgit2 a view of it that it reads rightly."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pygit2
from pygit2.enums import RepositoryOpenFlag

from scopeguard.errors import CannotJudge
from scopeguard.git.command import decode, git

LIBGIT2_ERRORS = (pygit2.GitError, KeyError, ValueError, OSError)
BORROWED = "GIT_ALTERNATE_OBJECT_DIRECTORIES"


class Layout(NamedTuple):
    git_dir: Path
    common_dir: Path  # what linked worktrees share
    objects_dir: Path
    shallow: set[str]  # the commits whose parents are cut off


def open_repository(
    directory: str, temporary_directory: Callable[[], Path]
) -> tuple[pygit2.Repository, Layout]:
    try:
        start = os.environ.get("GIT_DIR") or directory
        opened = pygit2.Repository(start, RepositoryOpenFlag.FROM_ENV)
    except LIBGIT2_ERRORS:
        return _plain_view(directory, temporary_directory)
    layout = _layout(Path(opened.path))
    # libgit2 obeys grafts, misses a linked worktree's shallowness, and cannot unquote a path.
    misread = bool(layout.shallow) != opened.is_shallow or '"' in os.environ.get(BORROWED, "")
    if misread or (layout.common_dir / "info/grafts").exists():
        return _plain_view(directory, temporary_directory)
    return opened, layout


def _layout(git_dir: Path) -> Layout:
    git_dir = git_dir.resolve()
    pointer = git_dir / "commondir"
    common_dir = git_dir / (pointer.read_text().strip() if pointer.exists() else "")
    objects = os.environ.get("GIT_OBJECT_DIRECTORY") or common_dir / "objects"
    cuts = common_dir / "shallow"
    shallow = set(cuts.read_text().split()) if cuts.exists() else set()
    return Layout(git_dir, common_dir, Path(objects).resolve(), shallow)


def _plain_view(
    directory: str, temporary_directory: Callable[[], Path]
) -> tuple[pygit2.Repository, Layout]:
    """The same objects and refs in a scratch repository, without reftable or grafts."""
    layout, view = _layout(_git_dir(directory)), temporary_directory()
    pygit2.init_repository(view, bare=True)
    refs = git("for-each-ref", "--format=%(objectname) %(refname)", cwd=directory)
    (view / "packed-refs").write_bytes(refs)
    head = git("rev-parse", "--quiet", "--verify", "HEAD", cwd=directory, accept=(0, 1))
    (view / "HEAD").write_bytes(head or b"ref: refs/heads/scopeguard-unborn\n")
    if layout.shallow:
        (view / "shallow").write_text("".join(f"{commit}\n" for commit in layout.shallow))
    opened = pygit2.Repository(str(view))
    borrowed = os.environ.get(BORROWED, "").split(os.pathsep)
    own = [str(layout.objects_dir), str(layout.common_dir / "objects")]
    for objects in filter(os.path.isdir, own + borrowed):
        opened.odb.add_disk_alternate(objects)
    return opened, layout


def _git_dir(directory: str) -> Path:
    try:
        answer = git("rev-parse", "--show-object-format", "--absolute-git-dir", cwd=directory)
    except CannotJudge as error:
        remedy = "Run scopeguard inside a git repository, or name one with -C DIR."
        raise CannotJudge("Cannot open the repository:", *error.args[1:], remedy) from error
    object_format, git_dir = decode(answer).removesuffix("\n").split("\n", 1)
    if object_format != "sha1":
        raise CannotJudge(
            "This repository uses SHA-256 object ids, which libgit2 cannot read.",
            "Judge a SHA-1 copy: git init --object-format=sha1 ../copy && "
            "git fast-export --all | git -C ../copy fast-import",
        )
    return Path(git_dir)
