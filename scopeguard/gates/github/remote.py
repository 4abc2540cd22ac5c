"""The repository on GitHub, as a source of git objects. Nothing is ever checked out."""

import base64
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from scopeguard.errors import CannotJudge
from scopeguard.gates.github.job import Job
from scopeguard.git.command import decode, git
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import history, tree_of

SMALL_FILE = "256k"
_FETCH = (
    "--quiet",
    "--no-tags",
    "--no-write-fetch-head",
    "--no-auto-gc",
    "--no-recurse-submodules",
)


@contextmanager
def partial_clone(job: Job) -> Iterator[Repository]:
    """An empty, temporary repository, in which git fetches an object when it is first read."""
    settings = {
        "remote.origin.url": f"{job.server_url}/{job.repository}",
        "remote.origin.promisor": "true",
        "remote.origin.partialCloneFilter": "blob:none",
        "maintenance.auto": "false",
    }
    # Any git command may now need them. The gate runs none of a pull request's code.
    os.environ.update(_credentials(job))
    with tempfile.TemporaryDirectory(prefix="scopeguard-") as directory:
        git("init", "--quiet", "--bare", "--template=", cwd=directory)
        for key, value in settings.items():
            git("config", key, value, cwd=directory)
        with Repository(directory) as repo:
            yield repo


class Remote:
    def __init__(self, job: Job, repo: Repository, is_partial: bool) -> None:
        """Unless `repo` is our partial clone, it gains no ref, and objects go to scratch space."""
        self._repo = repo
        self._is_partial = is_partial
        self._has_files = False
        self._url = f"{job.server_url}/{job.repository}"
        self._environment = {} if is_partial else _credentials(job) | repo.scratch_env

    def tips(self) -> dict[str, str]:
        """Every branch as it is now. An event's `base.sha` lags behind."""
        listing = self._git("ls-remote", "--heads", "--", self._url)
        found = re.findall(r"(?m)^(\w+)\trefs/heads/(.+)$", listing)
        return {branch: commit for commit, branch in found}

    def fetch(self, *commits: str) -> None:
        """With all their history, so no depth can be too shallow; in our clone, commits only."""
        if not all(re.fullmatch(r"[0-9a-f]{40}", commit) for commit in commits):
            raise CannotJudge(f"GitHub named something that is no commit: {' '.join(commits)}")
        wanted = [commit for commit in dict.fromkeys(commits) if not self._repo.has(commit)]
        if wanted and self._is_partial:
            # A ref tells the next fetch what it need not send again.
            refs = [f"{commit}:refs/fetched/{commit}" for commit in wanted]
            self._git("fetch", *_FETCH, "--filter=tree:0", "origin", *refs)
        elif wanted:
            self._git("fetch", *_FETCH, "--", self._url, *wanted)

    def fetch_files(self, base: str) -> None:
        """Its small files. Judging may read hundreds, and each would cost a round trip."""
        if not self._has_files:  # a second base shares most of them
            tree = tree_of(self._repo, base)
            if not self._repo.has(tree):
                # Without negotiation: having the commit would be taken for having its files.
                git(
                    *("fetch", *_FETCH, f"--filter=blob:limit={SMALL_FILE}", "origin", tree),
                    cwd=self._repo.directory,
                    config={"fetch.negotiationAlgorithm": "noop"},
                )
            self._has_files = True

    def fetch_trees(self, base: str, *heads: str) -> None:
        """In one round trip: those of the base, of the heads' own commits, and of their parents."""
        commits = [commit for head in heads for commit in history(self._repo, head, base)]
        parents = (parent for commit in commits for parent in commit.parents)
        self._repo.prefetch({tree_of(self._repo, commit) for commit in (base, *heads, *parents)})

    def obtain(self, *commits: str) -> bool:
        """Whether these could be fetched. GitHub may have dropped one that was pushed over."""
        with suppress(CannotJudge):
            self.fetch(*commits)
            return True
        return False

    def merge_bases(self, one: str, other: str) -> list[str]:
        return self._git("merge-base", "--all", one, other, accept=(0, 1)).split()

    def _git(self, *arguments: str, accept: tuple[int, ...] = (0,)) -> str:
        directory = self._repo.directory
        return decode(git(*arguments, cwd=directory, env=self._environment, accept=accept))


def _credentials(job: Job) -> dict[str, str]:
    """In the environment, since other processes can read a command line."""
    secret = base64.b64encode(f"x-access-token:{job.token}".encode()).decode()
    header = f"http.{job.server_url}/.extraheader"
    settings = [
        (header, ""),  # drops the one that a checkout may have left; GitHub refuses two
        (header, f"AUTHORIZATION: basic {secret}"),
        ("http.followRedirects", "false"),
    ]
    given = os.environ.get("GIT_CONFIG_COUNT", "")  # the runner's own, such as a proxy, are kept
    first = int(given) if given.isdecimal() else 0
    environment = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for index, (key, value) in enumerate(settings, first):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return environment
