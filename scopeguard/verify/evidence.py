"""The record of `verify`. It holds what happened and no verdict: each reader derives its own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Patch
from scopeguard.model import ABSENT
from scopeguard.verify.documents import Document, malformed, read_json, validate
from scopeguard.verify.results import Outcome, Result, Test

VERSION = 2

# What a run is for:
#   baseline           lists the tests that must run again
#   baseline-again     shows which of their names differ from run to run
#   candidate          the candidate, with whatever has an open finding put back
#   without-new-tests  the same, less the tests and test data that it adds
#   old-tests          the same, less approved changes to tests and settings too
#   old-code           the baseline's code, under the candidate's tests
Role = Literal[
    "baseline", "baseline-again", "candidate", "without-new-tests", "old-tests", "old-code"
]
_SINCE_VERSION_2 = ("reused", "short_of_coverage", "rewritten")


@dataclass(frozen=True)
class Run:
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
    reused: bool = False  # it was saved by an earlier `verify`
    short_of_coverage: bool = False  # its log says that a coverage threshold was missed
    rewritten: Sequence[str] = ()  # the files of the tree that were written to during the run

    @property
    def finished(self) -> bool:
        return self.step == "run" and self.exit_code is not None

    @cached_property
    def passed(self) -> Counter[Test]:
        return self._having("passed")

    @cached_property
    def failed(self) -> Counter[Test]:
        return self._having("failed")

    @cached_property
    def skipped(self) -> Counter[Test]:
        return self._having("skipped")

    @cached_property
    def ran(self) -> Counter[Test]:
        return self.passed + self.failed

    @cached_property
    def listed(self) -> Counter[Test]:
        return self.ran + self.skipped

    @cached_property
    def broken_suites(self) -> list[str]:
        return [test.suite for test in self.failed if not test.name]

    @cached_property
    def skipped_suites(self) -> list[str]:
        return [test.suite for test in self.skipped if not test.name]

    def _having(self, outcome: Outcome) -> Counter[Test]:
        """Counted, since some runners let two tests have one name."""
        return Counter(result.test for result in self.tests if result.outcome == outcome)


class Evidence(NamedTuple):
    tree: str  # the tree that would land
    policy: str | None  # the policy file's blob id
    put_back: tuple[str, ...]
    runs: tuple[Run, ...]
    version: int = VERSION

    def run_on(self, check: str, tree: str) -> Run | None:
        """Where two roles call for the same tree, one run serves both."""
        return next((run for run in self.runs if _key(run) == (check, tree, False)), None)

    def run_as(self, check: str, role: Role) -> Run | None:
        return next((run for run in self.runs if (run.check, run.role) == (check, role)), None)

    def with_run(self, run: Run) -> "Evidence":
        """In place of any that it repeats."""
        others = (each for each in self.runs if _key(each) != _key(run))
        return self._replace(runs=(*others, run))

    def as_document(self) -> Document:
        left_out = _SINCE_VERSION_2 if self.version == 1 else ()
        keys = [field.name for field in fields(Run) if field.name not in left_out]
        runs = [
            {key: getattr(run, key) for key in keys} | {"tests": [t._asdict() for t in run.tests]}
            for run in self.runs
        ]
        head = {"version": self.version, "tree": self.tree, "policy": self.policy}
        return {**head, "put_back": [*self.put_back], "runs": runs}


def _key(run: Run) -> tuple[str, str, bool]:
    return run.check, run.tree, run.role == "baseline-again"


def parse_evidence(document: Any, name: str) -> Evidence:
    validate(document, name, "evidence")
    runs = tuple(
        Run(**{**run, "tests": tuple(Result(**test) for test in run["tests"])})
        for run in document["runs"]
    )
    repeated = [key for key, n in Counter(map(_key, runs)).items() if n > 1]
    if repeated:
        raise malformed(name, "evidence", [f"Check {repeated[0][0]} has a duplicate run."])
    put_back = tuple(document["put_back"])
    return Evidence(document["tree"], document["policy"], put_back, runs, document["version"])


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
