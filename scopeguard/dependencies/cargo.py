"""Cargo.toml and Cargo.lock."""

from collections.abc import Iterator
from typing import Any

from scopeguard.dependencies.model import (
    Inventory,
    Pin,
    Requirement,
    describe,
    is_own_code,
    items,
    settings,
    string,
    table,
)
from scopeguard.dependencies.versions import span
from scopeguard.formats import toml_file

SOURCE_KEYS = ("package", "git", "branch", "tag", "rev", "path", "registry", "registry-index")


def manifest(path: str, data: bytes) -> Inventory:
    tree = toml_file.load(data)
    scopes = {"": tree, "workspace": table(tree, "workspace")} | table(tree, "target")
    rows = [
        row
        for scope, tables in scopes.items()
        for section, entries in table(tables).items()
        if section.endswith("dependencies")
        for row in _requirements(path, table(entries), f"{scope}.{section}")
    ]
    return Inventory(rows, settings=settings(tree, "patch", "replace"))


def _requirements(path: str, entries: dict[str, Any], section: str) -> Iterator[Requirement]:
    for name, value in entries.items():
        entry = {"version": value} if isinstance(value, str) else table(value)
        source = describe(entry, SOURCE_KEYS)
        version = string(entry.get("version"))
        if entry.get("workspace") is True:
            # The workspace's own manifest names the package, and is judged for it.
            yield Requirement(name, "(the workspace's)", None, source, section, internal=not source)
        elif "path" in entry and "git" not in entry and is_own_code(path, string(entry["path"])):
            yield Requirement(name, version, None, source, section, internal=True)
        else:
            yield Requirement(name, version, span(version, semver=True, bare="^"), source, section)


def lock(path: str, data: bytes) -> Inventory:
    tree = toml_file.load(data)
    listed_apart = table(tree, "metadata")  # where the first format keeps the checksums
    pins = []
    for package in map(table, items(tree.get("package"))):
        name, version, source = (string(package.get(key)) for key in ("name", "version", "source"))
        digest = package.get("checksum") or listed_apart.get(
            f"checksum {name} {version} ({source})"
        )
        pins.append(Pin(name, version, source or "the workspace", string(digest), not source))
    return Inventory(pins=pins)
