"""Which checkout a path belongs to, found on disk: asking git would cost a process an edit."""

import os
from pathlib import Path

from scopeguard.errors import CannotJudge


def real(path: Path, follow: bool = True) -> Path:
    """Where a write lands. With `follow` off, a link is itself the file, as for a deletion."""
    if "\0" in str(path):
        raise CannotJudge("A path holds a NUL character.")
    if follow or path.name in ("", ".."):
        return Path(os.path.realpath(path))
    return real(path.parent) / path.name


def checkout_of(directory: Path, home: Path | None = None) -> Path | None:
    """The root of the checkout around a directory.

    A plain repository nested in the agent's `home` checkout hides nothing from that one. A
    worktree or a submodule, whose `.git` is a file, stands on its own.
    """
    at_home = home is not None and directory.is_relative_to(home)
    for place in (directory, *directory.parents):
        marker = place / ".git"
        if os.path.lexists(marker) and (place == home or not at_home or marker.is_file()):
            return place
    return None


def in_git_directory(path: Path) -> bool:
    if any(part.lower() == ".git" for part in path.parts):
        return True
    return any(  # a git directory may have any name
        all(os.path.lexists(place / name) for name in ("HEAD", "objects", "refs"))
        for place in path.parents
    )


def checkouts(directories: list[Path]) -> list[Path]:
    """The checkouts that a session answers for, given its directories, the current one first."""
    roots = list(dict.fromkeys(filter(None, (checkout_of(real(d)) for d in directories))))
    # An agent that moved to a worktree of its own has left the main checkout to others.
    return roots[:1] if roots[1:] and _is_linked_worktree(roots[0]) else roots


def _is_linked_worktree(root: Path) -> bool:
    return git_directory(root) != common_directory(root)


def git_directory(root: Path) -> Path:
    """Git's own directory for one checkout."""
    marker = root / ".git"
    return root / _line_in(marker).removeprefix("gitdir: ") if marker.is_file() else marker


def common_directory(root: Path) -> Path:
    """The git directory that a repository's worktrees share."""
    own = git_directory(root)
    pointer = own / "commondir"
    return real(own / _line_in(pointer)) if pointer.is_file() else own


def _line_in(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).rstrip("\r\n")
