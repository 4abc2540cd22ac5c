"""Makes the copy a git repository, for checks that list its files or read a version from a tag.

It borrows the objects and has its own refs, index and settings, so git in a check changes nothing
of the user's.
"""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from scopeguard.errors import CannotJudge
from scopeguard.git.command import decode
from scopeguard.git.patch import Patch
from scopeguard.git.revisions import tree_of


def make_repository(patch: Patch, tree: str, copy: Path, env: Mapping[str, str]) -> None:
    """`env` must be minimal: in a git hook, ours would point git at the user's own index."""
    repo, git_dir = patch.repo, copy / ".git"

    def git(*arguments: str) -> None:
        done = subprocess.run(
            ["git", *arguments], cwd=copy, env=env, capture_output=True, check=False
        )
        if done.returncode:
            cause = decode(done.stderr).splitlines()[:6]
            raise CannotJudge("Cannot make the copy a git repository:", *cause)

    head = _commit_of(patch, tree)
    git("init", "--quiet", "--template=")
    lenders = f"{repo.objects_dir}\n{repo.scratch_env['GIT_OBJECT_DIRECTORY']}\n"
    (git_dir / "objects/info/alternates").write_bytes(os.fsencode(lenders))
    if (repo.common_dir / "shallow").is_file():
        shutil.copy(repo.common_dir / "shallow", git_dir)
    tags = repo.git("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
    (git_dir / "packed-refs").write_bytes(tags)
    git("update-ref", "--no-deref", "HEAD", head)
    git("reset", "--quiet", "--refresh")


def _commit_of(patch: Patch, tree: str) -> str:
    """The candidate or the baseline if it has this very tree, else a commit on top of both."""
    commits = [*dict.fromkeys(filter(None, [patch.head, patch.baseline.commit]))]
    same = (commit for commit in commits if tree_of(patch.repo, commit) == tree)
    return next(same, None) or patch.repo.write_commit(tree, commits)
