"""Writes a tree out as plain files, byte for byte: no attribute, filter or hook has a say."""

from pathlib import Path

from scopeguard.errors import CannotJudge
from scopeguard.git.command import decode, git, records
from scopeguard.git.repository import Repository, TooLarge
from scopeguard.git.trees import Entry, Trees
from scopeguard.model import EXECUTABLE, LINK, REGULAR, SUBMODULE
from scopeguard.patterns import fold

MAX_BYTES = 8 << 30


def is_safe_path(path: str) -> bool:
    """Whether a path stays below the root and out of `.git`, on any system."""
    names = path.replace("\\", "/").split("/")
    odd = any(name in (".", "..") or fold(name).rstrip(". ") in (".git", "git~1") for name in names)
    return not odd and "" not in path.split("/") and "\0" not in path


def export(trees: Trees, tree: str, root: Path) -> None:
    """`root` must not exist yet. A submodule becomes an empty directory, as in a fresh clone."""
    entries = dict(trees.files(tree))
    if unsafe := [path for path in entries if not is_safe_path(path)]:
        raise CannotJudge(f"Cannot make a copy that holds the unsafe path {unsafe[0]}. Rename it.")
    trees.repo.prefetch(entry.id for entry in entries.values() if entry.mode != SUBMODULE)
    # Links come last, and no name is written twice, so nothing is written through a link.
    root.mkdir()
    for path, entry in entries.items():
        directory = root / path if entry.mode == SUBMODULE else (root / path).parent
        directory.mkdir(parents=True, exist_ok=True)
    written = 0
    for path, entry in entries.items():
        written += _write_file(trees.repo, entry, root / path) if entry.mode in REGULAR else 0
        if written > MAX_BYTES:
            raise CannotJudge(f"The files come to more than {MAX_BYTES >> 30} GiB, the limit.")
    for path, entry in entries.items():
        if entry.mode == LINK:
            (root / path).symlink_to(decode(_content(trees.repo, entry).partition(b"\0")[0]))


def _write_file(repo: Repository, entry: Entry, file: Path) -> int:
    with file.open("xb") as stream:
        size = stream.write(_content(repo, entry))
    file.chmod(0o755 if entry.mode == EXECUTABLE else 0o644)
    return size


def _content(repo: Repository, entry: Entry) -> bytes:
    try:
        return repo.blob(entry.id)
    except TooLarge:  # that limit is for files that are parsed
        return git("cat-file", "blob", entry.id, cwd=repo.directory, env=repo.scratch_env)


def checkouts(repo: Repository) -> list[Path]:
    """Every work tree of the repository, a nested one before the one that holds it."""
    fields = records(repo.git("worktree", "list", "--porcelain", "-z"))
    listed = [Path(f.removeprefix("worktree ")) for f in fields if f.startswith("worktree ")]
    found = {path.resolve() for path in [*listed, repo.work_tree] if path}
    return sorted(found, reverse=True)
