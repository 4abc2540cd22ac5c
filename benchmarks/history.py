"""Measures on real repositories' first-parent commits: history.py MODE REPOSITORY... [--last N].

oracle  runs `diff` on each commit, and compares its touches with git's
rates   the share of commits that ask, with and without the bots' task, and what `audit` costs
speed   each commit as a whole process, against the floor, and against the peers in --peers BIN

With --beside PROGRAM, `rates` also runs another installation of scopeguard.
"""

import argparse
import json
import resource
import statistics
import subprocess
from itertools import pairwise
from pathlib import Path

from timing import IMPORTS, SCOPEGUARD, git, medians


def report(program, repo, *arguments):
    command = [program, "-C", repo, *arguments, "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode in (0, 1), (arguments, done.stderr)
    return json.loads(done.stdout)


def pairs(repo, last):
    commits = git(repo, "rev-list", "--first-parent", f"-n{last + 1}", "HEAD").split()
    return [(parent, commit) for commit, parent in pairwise(commits)]


def oracle(options):
    flags = ["-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"]
    for repo in options.repositories:
        commits, different = pairs(repo, options.last), 0
        for parent, commit in commits:
            ours = {
                (t["path"], t["old_mode"], t["new_mode"], t["old"], t["new"])
                for t in report(SCOPEGUARD, repo, "diff", parent, commit)["touched"]
                if t["via"] is None
            }
            fields = git(repo, "diff-tree", *flags, parent, commit).split("\0")[:-1]
            gits = {
                (path, *(word if word.strip("0") else None for word in row[1:].split()[:4]))
                for row, path in zip(fields[::2], fields[1::2], strict=True)
            }
            different += ours != gits
        print(f"{repo}: {len(commits):,} commits; touches differ from git's in {different}.")


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def audited(program, repo, last):
    """Commits, those that ask, those that the bots' task leaves, errors, and seconds of CPU."""
    start = children_cpu()
    summary = report(program, repo, "audit", f"-n{last}")
    errors = summary["verdicts"]["error"]
    asks = summary["judged"] - summary["verdicts"]["ready"]
    left = asks - sum(summary.get("tasks", {}).values())
    return summary["judged"], asks, left, errors, children_cpu() - start


def rates(options):
    print("| Program | Repository | Commits | Ask | With the bots' task | Errors | CPU s |")
    for program in filter(None, [SCOPEGUARD, options.beside]):
        rows = {Path(r).name: audited(program, r, options.last) for r in options.repositories}
        rows["Together"] = [sum(column) for column in zip(*rows.values(), strict=True)]
        for name, (commits, asks, left, errors, seconds) in rows.items():
            shares = f"{asks / commits:.1%} | {left / commits:.1%}"
            print(f"| {program} | {name} | {commits} | {shares} | {errors} | {seconds:.1f} |")


def timed_commit(repo, parent, commit, peers, runs):
    commands = {
        "scopeguard": [SCOPEGUARD, "diff", f"{parent}..{commit}"],
        "imports": IMPORTS,
        "git": ["git", "diff", "--no-renames", "--name-only", parent, commit],
    }
    if peers:
        commands["checkwash"] = [peers / "checkwash", "check", f"{parent}...{commit}"]
        commands["tampercheck"] = [peers / "tampercheck", "--from", parent, "--to", commit]
    return {name: timing.ms for name, timing in medians(commands, repo, runs).items()}


def speed(options):
    rows = [
        timed_commit(repo, parent, commit, options.peers, options.runs)
        for repo in options.repositories
        for parent, commit in pairs(repo, options.last)
    ]
    floors = [row["imports"] + row["git"] for row in rows]
    print(f"{len(rows)} commits. The median floor is {statistics.median(floors):.0f} ms.")
    for name in (name for name in rows[0] if name not in ("imports", "git")):
        times = [row[name] for row in rows]
        # Each against the floor that was timed beside it, since a machine's speed drifts.
        ratios = [ms / floor for ms, floor in zip(times, floors, strict=True)]
        print(
            f"{name}: median {statistics.median(ratios):.2f} times the floor, "
            f"90th percentile {statistics.quantiles(ratios, n=10)[-1]:.2f}, "
            f"mean {statistics.mean(times):.0f} ms"
        )


def main():
    modes = {"oracle": oracle, "rates": rates, "speed": speed}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("mode", choices=modes)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--last", type=int, default=300)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--beside")
    parser.add_argument("--peers", type=lambda word: Path(word).resolve())
    options = parser.parse_args()
    modes[options.mode](options)


if __name__ == "__main__":
    main()
