"""Runs one check on one tree. This is the only place where the candidate's code is run."""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, Literal

from scopeguard.model import REGULAR
from scopeguard.policy.terms import Check
from scopeguard.verify.evidence import Role, Run
from scopeguard.verify.plan import Plan
from scopeguard.verify.reports import read_report
from scopeguard.verify.results import BadReport, Parsed
from scopeguard.verify.workspace import Workspace, workspace

MAX_LOG_BYTES = 256 << 20
TAIL_BYTES = 1 << 20

Step = Literal["setup", "run"]

# As pytest-cov, coverage.py, Jest, Vitest, c8 and JaCoCo say it.
_SHORT_OF_COVERAGE = re.compile(
    r"Coverage failure: total of|Required test coverage of \S+ not reached"
    r"|[Cc]overage (threshold )?for \w+ \(\S+\) (not met|does not meet)"
    r"|Coverage checks have not been met"
)


def run_check(plan: Plan, name: str, role: Role, tree: str, logs: Path | None) -> tuple[Run, str]:
    """The record of the run, and the end of its log. The whole log is kept in `logs`, if given."""
    check = plan.policy.checks[name]
    with workspace(plan.patch, tree, check) as space, space.log.open("a+b", buffering=0) as log:
        files = [path for path, entry in plan.patch.new.trees.files(tree) if entry.mode in REGULAR]
        before = _stamps(space.copy, files)
        step, code, problem = _execute(check, space, log)
        rewritten = sorted(path for path, _ in before.items() - _stamps(space.copy, files).items())
        report = Parsed([])
        if step == "run" and problem is None and check.writes_report:
            try:
                report = read_report(space.report, space.copy)
            except BadReport as error:
                problem = f"the report {error}"
        log.write(report.output.encode(errors="replace"))
        log.seek(0)
        digest = hashlib.file_digest(log, "sha256").hexdigest()
        log.seek(max(0, log.tell() - TAIL_BYTES))
        tail = log.read(TAIL_BYTES).decode(errors="replace")
        if logs:
            log.seek(0)
            with (logs / f"{name}.{role}.log").open("wb") as kept:
                shutil.copyfileobj(log, kept)
    tests = tuple(report.results)
    run = Run(name, role, tree, check.setup, check.run, step, code, digest, problem, tests)
    is_short = bool(_SHORT_OF_COVERAGE.search(tail))
    return replace(run, short_of_coverage=is_short, rewritten=rewritten), tail


def _stamps(copy: Path, files: list[str]) -> dict[str, tuple[int, int]]:
    """A file that is changed and then restored has another change time, which cannot be set."""
    stamps = {}
    for path in files:
        with suppress(OSError):
            status = (copy / path).lstat()
            stamps[path] = status.st_ino, status.st_ctime_ns
    return stamps


def _execute(check: Check, space: Workspace, log: BinaryIO) -> tuple[Step, int | None, str | None]:
    """The last step that started, its exit code, and the limit that stopped it, if one did."""
    began = time.monotonic()
    steps: dict[Step, str] = {"setup": check.setup, "run": check.run}
    # Nothing is killed before the end, so that `setup` can start a server for `run`.
    for step, command in steps.items():
        command = _with_report(command, space.report)
        process = space.watchdog.start(command, space.copy, space.env, log)
        if limit := _wait(process, log, began, check.timeout):
            return step, None, f"`{step}` was stopped at {limit}"
        if process.returncode:
            return step, process.returncode, None
    return "run", 0, None


def _with_report(command: str, report: Path) -> str:
    """The path is quoted, unless the command has put quotes around the placeholder itself."""

    def filled(found: re.Match[str]) -> str:
        return f"{found[1]}{report}{found[1]}" if found[1] else shlex.quote(str(report))

    return re.sub(r"""(["']?)(?:(?<!\$)\{report\}|\{junit\})\1""", filled, command)


def _wait(process: subprocess.Popen[bytes], log: BinaryIO, began: float, timeout: int) -> str:
    """Empty once the process has ended; else the limit that it reached first."""
    while time.monotonic() - began < timeout:
        if os.fstat(log.fileno()).st_size > MAX_LOG_BYTES:
            return f"the limit of {MAX_LOG_BYTES >> 20} MiB of output"
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.02)
            return ""
    return f"the time limit of {timeout} s"
