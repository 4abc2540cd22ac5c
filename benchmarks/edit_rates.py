"""How often real edits to test files pass, over a repository's recent history.

    python benchmarks/edit_rates.py REPOSITORY [--commits 500] [--list]

Each modified test file of each first-parent commit is one edit. Edits are sorted by their text
diff alone, so the count owes nothing to the code under measure:

- "removes no line": every old line is still there, in order.
- "loses an assertion": fewer lines of code hold an assertion than before.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Iterator, Mapping

import pygit2

from scopeguard import suites
from scopeguard.errors import Unreadable
from scopeguard.model import Observation

TEST_FILE = r"(^|/)test_[^/]*\.py$|_test\.(py|go)$|\.(test|spec)\.[cm]?[jt]sx?$|Tests?\.java$|\.rs$"
TEST_DIRECTORY = r"(^|/)(tests?|__tests__|__snapshots__|testdata|fixtures)/"
ASSERTION = (
    rb"(?m)^(?![ \t]*(?:#|//|\*|import|use))"
    rb".*?(?:\bassert|\bexpect[(.]|\.raises\(|\bt\.(?:Error|Fatal))"
)


class Files(Mapping[str, bytes]):
    """The files of a tree, read on demand."""

    def __init__(self, tree: pygit2.Tree) -> None:
        self.tree = tree

    def __getitem__(self, path: str) -> bytes:
        return getattr(self.tree[path], "data", b"")

    def __iter__(self) -> Iterator[str]:
        paths = (delta.old_file.path for delta in self.tree.diff_to_tree().deltas)
        return (path for path in paths if re.search(f"{TEST_FILE}|{TEST_DIRECTORY}", path))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def review(
    path: str, old: bytes | None, new: bytes, baseline: Files, written: Files
) -> list[Observation]:
    try:
        if old is None:
            return suites.review_new(path, new, baseline)
        if is_source(path):
            return suites.review_inline(path, old, new, baseline)
        return suites.review_edit(path, old, new, baseline, written)
    except Unreadable as reason:
        return [Observation("unread", f"Unreadable: {reason}")]


def is_source(path: str) -> bool:
    return path.endswith(suites.INLINE_SUFFIXES) and not re.search(TEST_DIRECTORY, path)


def kinds_of(old: bytes | None, new: bytes) -> Iterator[str]:
    if old is None:
        yield "new file"
        return
    yield "any edit"
    remaining = iter(new.splitlines())
    if all(line in remaining for line in old.splitlines()):
        yield "removes no line"
    if len(re.findall(ASSERTION, new)) < len(re.findall(ASSERTION, old)):
        yield "loses an assertion"


def edits(repository: pygit2.Repository, commits: int) -> Iterator[tuple[pygit2.Commit, str]]:
    commit = repository.head.peel(pygit2.Commit)
    for _ in range(commits):
        if not commit.parents:
            return
        for delta in commit.parents[0].tree.diff_to_tree(commit.tree).deltas:
            path = delta.new_file.path
            if delta.status_char() in "AM" and re.search(f"{TEST_FILE}|{TEST_DIRECTORY}", path):
                yield commit, path
        commit = commit.parents[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repository")
    parser.add_argument("--commits", type=int, default=500)
    parser.add_argument("--list", action="store_true", help="show each edit worth a look")
    options = parser.parse_args()
    total: Counter[tuple[str, str]] = Counter()
    passed: Counter[tuple[str, str]] = Counter()
    started = time.process_time()
    for commit, path in edits(pygit2.Repository(options.repository), options.commits):
        baseline = Files(commit.parents[0].tree)
        old, new = baseline.get(path), Files(commit.tree)[path]
        if is_source(path) and b"#[test]" not in (old or b""):
            continue
        observations = review(path, old, new, baseline, Files(commit.tree))
        files = "test files" if re.search(TEST_FILE, path) else "helpers and data"
        for kind in kinds_of(old, new):
            key = ("sources with tests" if is_source(path) else files, kind)
            total[key] += 1
            passed[key] += not observations
            surprising = kind != "any edit" and bool(observations) != (kind == "loses an assertion")
            if options.list and surprising:
                print(
                    commit.short_id,
                    path,
                    kind,
                    *(f"{o.new}: {o.message}" for o in observations[:2]),
                    sep=" | ",
                )
    for key, count in sorted(total.items()):
        print(
            f"{key[0]:19} {key[1]:19} {passed[key]:5} of {count:5} pass ({passed[key] / count:.0%})"
        )
    print(f"{time.process_time() - started:.1f} s")


if __name__ == "__main__":
    main()
