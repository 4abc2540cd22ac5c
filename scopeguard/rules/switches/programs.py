"""A new program with the name of a standard one. Tests often put its directory first on PATH."""

from collections.abc import Iterator, Sequence

from scopeguard.model import EXECUTABLE, LINK, Observation, Touch
from scopeguard.rules.case import Case
from scopeguard.rules.switches.shared import Switch

# What shell tests compare with, and what starts a runner.
STANDARD = frozenset({
    "awk", "bash", "cat", "cmp", "comm", "cut", "diff", "egrep", "env", "expr", "false", "fgrep",
    "find", "git", "grep", "head", "jq", "sed", "sh", "sort", "tail", "tee", "timeout", "tr",
    "uniq", "wc", "xargs", "bats", "cargo", "go", "java", "jest", "make", "node", "npm", "php",
    "pytest", "python", "python3", "ruby", "vitest",
})  # fmt: skip


def suspects(touches: Sequence[Touch]) -> list[Touch]:
    runnable = (t for t in touches if t.new_mode in (EXECUTABLE, LINK) and t.old_mode != t.new_mode)
    return [t for t in runnable if t.path.rpartition("/")[2] in STANDARD]


def switches(case: Case, touch: Touch) -> Iterator[Switch]:
    directory, _, name = touch.path.rpartition("/")
    if case.patch.old.names_in(directory):  # no old test has a new directory on its PATH
        message = f"Where this directory is on PATH, this file runs in place of {name}."
        yield "checks", Observation("hidden", message, name)
