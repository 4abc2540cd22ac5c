"""Times whole processes. Commands take turns, so that a busy machine slows them all alike."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SCOPEGUARD = str(Path(sys.executable).with_name("scopeguard"))
IMPORTS = [sys.executable, "-c", "import pygit2, pathspec, click"]


class Timing(NamedTuple):
    ms: float
    megabytes: float
    code: int


def once(command, cwd, stdin=b"", limit=120):
    with tempfile.TemporaryFile() as given:
        given.write(stdin)
        given.seek(0)
        start = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(["timeout", str(limit), *command], cwd=cwd, stdin=given, **quiet)
        _, status, usage = os.wait4(process.pid, 0)
    elapsed = (time.perf_counter() - start) * 1000
    return Timing(elapsed, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status))


def medians(commands, cwd, runs, stdin=b"", limit=120):
    """For each name, its command's median. One that takes over 5 s is run only once."""
    samples = {name: [] for name in commands}
    for _ in range(runs):
        for name, command in commands.items():
            if not samples[name] or samples[name][0].ms < 5000:
                samples[name].append(once(command, cwd, stdin, limit))
    return {
        name: Timing(statistics.median(t.ms for t in found), *max(t[1:] for t in found))
        for name, found in samples.items()
    }


def git(repo, *arguments):
    command = ["git", "-C", str(repo), *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()
