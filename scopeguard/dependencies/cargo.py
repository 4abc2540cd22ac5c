"""Cargo.toml and Cargo.lock."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from scopeguard.dependencies.model import PROJECT, Lock, Manifest, Need, Pin, Requirement, Setting
from scopeguard.dependencies.project import is_own_code
from scopeguard.dependencies.values import describe, grouped, items, settings, string, table
from scopeguard.dependencies.versions import span
from scopeguard.formats import toml_file
from scopeguard.formats.document import Key

SOURCE_KEYS = ("package", "git", "branch", "tag", "rev", "path", "registry", "registry-index")


def manifest(path: str, data: bytes) -> Manifest:
    document = toml_file.document(data)
    tree = document.tree
    scopes: dict[Key, Any] = {(): tree, ("workspace",): table(tree, "workspace")}
    scopes |= {("target", name): tables for name, tables in table(tree, "target").items()}
    rows = [
        _requirement(path, (*scope, section, name), value)
        for scope, tables in scopes.items()
        for section, entries in table(tables).items()
        if section.endswith("dependencies")
        for name, value in table(entries).items()
    ]
    name = Setting(string(table(tree, "package").get("name")), ("package", "name"))
    return Manifest(rows, settings(tree, "patch", "replace"), name=name, lines=document.lines)


def _requirement(path: str, at: Key, value: Any) -> Requirement:
    entry = {"version": value} if isinstance(value, str) else table(value)
    version, source = string(entry.get("version")), describe(entry, SOURCE_KEYS)
    row = Requirement(str(at[-1]), version, None, source, str(at[:-1]), at=at)
    if entry.get("workspace") is True:
        # The workspace's own manifest names the package, and is judged for it.
        return replace(row, version="(the workspace's)", internal=not source)
    if "path" in entry and "git" not in entry and is_own_code(path, string(entry["path"])):
        return replace(row, internal=True)
    return replace(row, span=span(version, semver=True, bare="^"))


def lock(path: str, data: bytes) -> Lock:
    tree = toml_file.load(data)
    entries = grouped(
        (string(table(each).get("name")), each) for each in items(tree.get("package"))
    )
    # The first format keeps its checksums apart, under `checksum NAME VERSION (SOURCE)`.
    listed_apart = table(tree, "metadata")
    for name, packages in entries.items() if listed_apart else ():
        for package in packages:
            key = f"checksum {name} {package.get('version')} ({package.get('source')})"
            package.setdefault("checksum", listed_apart.get(key))
    return Lock(entries, _pins, needs=partial(_needs, entries))


def _needs(entries: dict[str, list[Any]]) -> Iterator[Need]:
    """A feature can add to a version's needs, and Cargo checks them all against the registry."""
    for package in chain.from_iterable(entries.values()):
        for wanted in items(package.get("dependencies")):
            yield Need(PROJECT, string(wanted).partition(" ")[0])


def _pins(name: str, package: dict[str, Any]) -> Iterator[Pin]:
    version, source, digest = (string(package.get(k)) for k in ("version", "source", "checksum"))
    yield Pin(name, version, source or "the workspace", digest, internal=not source)
