"""JavaScript manifests: package.json and pnpm-workspace.yaml."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from scopeguard.dependencies.model import Manifest, Requirement, Setting
from scopeguard.dependencies.project import is_own_code
from scopeguard.dependencies.values import settings, string, table
from scopeguard.dependencies.versions import span
from scopeguard.formats import json_file
from scopeguard.formats.document import Document, Key
from scopeguard.formats.tree import leaves

INSTALLED = ("dependencies", "devDependencies", "optionalDependencies")
SECTIONS = (*INSTALLED, "peerDependencies")
# What may run or be rewritten as packages are installed.
SETTINGS = ("trustedDependencies", "patchedDependencies", "dependenciesMeta")
# Keys of pnpm's settings that bring in no code.
HARMLESS = {"packages", "peerDependencyRules", "allowedDeprecatedVersions", "updateConfig"}
READ_AS_REQUIREMENTS = {"overrides", "catalog", "catalogs"}


def package_json(path: str, data: bytes) -> Manifest:
    document = json_file.document(data)
    tree = table(document.tree)
    rows = [
        replace(row, internal=True) if _is_sibling(path, row.source) else row
        for section in SECTIONS
        for row in _section(tree, section)
    ]
    rows += _overrides(tree, "overrides")
    rows += _overrides(tree, "resolutions")
    rows += _overrides(tree, "pnpm", "overrides")
    rows += _catalogs(tree, "pnpm")
    rows += _catalogs(tree)
    if isinstance(tree.get("workspaces"), dict):
        rows += _catalogs(tree, "workspaces")
    if manager := string(tree.get("packageManager")):
        rows.append(_requirement(*split_name(manager), "packageManager", ("packageManager",)))
    return Manifest(
        rows,
        settings(tree, *SETTINGS) | _pnpm_settings(tree, "pnpm"),
        name=Setting(str(tree.get("name", "")), ("name",)),
        lines=document.lines,
    )


def pnpm_workspace(path: str, data: bytes) -> Manifest:
    from scopeguard.formats import yaml_file

    document, *more = yaml_file.documents(data) or [Document({})]
    if more:
        raise ValueError("it holds several documents")
    rows = [*_overrides(document.tree, "overrides"), *_catalogs(document.tree)]
    return Manifest(rows, _pnpm_settings(document.tree), lines=document.lines)


def split_name(descriptor: str) -> tuple[str, str]:
    """`@scope/name@^1` as its name and the rest."""
    name, _, rest = descriptor[1:].partition("@")
    return descriptor[:1] + name, rest


def _requirement(name: str, wanted: str, section: str, at: Key) -> Requirement:
    if wanted.startswith("catalog:") or (section == "overrides" and wanted.startswith("$")):
        return Requirement(name, wanted, section=section, at=at)
    if re.fullmatch(r"workspace:[^/@]*", wanted):
        return Requirement(name, wanted, None, "the workspace", section, internal=True, at=at)
    source = ""
    if wanted.startswith(("npm:", "jsr:")):
        package, version = split_name(wanted[4:])
        source, wanted = wanted[:4] + package, version
    if re.search(r"[:/\\]|^\.|\.(?:tgz|tar|tar\.gz)$", wanted):
        return Requirement(name, source=source + wanted, section=section, at=at)
    return Requirement(name, wanted, span(wanted, semver=True), source, section, at=at)


def _is_sibling(path: str, source: str) -> bool:
    protocol, _, directory = source.partition(":")
    return protocol in ("file", "link") and is_own_code(path, directory)


def _section(tree: Any, *at: str) -> Iterator[Requirement]:
    for name, wanted in table(tree, *at).items():
        yield _requirement(name, string(wanted), at[-1], (*at, name))


def _overrides(tree: Any, *at: str) -> Iterator[Requirement]:
    entries = table(tree, *at)
    for key, wanted in leaves(entries) if entries else ():
        row = _requirement(" > ".join(map(str, key)), string(wanted), "overrides", (*at, *key))
        yield replace(row, internal=False, override=True)


def _catalogs(tree: Any, *at: str) -> Iterator[Requirement]:
    yield from _section(tree, *at, "catalog")
    for name in table(tree, *at, "catalogs"):
        yield from _section(tree, *at, "catalogs", name)


def _pnpm_settings(tree: Any, *at: str) -> dict[str, Setting]:
    entries = table(tree, *at)
    names = entries.keys() - HARMLESS - READ_AS_REQUIREMENTS
    return {name: Setting(entries[name], (*at, name)) for name in names}
