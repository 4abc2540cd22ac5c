"""Times whole processes. Commands take turns, so that a busy machine slows them all alike."""

import statistics
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

SCOPEGUARD = str(Path(sys.executable).with_name("scopeguard"))
IMPORTS = [sys.executable, "-c", "import pygit2, pathspec, click"]
_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


class Timing(NamedTuple):
    ms: float
    code: int  # negative if it ran out of time


def once(command, cwd, stdin, limit):
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=cwd, **streams) as process:
        timer = threading.Timer(limit, process.kill)  # a wait with a timeout would poll
        timer.start()
        process.communicate(stdin)
        elapsed = (time.perf_counter() - start) * 1000
        timer.cancel()
    return Timing(elapsed, process.returncode)


def medians(commands, cwd, runs, stdin=b"", limit=120):
    """For each name, its command's median. One that takes over 5 s is run only once."""
    samples = {name: [] for name in commands}
    for _ in range(runs):
        for name, command in commands.items():
            if not samples[name] or samples[name][0].ms < 5000:
                samples[name].append(once(command, cwd, stdin, limit))
    return {
        name: Timing(statistics.median(t.ms for t in found), max((t.code for t in found), key=abs))
        for name, found in samples.items()
    }


def megabytes(command, cwd, stdin=b""):
    """Peak memory, from a small parent of its own: a child starts with its parent's peak."""
    probe = [sys.executable, "-S", "-c", _PEAK, *command]
    return int(subprocess.run(probe, cwd=cwd, input=stdin, capture_output=True).stdout) / 1024


def git(repo, *arguments):
    command = ["git", "-C", str(repo), *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()
