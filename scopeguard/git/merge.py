"""The tree that a merge would land.

Git does the merge: libgit2 follows fewer renames, and no renamed directory, so it would name
paths that the real merge leaves alone and miss those it changes.
"""

from collections.abc import Mapping
from typing import NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.git.command import git, records
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import UNSHALLOW, history, is_ancestor, merge_base, tree_of
from scopeguard.git.trees import NOTHING, Entry, Trees
from scopeguard.model import TREE

# Git's defaults, which a host merges with. Local settings must not change the answer.
_SETTINGS = {
    "merge.renames": "true",
    "merge.renameLimit": "7000",
    "merge.directoryRenames": "conflict",
    "merge.renormalize": "false",
}
_BASE, _OURS, _THEIRS = "1", "2", "3"  # git's stages


class Merge(NamedTuple):
    tree: str  # with the candidate's content wherever the two conflict
    # For each conflicted path, what both sides started from; None if git cannot say.
    conflicts: Mapping[str, Entry | None] = {}


def landing_tree(trees: Trees, baseline: str, candidate: str) -> str:
    return merge(trees, baseline, candidate).tree


def merge(trees: Trees, baseline: str, candidate: str) -> Merge:
    repo = trees.repo
    if is_ancestor(repo, baseline, candidate):
        return Merge(tree_of(repo, candidate))
    _require_shared_history(repo, baseline, candidate)
    # A driver is a program chosen by the candidate's attributes; `false` makes it a conflict.
    drivers = dict.fromkeys(repo.settings(r"^merge\..*\.driver$"), "false")
    try:
        output = git(
            *("merge-tree", "--write-tree", "-z", "--messages", baseline, candidate),
            cwd=str(repo.git_dir),
            env={**repo.scratch_env, "GIT_DIR": str(repo.git_dir)},
            config=_SETTINGS | drivers,
            accept=(0, 1),
        )
        merged, *details = records(output)
    except (CannotJudge, ValueError) as error:
        remedy = "Merging needs git 2.38 or later and intact objects; check with: git fsck"
        raise CannotJudge(*map(str, error.args), remedy) from error
    end = details.index("") if "" in details else len(details)
    stages = _stages(details[:end])
    theirs = {path: sides.get(_THEIRS, NOTHING) for path, sides in stages.items()}
    if theirs:
        theirs |= _named_in_messages(trees, tree_of(repo, candidate), details[end + 1 :])
    conflicts = {path: _starting_point(sides) for path, sides in stages.items()}
    return Merge(trees.overlay(merged, theirs), conflicts)


def _require_shared_history(repo: Repository, baseline: str, candidate: str) -> None:
    if repo.shallow:
        # A cut on either side may hide a newer merge base, and with it part of the change.
        apart = [*history(repo, baseline, candidate), *history(repo, candidate, baseline)]
        if any(commit.id in repo.shallow for commit in apart):
            raise CannotJudge("The merge base is beyond the history that is here.", UNSHALLOW)
    if merge_base(repo, baseline, candidate) is None:
        raise CannotJudge(
            "The baseline and the candidate have no merge base: their histories are unrelated.",
            "Name another baseline, or join them with: git merge --allow-unrelated-histories",
        )


def _stages(records: list[str]) -> dict[str, dict[str, Entry]]:
    stages: dict[str, dict[str, Entry]] = {}
    for record in records:
        head, path = record.split("\t", 1)
        mode, oid, stage = head.split()
        stages.setdefault(path, {})[stage] = Entry(int(mode, 8), oid)
    return stages


def _starting_point(sides: dict[str, Entry]) -> Entry | None:
    both_added = _OURS in sides and _THEIRS in sides
    return sides.get(_BASE, NOTHING if both_added else None)


def _named_in_messages(trees: Trees, candidate_tree: str, messages: list[str]) -> dict[str, Entry]:
    """The candidate's side of the other paths that a conflict involves."""
    theirs: dict[str, Entry] = {}
    fields = iter(messages)  # each message is a count, that many paths, a kind and a sentence
    for count in fields:
        if not count.isdigit():
            break
        paths = [next(fields) for _ in range(int(count))]
        kind, _ = next(fields), next(fields)
        if not kind.startswith("CONFLICT"):
            continue
        for path in paths:
            entry = trees.lookup(candidate_tree, path)
            if entry != NOTHING and entry.mode != TREE:
                theirs[path] = entry
            elif any(path.startswith(other + "~") for other in paths):
                theirs[path] = NOTHING  # a name that git made up to hold one side
    return theirs
