"""Folds a rule's findings by directory when there are too many to read one by one."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from scopeguard.model import Finding

MAX_PATHS_LISTED = 20
MAX_DIRECTORIES = 12


class Fold(NamedTuple):
    findings: list[Finding]  # of one rule and level
    directories: list[tuple[str, list[str]]]  # the fullest first, each with its paths


def fold_findings(findings: Sequence[Finding]) -> tuple[list[Finding], list[Fold]]:
    """Rule by rule, so that thousands of one kind never bury a few of another."""
    kinds: dict[tuple[str, str, bool], list[Finding]] = defaultdict(list)
    for finding in findings:
        kinds[finding.rule, finding.level, finding.fails].append(finding)
    folds = {}
    for kind, group in kinds.items():
        paths = list(dict.fromkeys(finding.path for finding in group if finding.path))
        if len(paths) > MAX_PATHS_LISTED:
            folds[kind] = Fold(group, _directories(paths))
    listed = [f for f in findings if (f.rule, f.level, f.fails) not in folds]
    return listed, list(folds.values())


def _directories(paths: list[str]) -> list[tuple[str, list[str]]]:
    """The deepest level that gives only a few directories, but more than one if it can."""
    best = _at_depth(paths, 1)
    for depth in range(2, 9):
        deeper = _at_depth(paths, depth)
        if len(deeper) > MAX_DIRECTORIES and len(best) > 1:
            break
        best = deeper
    return sorted(best.items(), key=lambda item: -len(item[1]))


def _at_depth(paths: list[str], depth: int) -> dict[str, list[str]]:
    directories = defaultdict(list)
    for path in paths:
        directories["/".join(path.split("/")[:-1][:depth] or ["."]) + "/"].append(path)
    return directories
