"""The repository on GitHub, as a source of git objects. Nothing is ever checked out."""

import base64
import os
import re
from contextlib import suppress

from scopeguard.errors import CannotJudge
from scopeguard.gates.github.job import Job
from scopeguard.git.command import decode, git
from scopeguard.git.repository import Repository


class Remote:
    def __init__(self, job: Job, repo: Repository, disposable: bool) -> None:
        """Unless `repo` is `disposable`, it gains no ref, and objects go to its scratch space."""
        self._repo = repo
        self._disposable = disposable
        self._url = f"{job.server_url}/{job.repository}"
        self._environment = _credentials(job) | ({} if disposable else repo.scratch_env)

    def tips(self) -> dict[str, str]:
        """Every branch as it is now. An event's `base.sha` lags behind."""
        listing = self._git("ls-remote", "--heads", "--", self._url)
        found = re.findall(r"(?m)^(\w+)\trefs/heads/(.+)$", listing)
        return {branch: commit for commit, branch in found}

    def fetch(self, *commits: str) -> None:
        """With all their history and content, so no depth can be too shallow."""
        if not all(re.fullmatch(r"[0-9a-f]{40}", commit) for commit in commits):
            raise CannotJudge(f"GitHub named something that is no commit: {' '.join(commits)}")
        wanted = [commit for commit in dict.fromkeys(commits) if not self._repo.has(commit)]
        if self._disposable:  # a ref tells the next fetch what it need not send again
            wanted = [f"{commit}:refs/fetched/{commit}" for commit in wanted]
        options = ["--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules"]
        if wanted:
            self._git("fetch", "--quiet", *options, "--", self._url, *wanted)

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
