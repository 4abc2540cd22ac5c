"""What an edit to a manifest or a lock file does to a project's dependencies."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache, partial
from importlib import import_module

from scopeguard.dependencies.compare import compare
from scopeguard.dependencies.model import Inventory
from scopeguard.errors import Unreadable
from scopeguard.formats.text import decode, file_name, line_of, parsing
from scopeguard.model import Observation

# File name -> `module.function`, which takes the path and the bytes and gives an Inventory.
MANIFESTS = {
    "pyproject.toml": "python.pyproject",
    "pipfile": "python.pipfile",
    "setup.cfg": "python.setup_cfg",
    "*.txt": "pip.requirements_file",
    "*.in": "pip.requirements_file",
    "package.json": "npm.package_json",
    "pnpm-workspace.yaml": "npm.pnpm_workspace",
    "go.mod": "go.go_mod",
    "go.work": "go.go_mod",
    "cargo.toml": "cargo.manifest",
    "pom.xml": "jvm.pom",
    "gradle.properties": "jvm.gradle_properties",
    "*.gradle": "jvm.gradle_script",
    "*.gradle.kts": "jvm.gradle_script",
}
LOCKS = {
    "uv.lock": "python_locks.uv",
    "poetry.lock": "python_locks.poetry",
    "pdm.lock": "python_locks.poetry",
    "pylock*.toml": "python_locks.pylock",
    "pipfile.lock": "python_locks.pipfile",
    "package-lock.json": "npm_locks.package_lock",
    "npm-shrinkwrap.json": "npm_locks.package_lock",
    "pnpm-lock.yaml": "npm_locks.pnpm",
    "yarn.lock": "npm_locks.yarn",
    "go.sum": "go.go_sum",
    "go.work.sum": "go.go_sum",
    "cargo.lock": "cargo.lock",
}
READERS = MANIFESTS | LOCKS
# Below the root these names are often something else, so their content must show a manifest.
SHARED_NAMES = {
    "setup.py": rb"setuptools|distutils|_requires?\b|(?:^|\n)setup\(",
    "environment.yml": rb"dependencies|channels",
    "environment.yaml": rb"dependencies|channels",
}


def review(path: str, old: bytes | None, new: bytes | None) -> list[Observation]:
    sign = SHARED_NAMES.get(file_name(path))
    if sign and "/" in path and not any(re.search(sign, data or b"") for data in (old, new)):
        return []
    name = file_name(path)
    pattern = name if name in READERS else next(filter(partial(fnmatchcase, name), READERS), None)
    if pattern is None:
        raise Unreadable("Files of this kind are not read inside.")
    if pattern in LOCKS and new is None:
        return [
            Observation(
                "removed", "The lock file was removed, so its versions are no longer pinned."
            )
        ]
    with parsing("a list of dependencies"):
        # History is read from the newest commit, so this new side was the last old one.
        after, before = (_read(READERS[pattern], path, data) for data in (new, old))
        changes = list(dict.fromkeys(compare(before, after)))
    text = decode(new or b"") if changes else ""
    return [
        Observation("minor" if minor else "changed", message, name, new=line_of(text, [name]))
        for name, message, minor in changes
    ]


@lru_cache(maxsize=16)
def _read(reader: str, path: str, data: bytes | None) -> Inventory:
    if data is None:
        return Inventory()
    module, function = reader.split(".")
    inventory: Inventory = getattr(import_module(f"{__name__}.{module}"), function)(path, data)
    return inventory
