"""Python lock files: uv, Poetry, PDM, pylock.toml and Pipenv."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urlsplit

from scopeguard.dependencies.model import (
    Inventory,
    Pin,
    describe,
    is_own_code,
    items,
    settings,
    string,
    table,
)
from scopeguard.dependencies.pip import canonical
from scopeguard.dependencies.python import SOURCE_KEYS
from scopeguard.formats import json_file, toml_file


def uv(path: str, data: bytes) -> Inventory:
    tree = toml_file.load(data)
    pins: list[Pin] = []
    for package in map(table, items(tree.get("package")) + items(tree.get("distribution"))):
        source = table(package, "source")
        member = string(source.get("editable") or source.get("virtual"))
        internal = bool(member) and is_own_code(path, member)
        pins += _pins(package, describe(source), _distributions(package), internal)
    return Inventory(pins=pins)


def pylock(path: str, data: bytes) -> Inventory:
    pins: list[Pin] = []
    for package in map(table, items(toml_file.load(data).get("packages"))):
        source = describe(package, ("index", "vcs", "directory", "archive"))
        pins += _pins(package, source, _distributions(package))
    return Inventory(pins=pins)


def poetry(path: str, data: bytes) -> Inventory:
    """Also PDM's, which differs only in where it writes a package's source."""
    tree = toml_file.load(data)
    listed_apart = {
        canonical(name.partition(" ")[0]): files
        for name, files in table(tree, "metadata", "files").items()
    }
    pins: list[Pin] = []
    for package in map(table, items(tree.get("package"))):
        origin = table(package, "source")
        source = describe(origin) or describe(package, [*SOURCE_KEYS, "revision"])
        files = package.get("files") or listed_apart.get(canonical(string(package.get("name"))))
        pins += _pins(package, source, items(files))
    return Inventory(pins=pins)


def pipfile(path: str, data: bytes) -> Inventory:
    tree = table(json_file.load(data))
    # An index that is listed is a setting, so naming it is no new source.
    indexes = [table(index).get("name") for index in items(table(tree, "_meta").get("sources"))]
    pins: list[Pin] = []
    for section in tree.keys() - {"_meta"}:
        for name, value in table(tree, section).items():
            entry = dict(table(value))
            if entry.get("index") in indexes[:1]:
                entry.pop("index", None)
            files = [{"hash": digest} for digest in items(entry.get("hashes"))]
            pins += _pins(entry | {"name": name}, describe(entry, SOURCE_KEYS), files)
    return Inventory(pins=pins, settings=settings(tree, "_meta.sources"))


def _distributions(package: dict[str, Any]) -> list[Any]:
    return items(package.get("wheels")) + ([package["sdist"]] if "sdist" in package else [])


def _pins(
    package: dict[str, Any], source: str, files: list[Any], internal: bool = False
) -> Iterator[Pin]:
    name, version = canonical(string(package.get("name"))), string(package.get("version"))
    for file in map(table, files or [{}]):
        digest = string(file.get("hash")) or describe(table(file, "hashes"))
        yield Pin(name, version, source, digest, internal)
        if url := string(file.get("url") or file.get("path")):
            yield Pin(name, version, _origin(url, name, version), digest, internal)


def _origin(url: str, name: str, version: str) -> str:
    """The host of a file that is named for its package. Any other file is a source of its own."""
    parts = urlsplit(url)
    file = unquote(parts.path.rpartition("/")[2])
    if file.endswith(".whl"):
        named = file.removesuffix(".whl").split("-")[:2]
    else:
        named = re.sub(r"\.(?:tar\.\w+|zip|tgz)$", "", file).rsplit("-", 1)
    if parts.netloc and list(map(canonical, named)) == [name, canonical(version)]:
        return f"{parts.scheme}://{parts.netloc}"
    return url
