"""What the GitHub gate fetches to judge a repository's latest commits, each as a pull request.

    python benchmarks/action.py REPOSITORY [--last N] [--command SCOPEGUARD]...

GitHub is the tests' stand-in, on loopback. Bytes and git's HTTP requests carry over to a real
network; the CPU time is that of the gate and its own git, without the server's.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from gates.github.hub import REPOSITORY, Hub
from gates.github.runner import Runner
from gates.github.server import TOKEN, Server
from harness import Repo, environment

TIMED = 'TIMEFORMAT="%U %S"; time "$0" github --fail-job=false >/dev/null'


def measure(runner: Runner, command: str, commit: str) -> tuple[float, int, float]:
    hub, server = runner.hub, runner.server
    for branch, revision in (("main", f"{commit}^"), ("topic", commit)):
        hub.tips[REPOSITORY, branch] = hub.local.git("rev-parse", revision)
        hub.remote.git("update-ref", f"refs/heads/{branch}", hub.tips[REPOSITORY, branch])
    hub.pulls.clear()
    server.requests.clear()
    server.git_bytes = 0
    env = runner.environment("pull_request_target", {"pull_request": hub.open(None).json()})
    env |= {"GITHUB_TOKEN": TOKEN, "PYTHONPATH": ""}
    done = hub.local.call("bash", "-c", TIMED, command, env=env)
    assert done.returncode == 0, done.stderr
    seconds = sum(map(float, done.stderr.splitlines()[-1].split()))
    return server.git_bytes / 1e6, server.count("git-upload-pack"), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--last", type=int, default=10)
    parser.add_argument("--command", action="append")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        home = Repo(directory, environment(directory))
        home.git("clone", "-q", "--shared", "--bare", options.repository.resolve(), "local")
        local = Repo(home.path / "local", home.env)
        local.git("update-ref", "refs/heads/main", "HEAD")
        commits = local.git("rev-list", "--first-parent", f"-{options.last}", "main").split()
        hub = Hub(local)
        hub.remote.git("repack", "-adbq")  # with bitmaps, as a host has it
        with Server(hub) as server:
            for command in options.command or ["scopeguard"]:
                rows = [measure(Runner(hub, server), command, commit) for commit in commits]
                print(command)
                for unit, values in zip(
                    ("MB", "git requests", "CPU s"), zip(*rows, strict=True), strict=True
                ):
                    print(
                        f"  {unit}: median {statistics.median(values):.1f}, most {max(values):.1f}"
                    )
            server.shutdown()


if __name__ == "__main__":
    main()
