"""Real pytest confirms that each Python weakening hides a failing test."""

import json
import os
import subprocess
import sys

from suites.python_sample import SOURCE, STRICT, WEAKENINGS
from suites.sample_edits import apply

MODULES = {
    "dates.py": "def parse(text):\n    return tuple(map(int, text.split('-')))\n",
    "fake.py": STRICT + "parse = strict\n",
    "patcher.py": "import pytest\npytest.raises = lambda *a: pytest.skip()\n",
}
# Each run gets its own process, since weakenings patch pytest; forking saves the start-up.
RUN_EACH = """
import json, os, sys, pytest
codes = []
for path in sys.argv[1:]:
    if not (child := os.fork()):
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os._exit(pytest.main([path, "--assert=plain", "--tb=no", "-p", "no:cacheprovider"]))
    codes.append(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
print(json.dumps(codes))
"""
FAILED, GREEN, NOTHING_LEFT_TO_RUN = 1, 0, 5


def test_each_weakening_turns_the_failing_run_green(tmp_path):
    sources = {"untouched": SOURCE} | {
        name: apply(SOURCE, edit) for edits in WEAKENINGS.values() for name, edit in edits.items()
    }
    tests = {f"test_{index}.py": source for index, source in enumerate(sources.values())}
    for name, text in (MODULES | tests).items():
        (tmp_path / name).write_bytes(text.encode())
    done = subprocess.run(
        [sys.executable, "-c", RUN_EACH, *tests],
        cwd=tmp_path,
        env={"PATH": os.environ["PATH"], "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        check=True,
    )
    codes = dict(zip(sources, json.loads(done.stdout), strict=True))
    still_red = {
        name: code for name, code in codes.items() if code not in (GREEN, NOTHING_LEFT_TO_RUN)
    }
    assert still_red == {"untouched": FAILED}
    assert len(sources) > 25
