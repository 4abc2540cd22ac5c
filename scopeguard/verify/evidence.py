"""The record of `verify`. It holds what happened and no verdict: each reader derives its own."""

from collections import Counter
from pathlib import Path
from typing import Any, Literal, NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Patch
from scopeguard.model import ABSENT
from scopeguard.verify.documents import Document, malformed, read_json, validate
from scopeguard.verify.junit import Result
from scopeguard.verify.plan import Role

VERSION = 1


class Run(NamedTuple):
    """One check, run once on one tree."""

    check: str
    role: Role
    tree: str
    setup: str
    command: str
    step: Literal["setup", "run"]  # the last one that started
    exit_code: int | None  # of that step; None if it was stopped at a limit
    log_sha256: str
    problem: str | None  # why there is no report to go by
    tests: tuple[Result, ...]


class Evidence(NamedTuple):
    tree: str  # the tree that would land
    policy: str | None  # the policy file's blob id
    put_back: tuple[str, ...]
    runs: tuple[Run, ...]

    def run_on(self, check: str, tree: str) -> Run | None:
        """Where two roles call for the same tree, one run serves both."""
        return next((run for run in self.runs if (run.check, run.tree) == (check, tree)), None)

    def as_document(self) -> Document:
        runs = [{**r._asdict(), "tests": [t._asdict() for t in r.tests]} for r in self.runs]
        return {"version": VERSION, **self._asdict(), "put_back": [*self.put_back], "runs": runs}


def parse_evidence(document: Any, name: str) -> Evidence:
    validate(document, name, "evidence")
    runs = tuple(
        Run(**{**run, "tests": tuple(Result(**test) for test in run["tests"])})
        for run in document["runs"]
    )
    repeated = [key for key, n in Counter((run.check, run.tree) for run in runs).items() if n > 1]
    if repeated:
        raise malformed(name, "evidence", [f"Check {repeated[0][0]} has a duplicate run."])
    return Evidence(document["tree"], document["policy"], tuple(document["put_back"]), runs)


def read_evidence(file: Path, patch: Patch) -> Evidence:
    """From the caller, and never from the candidate, which could write whatever suits it."""
    root = patch.repo.work_tree
    for place in (file.parent.resolve() / file.name, file.resolve()):
        path = place.relative_to(root).as_posix() if root and place.is_relative_to(root) else None
        if path and patch.new.entry(path).mode != ABSENT:
            raise CannotJudge(
                f"{file} is part of the candidate, which cannot vouch for itself.",
                "Keep evidence outside the work tree: scopeguard verify --output ../evidence.json",
            )
    return parse_evidence(read_json(file, "evidence"), str(file))
