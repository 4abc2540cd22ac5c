"""What libgit2 can tell from contents: renames, changed lines and clean merges."""

from collections.abc import Iterator, Sequence
from typing import Literal

import pygit2
from pygit2.enums import DeltaStatus, DiffFind, DiffOption, FileMode

from scopeguard.git.repository import EMPTY_TREE, Repository
from scopeguard.git.trees import Entry, Trees
from scopeguard.model import FILE, SUBMODULE, DiffLine, Touch

MAX_RENAME_COMPARISONS = 1000 * 1000  # git's own default


def pair_renames(trees: Trees, touches: Sequence[Touch]) -> dict[str, str]:
    """Old path to new path. Past the limit, only files that moved unchanged are paired."""
    gone = {
        t.path: t.old for t in touches if t.op == "delete" and t.old and t.old_mode != SUBMODULE
    }
    if not gone:
        return {}
    come = {t.path: t.new for t in touches if t.op == "add" and t.new and t.new_mode != SUBMODULE}
    sources: dict[str, list[str]] = {}
    for path, oid in reversed(gone.items()):
        sources.setdefault(oid, []).append(path)
    renames = {sources[oid].pop(): path for path, oid in come.items() if sources.get(oid)}
    for source, target in renames.items():
        del gone[source], come[target]
    if 0 < len(gone) * len(come) <= MAX_RENAME_COMPARISONS:
        renames |= _pair_similar(trees, gone, come)
    return renames


def _pair_similar(trees: Trees, gone: dict[str, str], come: dict[str, str]) -> dict[str, str]:
    # Two flat trees of just these files, named by number, spare libgit2 the rest of the diff.
    files = list((gone | come).items())
    trees.repo.prefetch(oid for _, oid in files)
    trees.repo.store(come.values())
    old, new = (
        trees.overlay(
            EMPTY_TREE,
            {
                str(number): Entry(FILE, oid)
                for number, (path, oid) in enumerate(files)
                if path in side and oid in trees.repo.libgit2
            },
        )
        for side in (gone, come)
    )
    diff = trees.repo.libgit2.diff(old, new)
    diff.find_similar(DiffFind.FIND_RENAMES)
    return {
        files[int(delta.old_file.path)][0]: files[int(delta.new_file.path)][0]
        for delta in diff.deltas
        if delta.status == DeltaStatus.RENAMED
    }


def changed_lines(old: bytes, new: bytes) -> int:
    """Lines added plus lines removed. A NUL byte or an attribute hides none."""
    patch = pygit2.Patch.create_from(old, new, flag=DiffOption.FORCE_TEXT, context_lines=0)
    return sum(patch.line_stats[1:])


def diff_lines(old: Sequence[str], new: Sequence[str]) -> Iterator[DiffLine]:
    """The hunks between two lists of lines, with two lines of context."""
    if not (old and new):
        yield from (DiffLine("-", number, text) for number, text in enumerate(old, 1))
        yield from (DiffLine("+", number, text) for number, text in enumerate(new, 1))
        return
    was, now = ("\n".join([*lines, ""]).encode(errors="replace") for lines in (old, new))
    patch = pygit2.Patch.create_from(was, now, flag=DiffOption.FORCE_TEXT, context_lines=2)
    for position, hunk in enumerate(patch.hunks if patch else ()):
        if position:
            yield DiffLine("@", None, "")
        for line in hunk.lines:
            if line.origin == "-":
                yield DiffLine("-", line.old_lineno, old[line.old_lineno - 1])
            else:
                sign: Literal["+", " "] = "+" if line.origin == "+" else " "
                yield DiffLine(sign, line.new_lineno, new[line.new_lineno - 1])


def merge_blobs(repo: Repository, base: str, ours: str, theirs: str) -> str | None:
    """The id of the three-way merge, if it is clean."""
    repo.store([base, ours, theirs])
    for oid in (base, ours, theirs):
        repo.blob(oid)  # fetches it in a partial clone, and enforces the size limit
    sides = [pygit2.IndexEntry("f", pygit2.Oid(hex=i), FileMode.BLOB) for i in (base, ours, theirs)]
    try:
        merged = repo.libgit2.merge_file_from_index(sides[0], sides[1], sides[2])
    except UnicodeDecodeError:
        return None
    if merged.automergeable:
        return repo.write_blob(merged.contents.encode())
    return None
