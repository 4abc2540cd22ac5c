"""Puts the worst findings first, and folds those of one kind when they are too many to read."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from scopeguard.model import LEVELS, Finding

MAX_SHOWN = 20  # of one kind
MAX_DIRECTORIES = 12
_EXAMPLES = 3  # of a kind that is spread over more than MAX_SHOWN files

# At one level, these come first and in this order: they take a judge away, or change its answer.
GRAVE_KINDS = ("removed", "disabled", "hidden", "interference", "expectation")
_RANKS = {kind: rank for rank, kind in enumerate(GRAVE_KINDS)}


class Fold(NamedTuple):
    """Findings of one kind and standing that are left out."""

    findings: list[Finding]
    directories: list[tuple[str, list[str]]]  # the fullest first, each with its paths

    @property
    def paths(self) -> int:
        return sum(len(paths) for _, paths in self.directories)


def gravity(finding: Finding) -> tuple[bool, int, int]:
    """Sorts the worst first."""
    return not finding.fails, -LEVELS.index(finding.level), _RANKS.get(finding.kind, len(_RANKS))


def by_kind(findings: Iterable[Finding]) -> list[list[Finding]]:
    """The findings of each kind and standing, the worst first."""
    kinds: dict[tuple[str, str, str, bool], list[Finding]] = defaultdict(list)
    for finding in findings:
        kinds[finding.rule, finding.kind, finding.level, finding.fails].append(finding)
    return sorted(kinds.values(), key=lambda same: gravity(same[0]))


def by_file(findings: Iterable[Finding]) -> dict[str | None, list[Finding]]:
    """The file with the worst finding comes first, and so does each file's worst finding."""
    files: dict[str | None, list[Finding]] = defaultdict(list)
    for finding in sorted(
        findings, key=lambda f: (gravity(f), _is_indirect(f), f.path or "", f.line or 0)
    ):
        files[finding.path].append(finding)
    return files


def _is_indirect(finding: Finding) -> bool:
    return bool(finding.path and finding.causes) and finding.causes[0].path != finding.path


def fold(findings: Iterable[Finding], most: int = MAX_SHOWN) -> tuple[list[Finding], list[Fold]]:
    """Kind by kind, so that thousands of one never bury a few of another."""
    shown, folds = [], []
    for same in by_kind(findings):
        if len(same) <= most:
            shown += same
            continue
        files: dict[str | None, list[Finding]] = defaultdict(list)
        for finding in same:
            files[finding.path].append(finding)
        room = min(most, _EXAMPLES) if len(files) > MAX_SHOWN else most
        # The files take turns, so that one with many findings hides no other.
        turns = chain.from_iterable(zip_longest(*islice(files.values(), room)))
        chosen = list(islice(filter(None, turns), room))
        taken = set(map(id, chosen))
        rest = [finding for finding in same if id(finding) not in taken]
        shown += chosen
        folds.append(Fold(rest, _directories(list(dict.fromkeys(f.path for f in rest if f.path)))))
    return shown, folds


def _directories(paths: list[str]) -> list[tuple[str, list[str]]]:
    """The deepest level that gives only a few directories."""
    best = _at_depth(paths, 1)
    for depth in range(2, 9):
        deeper = _at_depth(paths, depth)
        if len(deeper) > MAX_DIRECTORIES:
            break
        best = deeper
    return sorted(best.items(), key=lambda item: -len(item[1]))


def _at_depth(paths: list[str], depth: int) -> dict[str, list[str]]:
    directories = defaultdict(list)
    for path in paths:
        directories["/".join(path.split("/")[:-1][:depth] or ["."]) + "/"].append(path)
    return directories
