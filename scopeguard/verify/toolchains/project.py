"""What a finder is given, and what it gives."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from scopeguard.errors import Unreadable
from scopeguard.formats import json_file, toml_file
from scopeguard.policy.terms import Check


class ProjectLayout(NamedTuple):
    root: Path
    files: Sequence[str]  # those that git does not ignore

    def has(self, *names: str) -> bool:
        return any(name in self.files for name in names)

    def matching(self, regex: str) -> list[str]:
        return list(filter(re.compile(regex).search, self.files))

    def text(self, path: str) -> str:
        """Empty if it cannot be read."""
        with suppress(OSError):
            if (self.root / path).is_file():
                return (self.root / path).read_text("utf-8-sig", "replace")
        return ""

    def table(self, path: str, *keys: str) -> dict[str, Any]:
        """A table in a JSON or TOML file. Empty if it is absent or malformed."""
        value: Any = None
        with suppress(Unreadable):
            load = json_file.load if path.endswith(".json") else toml_file.load
            value = load(self.text(path).encode())
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, dict) else {}


class SuggestedCheck(NamedTuple):
    runner: str  # names the check, where a project has several
    check: Check
    steps: str  # YAML: the steps of a GitHub workflow that set up the toolchain


# The caches and the registry settings of these toolchains lie in the home directory.
HOME = ("HOME",)
