"""The rest of the repository, for the questions that one file cannot answer."""

import pkgutil
import posixpath
import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from scopeguard.formats import toml_file
from scopeguard.git.snapshot import Snapshot
from scopeguard.patterns import Matcher, restricting

# Outside the repository, packed, or vendored.
FOREIGN = r"^(?:\.\.|/)|[:~]|\.(?:tgz|gz|tar)$|(?:^|/)(?:vendor\w*|third.party|node_modules)(?:/|$)"


class ProjectFiles:
    """One side of the patch. With no snapshot, there are no files."""

    def __init__(self, snapshot: Snapshot | None) -> None:
        self.snapshot = snapshot

    @cached_property
    def _paths(self) -> list[str]:
        entries = self.snapshot.trees.files(self.snapshot.tree) if self.snapshot else ()
        return [path for path, _ in entries]

    def read(self, path: str) -> bytes | None:
        return self.snapshot.read(path) if self.snapshot else None

    def matching(self, pattern: str, holding: str) -> Iterator[tuple[str, bytes]]:
        """The files whose path matches, but for those that cannot hold that word."""
        word = holding.lower().encode(errors="replace")
        for path in filter(re.compile(pattern, re.IGNORECASE).search, self._paths):
            data = self.read(path) or b""
            if word in data.lower() or b"\0" in data:  # UTF-16 hides its words
                yield path, data


class ProjectSides(NamedTuple):
    old: ProjectFiles = ProjectFiles(None)
    new: ProjectFiles = ProjectFiles(None)


def is_own_code(manifest: str, target: str) -> bool:
    """Whether a path in a manifest names a directory whose own manifest is judged here."""
    place = posixpath.join(posixpath.dirname(manifest), target.replace("\\", "/"))
    place = posixpath.normpath(place)
    return not re.search(FOREIGN, place, re.IGNORECASE) and not is_sample(f"{place}/manifest")


def is_sample(path: str) -> bool:
    """Whether it lies among the sample projects that the built-in group leaves out."""
    return bool(_samples().match(path))


@cache
def _samples() -> Matcher[str]:
    listed = toml_file.load(pkgutil.get_data("scopeguard.policies", "samples.toml") or b"")
    return Matcher({"samples": [restricting(path.removeprefix("!")) for path in listed["paths"]]})
