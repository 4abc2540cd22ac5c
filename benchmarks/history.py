"""Measures on a real repository's first-parent commits: history.py MODE REPOSITORY [--last N].

oracle  runs `diff` on each commit, compares its touches with git's, and times `audit` too
rates   how often each rule asks for approval, beside protection by path alone
peer    the median commit, beside `checkwash check` (give its path with --checkwash)
"""

import argparse
import json
import statistics
import subprocess
import time
from collections import Counter

from timing import SCOPEGUARD, git, medians

from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import Revision
from scopeguard.judge import judge
from scopeguard.policy.parse import defaults
from scopeguard.rules.case import Case
from scopeguard.rules.registry import RULES


def timed(repo, *arguments):
    start = time.perf_counter()
    done = subprocess.run([SCOPEGUARD, "-C", repo, *arguments], capture_output=True, text=True)
    assert done.returncode in (0, 1), (arguments, done.stderr)
    return json.loads(done.stdout), time.perf_counter() - start


def oracle(options, pairs):
    separate, different = 0, 0
    for parent, commit in pairs:
        report, seconds = timed(options.repository, "diff", parent, commit, "--format", "json")
        separate += seconds
        ours = {
            (t["path"], t["old_mode"], t["new_mode"], t["old"], t["new"])
            for t in report["touched"]
            if t["via"] is None
        }
        flags = ["-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"]
        fields = git(options.repository, "diff-tree", *flags, parent, commit).split("\0")[:-1]
        gits = {
            (path, *(word if word.strip("0") else None for word in row[1:].split()[:4]))
            for row, path in zip(fields[::2], fields[1::2], strict=True)
        }
        different += ours != gits
    summary, together = timed(options.repository, "audit", f"-n{len(pairs)}", "--format", "json")
    print(f"{len(pairs):,} commits; touches differ from git's in {different}.")
    print(f"audit could not judge {summary['verdicts']['error']}, and took {together:.1f} s.")
    print(f"Separate runs took {separate:.1f} s: {separate / together:.1f} times as long.")


def rates(options, pairs):
    asked, by_path, policy = Counter(), Counter(), defaults(RULES)
    with Repository(options.repository) as repo:
        reader = Reader(repo)
        for parent, commit in pairs:
            patch = reader.replacing(Revision(parent, parent), commit)
            rules = {finding.rule for finding in judge(patch, policy).findings if finding.fails}
            asked.update(rules | {"any"} if rules else ())
            case = Case(patch, policy)
            groups = {
                name
                for name, group in policy.groups.items()
                for touch, cover in case.covered(name)
                if cover.always or not touch.ops <= group.permit
            }
            by_path.update(groups | {"any"} if groups else ())
    print("| Rule | Asks | By path alone |\n|---|---|---|")
    for rule, _ in (asked + by_path).most_common():
        print(f"| {rule} | {asked[rule] / len(pairs):.1%} | {by_path[rule] / len(pairs):.1%} |")


def peer(options, pairs):
    rows = [
        medians(
            {
                "scopeguard": [SCOPEGUARD, "diff", f"{parent}..{commit}"],
                "checkwash": [options.checkwash, "check", f"{parent}...{commit}"],
            },
            options.repository,
            runs=1,
        )
        for parent, commit in pairs
    ]
    for name in rows[0]:
        codes = dict(Counter(row[name].code for row in rows))
        print(f"{name}: median {statistics.median(row[name].ms for row in rows):,.0f} ms; {codes=}")


def main():
    modes = {"oracle": oracle, "rates": rates, "peer": peer}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("mode", choices=modes)
    parser.add_argument("repository")
    parser.add_argument("--last", type=int, default=500)
    parser.add_argument("--checkwash", default="checkwash")
    options = parser.parse_args()
    line = git(options.repository, "rev-list", "--first-parent", f"-n{options.last + 1}", "HEAD")
    commits = line.split()
    modes[options.mode](options, list(zip(commits[1:], commits, strict=False)))


if __name__ == "__main__":
    main()
