"""An ignore rule that newly covers a tracked file. Linters and formatters then skip that file."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from scopeguard.git.ignore import IgnoreRules
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import Observation, Touch
from scopeguard.patterns.spelling import PatternError, readings
from scopeguard.rules.case import Case
from scopeguard.rules.switches.shared import Switch, directory_of, files_below, first_and_others

IGNORE_FILES = ("/.gitignore", "/.ignore")


def suspects(touches: Sequence[Touch]) -> list[Touch]:
    return [t for t in touches if t.path.endswith("ignore") and f"/{t.path}".endswith(IGNORE_FILES)]


def switches(case: Case, touch: Touch) -> Iterator[Switch]:
    patch, directory = case.patch, directory_of(touch.path)
    name = touch.path.removeprefix(directory)
    before = _rules(patch.new, name, touch.path, patch.old.read(touch.path))
    after = _rules(patch.new, name, touch.path, patch.new.read(touch.path))
    hidden = [
        path
        for path in files_below(patch.new, directory)
        if after.ignores(path, False) and not before.ignores(path, False) and not _is_idle(path)
    ]
    if hidden:
        message = f"It now covers the tracked {first_and_others(hidden)}, which linters then skip."
        yield "checks", Observation("hidden", message, hidden[0])


def _is_idle(path: str) -> bool:
    """No check reads these."""
    return bool(re.search(r"(?:^|/)\.(?:gitignore|gitkeep|keep|DS_Store)$", path))


def _rules(side: Snapshot, name: str, path: str, content: bytes | None) -> IgnoreRules:
    """The rules in a side's files of that name, with other content at one path."""

    def read(gitignore: str) -> bytes:
        wanted = directory_of(gitignore) + name
        return _with_braces_expanded((content if wanted == path else side.read(wanted)) or b"")

    return IgnoreRules(read, [])


def _with_braces_expanded(content: bytes) -> bytes:
    """Git takes `{a,b}` literally, but ruff and other users of ripgrep's library do not."""
    lines = []
    for line in content.decode("utf-8-sig", "replace").split("\n"):
        lines.append(line)
        if "{" in line and not line.startswith("!"):
            with suppress(PatternError):
                lines += readings(line.rstrip(), restricts=True)
    return "\n".join(lines).encode()
