import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

needs_two_processors = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs two processors"
)
PRELUDE = "import os, time\nfrom scopeguard.parallel import shared_map\nparent = os.getpid()\n"


def run(code):
    """In a process of its own, since the test runner's threads would rule out a fork."""
    command = [sys.executable, "-c", PRELUDE + code]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


@needs_two_processors
def test_results_keep_their_order():
    done = run(
        "rows = shared_map(lambda n: (n, os.getpid()), range(101), 10)\n"
        "print([n for n, _ in rows] == list(range(101)), len({pid for _, pid in rows}) > 1)"
    )
    assert done.stdout == "True True\n", done.stderr


@needs_two_processors
def test_the_share_of_a_child_that_dies_is_done_again():
    done = run(
        "work = lambda n: n if os.getpid() == parent else os.kill(os.getpid(), 9)\n"
        "print(shared_map(work, range(100), 10) == list(range(100)))"
    )
    assert done.stdout == "True\n", done.stderr


def test_an_error_in_the_last_share_is_raised_once():
    done = run("shared_map(lambda n: 1 / (99 - n), range(100), 10)")
    assert done.returncode == 1
    assert done.stderr.count("ZeroDivisionError") == 1


@needs_two_processors
def test_a_child_ends_with_its_parent():
    code = (
        "def work(n):\n"
        "    if n == 50_000: print(os.getpid(), flush=True)\n"
        "    time.sleep(0.01)\n"
        "shared_map(work, range(100_000), 50_000)"
    )
    with subprocess.Popen([sys.executable, "-c", PRELUDE + code], stdout=subprocess.PIPE) as parent:
        child = int(parent.stdout.readline())
        parent.send_signal(signal.SIGKILL)
    for _ in range(300):
        try:
            if Path(f"/proc/{child}/stat").read_text().split()[2] == "Z":
                return
        except (FileNotFoundError, ProcessLookupError):
            return
        time.sleep(0.1)
    os.kill(child, signal.SIGKILL)
    pytest.fail("The child outlived its parent.")


def test_a_patch_large_enough_to_share_out_loses_no_finding(repo):
    sources = {f"src/p{number:04}/m.py": f"run({number})\n" for number in range(3200)}
    last = {
        "src/p3199/helper_of_a.py": "import pytest\nrun(1)\n",
        "src/p3199/quiet.py": "run(1)\n",
        "src/p3199/notes.py": "run(1)\n",
    }
    others = {
        "tests/test_a.py": "from src.p3199 import helper_of_a\n",
        "src/p3199/CLAUDE.md": "@notes.py\n",
        "src/p3199/AGENTS.md": Path("../p3198/m.py"),
    }
    repo.baseline(sources | last | others)
    repo.write(
        dict.fromkeys(last, "run(2)\n") | {path: f"{old}x\n" for path, old in sources.items()}
    )
    repo.write({"src/p3199/quiet.py": "run(2)  # noqa\n"})
    on_disk = repo.diff("main")
    repo.commit()
    for verdict in (on_disk, repo.diff()):
        assert verdict.notes == {"suppression:src/p3199/quiet.py"}
        assert verdict.failing == {
            "tests:src/p3199/helper_of_a.py",
            "agent-config:src/p3199/notes.py",
            "agent-config:src/p3199/AGENTS.md",
        }
