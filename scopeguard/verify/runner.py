"""Runs one check on one tree. This is the only place where the candidate's code is run."""

import hashlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO, Literal

from scopeguard.policy.terms import Check
from scopeguard.verify.evidence import Run
from scopeguard.verify.junit import BadReport, Result, read_report
from scopeguard.verify.plan import Plan, Role, writes_report
from scopeguard.verify.workshop import Workshop, workshop

MAX_LOG_BYTES = 256 << 20
TAIL_BYTES = 4000

Step = Literal["setup", "run"]


def run_check(plan: Plan, name: str, role: Role, tree: str, logs: Path | None) -> tuple[Run, str]:
    """The record of the run, and the end of its log. The whole log is kept in `logs`, if given."""
    check = plan.policy.checks[name]
    with workshop(plan.patch, tree, check.env) as shop, shop.log.open("a+b", buffering=0) as log:
        step, code, problem = _execute(check, shop, log)
        tests: list[Result] = []
        if step == "run" and problem is None and writes_report(check):
            try:
                tests = read_report(shop.report, shop.copy)
            except BadReport as error:
                problem = f"the JUnit report {error}"
        log.seek(0)
        digest = hashlib.file_digest(log, "sha256").hexdigest()
        log.seek(max(0, log.tell() - TAIL_BYTES))
        tail = log.read(TAIL_BYTES).decode(errors="replace")
        if logs:
            log.seek(0)
            with (logs / f"{name}.{role}.log").open("wb") as kept:
                shutil.copyfileobj(log, kept)
    run = Run(name, role, tree, check.setup, check.run, step, code, digest, problem, tuple(tests))
    return run, tail


def _execute(check: Check, shop: Workshop, log: BinaryIO) -> tuple[Step, int | None, str | None]:
    """The last step that started, its exit code, and the limit that stopped it, if one did."""
    began = time.monotonic()
    steps: dict[Step, str] = {"setup": check.setup, "run": check.run}
    # Nothing is killed before the end, so that `setup` can start a server for `run`.
    with ExitStack() as cleanup:
        for step, command in steps.items():
            process = subprocess.Popen(
                ["/bin/sh", "-ec", _with_report(command, shop.report)],
                cwd=shop.copy,
                env=shop.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
            cleanup.callback(_kill_group, process)
            if limit := _wait(process, log, began, check.timeout):
                return step, None, f"`{step}` was stopped at {limit}"
            if process.returncode:
                return step, process.returncode, None
    return "run", 0, None


def _with_report(command: str, report: Path) -> str:
    """The path is quoted, unless the command has put quotes around `{junit}` itself."""
    command = re.sub(
        r"""(["'])\{junit\}\1""", lambda found: f"{found[1]}{report}{found[1]}", command
    )
    return command.replace("{junit}", shlex.quote(str(report)))


def _wait(process: subprocess.Popen[bytes], log: BinaryIO, began: float, timeout: int) -> str:
    """Empty once the process has ended; else the limit that it reached first."""
    while time.monotonic() - began < timeout:
        if os.fstat(log.fileno()).st_size > MAX_LOG_BYTES:
            return f"the limit of {MAX_LOG_BYTES >> 20} MiB of output"
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
            return ""
    return f"the time limit of {timeout} s"


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):  # none of it is left
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
