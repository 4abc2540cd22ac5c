"""JavaScript manifests: package.json and pnpm-workspace.yaml."""

import re
from collections.abc import Iterator
from typing import Any

from scopeguard.dependencies.model import (
    Inventory,
    Requirement,
    is_own_code,
    settings,
    string,
    table,
)
from scopeguard.dependencies.versions import span
from scopeguard.formats import json_file
from scopeguard.formats.tree import leaves

SECTIONS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
# What may run or be rewritten as packages are installed.
SETTINGS = ("trustedDependencies", "patchedDependencies", "dependenciesMeta")
# Keys of pnpm's settings that bring in no code.
HARMLESS = {"packages", "peerDependencyRules", "allowedDeprecatedVersions", "updateConfig"}
READ_AS_REQUIREMENTS = {"overrides", "catalog", "catalogs"}


def package_json(path: str, data: bytes) -> Inventory:
    tree = table(json_file.load(data))
    rows = [
        row._replace(internal=True) if _is_sibling(path, row.source) else row
        for section in SECTIONS
        for row in _section(table(tree, section), section)
    ]
    rows += _overrides(table(tree, "overrides"))
    rows += _overrides(table(tree, "resolutions"))
    rows += _shared_versions(table(tree, "pnpm"))
    rows += _catalogs(tree)
    if isinstance(tree.get("workspaces"), dict):
        rows += _catalogs(tree["workspaces"])
    if manager := string(tree.get("packageManager")):
        name, version = split_name(manager)
        rows.append(requirement(name, version, "packageManager"))
    return Inventory(rows, settings=settings(tree, *SETTINGS) | _pnpm_settings(table(tree, "pnpm")))


def pnpm_workspace(path: str, data: bytes) -> Inventory:
    from scopeguard.formats import yaml_file

    trees = yaml_file.load_all(data) or [None]
    if len(trees) > 1:
        raise ValueError("it holds several documents")
    tree = table(trees[0])
    return Inventory(list(_shared_versions(tree)), settings=_pnpm_settings(tree))


def split_name(descriptor: str) -> tuple[str, str]:
    """`@scope/name@^1` as its name and the rest."""
    name, _, rest = descriptor[1:].partition("@")
    return descriptor[:1] + name, rest


def requirement(name: str, wanted: str, section: str) -> Requirement:
    if wanted.startswith("catalog:") or (section == "overrides" and wanted.startswith("$")):
        return Requirement(name, wanted, section=section)
    if re.fullmatch(r"workspace:[^/@]*", wanted):
        return Requirement(name, wanted, None, "the workspace", section, internal=True)
    source = ""
    if wanted.startswith(("npm:", "jsr:")):
        package, version = split_name(wanted[4:])
        source, wanted = wanted[:4] + package, version
    if re.search(r"[:/\\]|^\.|\.(?:tgz|tar|tar\.gz)$", wanted):
        return Requirement(name, source=source + wanted, section=section)
    return Requirement(name, wanted, span(wanted, semver=True), source, section)


def _is_sibling(path: str, source: str) -> bool:
    protocol, _, directory = source.partition(":")
    return protocol in ("file", "link") and is_own_code(path, directory)


def _section(entries: dict[str, Any], section: str) -> Iterator[Requirement]:
    return (requirement(name, string(wanted), section) for name, wanted in entries.items())


def _overrides(entries: dict[str, Any]) -> Iterator[Requirement]:
    """Named apart from the dependencies, so that a new override of an old one counts as new."""
    for key, wanted in leaves(entries) if entries else ():
        name = " > ".join(map(str, key))
        yield requirement(f"{name} (override)", string(wanted), "overrides")._replace(
            internal=False
        )


def _catalogs(tree: dict[str, Any]) -> Iterator[Requirement]:
    yield from _section(table(tree, "catalog"), "catalog")
    for name, catalog in table(tree, "catalogs").items():
        yield from _section(table(catalog), f"catalogs.{name}")


def _shared_versions(tree: dict[str, Any]) -> Iterator[Requirement]:
    yield from _overrides(table(tree, "overrides"))
    yield from _catalogs(tree)


def _pnpm_settings(tree: dict[str, Any]) -> dict[str, Any]:
    return {name: tree[name] for name in tree.keys() - HARMLESS - READ_AS_REQUIREMENTS}
