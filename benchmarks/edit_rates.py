"""How often real edits to test files pass, over a repository's recent history.

    python benchmarks/edit_rates.py REPOSITORY... [--commits 300] [--list]

Each first-parent commit is judged by the `tests` rule under the default policy, and each test file
that it modifies is one edit. Edits are sorted by their text alone, so the count owes nothing to
the code under measure:

- "removes no line": every old line is still there, in order.
- "loses an assertion": fewer lines of code hold an assertion than before, in this file and in the
  commit's test files together. (With fewer only in this file, a test has moved.)
"""

import argparse
import itertools
import re
import time
from collections import Counter
from collections.abc import Iterator

from scopeguard.git.patch import Patch, Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import Revision
from scopeguard.model import Touch
from scopeguard.policy.load import stored_policy
from scopeguard.rules import tests
from scopeguard.rules.case import Case
from scopeguard.rules.registry import RULES

TEST_FILE = (
    r"(^|/)(test|spec)_[^/]*\.(py|rb)$|_(test|spec)\.(py|go|rb)$|\.(test|spec)\.[cm]?[jt]sx?$"
    r"|Tests?\.(java|kt|cs|php)$|\.rs$|\.bats$"
)
NOT_TESTS = r"(^|/)(testdata|fixtures|ui|derive_ui)/"
ASSERTION = (
    rb"(?m)^(?![ \t]*(?:#|//|\*|import|us(?:e|ing) |from ))"
    rb".*?(?:\b[aA]ssert|\bexpect[(. ]|\.raises\(|\bt\.(?:Error|Fatal)"
    rb"|\brequire\.|\.must_|\.Should)"
)


def patches(path: str, commits: int) -> Iterator[tuple[str, Patch]]:
    repository = Repository(path)
    reader = Reader(repository)
    listed = (
        repository.git("rev-list", "--first-parent", f"-{commits + 1}", "HEAD").decode().split()
    )
    for commit, parent in itertools.pairwise(listed):
        yield commit, reader.replacing(Revision(parent, parent), commit)


def is_test_file(touch: Touch, patch: Patch) -> bool:
    if (
        not touch.is_file
        or not re.search(TEST_FILE, touch.path)
        or re.search(NOT_TESTS, touch.path)
    ):
        return False
    return not touch.path.endswith(".rs") or b"#[test]" in patch.read(touch.old or touch.new)


def assertions_lost(touch: Touch, patch: Patch) -> int:
    old, new = (len(re.findall(ASSERTION, patch.read(side))) for side in (touch.old, touch.new))
    return old - new


def sorts_of(touch: Touch, patch: Patch, commit_loses: bool) -> Iterator[str]:
    if touch.op != "modify":
        yield from ["new file"] if touch.op == "add" else []
        return
    yield "any edit"
    remaining = iter(patch.read(touch.new).splitlines())
    if all(line in remaining for line in patch.read(touch.old).splitlines()):
        yield "removes no line"
    if commit_loses and assertions_lost(touch, patch) > 0:
        yield "loses an assertion"


def measure(path: str, commits: int, show: bool) -> tuple[Counter[str], Counter[str]]:
    total, passed = Counter[str](), Counter[str]()
    policy = stored_policy(Reader(Repository(path)).snapshot(None), "nothing", RULES)
    for commit, patch in patches(path, commits):
        touches = [touch for touch in patch.direct if is_test_file(touch, patch)]
        found = [f for f in tests.check(Case(patch, policy)) if f.fails] if touches else []
        loses = sum(assertions_lost(touch, patch) for touch in touches) > 0
        for touch in touches:
            own = [finding for finding in found if finding.path == touch.path]
            for sort in sorts_of(touch, patch, loses):
                total[sort] += 1
                passed[sort] += not own
                if show and sort != "any edit" and bool(own) != (sort == "loses an assertion"):
                    said = (f"{finding.line}: {finding.message}" for finding in own[:2])
                    print(commit[:8], touch.path, sort, *said, sep=" | ")
    return passed, total


def report(name: str, passed: Counter[str], total: Counter[str]) -> None:
    for sort, count in sorted(total.items()):
        print(
            f"{name:20} {sort:19} {passed[sort]:5} of {count:5} pass ({passed[sort] / count:.0%})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--commits", type=int, default=300)
    parser.add_argument("--list", action="store_true", help="show each edit worth a look")
    options = parser.parse_args()
    all_passed, everything = Counter[str](), Counter[str]()
    for path in options.repositories:
        passed, total = measure(path, options.commits, options.list)
        report(path.rstrip("/").rpartition("/")[2], passed, total)
        all_passed.update(passed)
        everything.update(total)
    if len(options.repositories) > 1:
        report("all", all_passed, everything)
    print(f"{time.process_time():.1f} s")


if __name__ == "__main__":
    main()
