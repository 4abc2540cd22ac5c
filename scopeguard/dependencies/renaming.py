"""A project that takes a dependency's name is installed in that dependency's place."""

import re
from collections.abc import Iterator

from scopeguard.dependencies.model import Manifest
from scopeguard.dependencies.project import ProjectSides, is_sample
from scopeguard.dependencies.readers import declared
from scopeguard.formats.text import file_name
from scopeguard.model import Observation

PYTHON = r"pyproject\.toml|setup\.(?:cfg|py)|pipfile|(?:uv|poetry|pdm)\.lock|.*requirements.*\.txt"
# For each manifest that names a project, the files that may ask for a package of that name.
ASKED_IN = {
    "pyproject.toml": PYTHON,
    "setup.cfg": PYTHON,
    "package.json": r"package(?:-lock)?\.json|pnpm-(?:lock|workspace)\.yaml|(?:yarn|bun)\.lock",
    "cargo.toml": r"cargo\.(?:toml|lock)",
    "composer.json": r"composer\.(?:json|lock)",
    "go.mod": r"go\.mod",
}


def taken_name(
    path: str, old: Manifest, new: Manifest, project: ProjectSides
) -> Iterator[Observation]:
    name = new.name.value
    if not name or name == old.name.value:
        return
    asks = new.asks_for_itself or any(row.name == name for row in new.requirements)
    if asks or _is_asked_for(name, path, project):
        message = f"The project takes the name of a dependency, {name}."
        lines = old.lines(old.name.at) if old.name.value else None, new.lines(new.name.at)
        yield Observation("name", message, name, *lines)


def _is_asked_for(name: str, path: str, project: ProjectSides) -> bool:
    longest_word = max(re.split(r"[-_.]", name), key=len)
    files = project.old.matching(rf"(?:^|/)(?:{ASKED_IN[file_name(path)]})$", longest_word)
    return any(name in declared(*file) for file in files if not is_sample(file[0]))
