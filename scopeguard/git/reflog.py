"""Tells commits that were made in this worktree from those that were fetched."""

from scopeguard.git.repository import Repository
from scopeguard.git.revisions import history

_MAKES_A_COMMIT = ("commit", "cherry-pick", "revert", "am:", "rebase (pick)", "rebase (reword)")


def holds_local_commits(repo: Repository, tip: str, since: str | None) -> bool:
    """Whether `since..tip` has a commit that was made here. With no reflog, any may have been."""
    log = repo.git("log", "-g", "--format=%H %gs", "HEAD", "--", accept=(0, 128))
    entries = log.decode(errors="replace").splitlines()
    made = {entry[:40] for entry in entries if entry[41:].startswith(_MAKES_A_COMMIT)}
    return any(not entries or commit.id in made for commit in history(repo, tip, since))
