"""Tells commits that were made in this worktree from those that were fetched."""

import re

from scopeguard.git.repository import Repository
from scopeguard.git.revisions import history

_MADE = re.compile(
    r"^(\w{40}) (?:commit|cherry-pick|revert|am:|[^:\n]*\((?:pick|reword|squash|fixup|continue)\))",
    re.MULTILINE,
)


def before_local_commits(repo: Repository, tip: str, since: str | None) -> str | None:
    """The newest first-parent ancestor of `tip` that holds no commit made here after `since`.

    With no reflog, any commit may have been made here. None if no ancestor is left.
    """
    log = repo.git("log", "-g", "--format=%H %gs", "HEAD", "--", accept=(0, 128))
    made = set(_MADE.findall(log.decode(errors="replace")))
    holders: dict[str, tuple[str, ...]] = {}  # each with its parents
    for commit in reversed(list(history(repo, tip, since))):
        if not log or commit.id in made or any(parent in holders for parent in commit.parents):
            holders[commit.id] = commit.parents
    while holders.get(tip):
        tip = holders[tip][0]
    return None if tip in holders else tip
