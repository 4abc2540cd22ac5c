"""JavaScript lock files: npm, pnpm and Yarn."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, starmap
from typing import Any

from scopeguard.dependencies.model import Inventory, Pin, describe, string, table
from scopeguard.dependencies.npm import SECTIONS, split_name
from scopeguard.dependencies.pnpm_pieces import pieces
from scopeguard.errors import Unreadable
from scopeguard.formats import json_file, yaml_file
from scopeguard.formats.text import decode, shorten

LOCAL = ("link:", "workspace:", "portal:", "file:")


def package_lock(path: str, data: bytes) -> Inventory:
    tree = json_file.load(data)
    pins = list(_nested_pins(tree))
    for place, value in table(tree, "packages").items():
        entry = table(value)
        _, installed, name = place.rpartition("node_modules/")
        if entry.get("link"):
            pins.append(_elsewhere(name, f"link:{entry.get('resolved')}"))
        elif installed:
            pins += _pins(name, string(entry.get("name")) or name, entry)
    return Inventory(pins=pins)


def _nested_pins(tree: Any) -> Iterator[Pin]:
    """The first format of package-lock.json."""
    for name, entry in table(tree, "dependencies").items():
        version = string(table(entry).get("version"))
        package, version = (
            split_name(version[4:]) if version.startswith("npm:") else (name, version)
        )
        yield from _pins(name, package, table(entry) | {"version": version})
        yield from _nested_pins(entry)


def pnpm(path: str, data: bytes) -> Inventory:
    with suppress(Unreadable):  # only the whole file can show that it is malformed
        if entries := pieces(decode(data)):
            return Inventory(pins=list(chain.from_iterable(starmap(_pnpm_piece, entries))))
    return Inventory(pins=[pin for tree in yaml_file.load_all(data) for pin in _pnpm_pins(tree)])


@lru_cache(maxsize=2**15)
def _pnpm_piece(section: str, body: str) -> tuple[Pin, ...]:
    trees = yaml_file.load_all(f"{section}:{body}".encode())
    if [list(table(tree)) for tree in trees] != [[section]]:
        raise Unreadable("An entry reaches outside its section.")
    return tuple(_pnpm_pins(trees[0]))


def _pnpm_pins(tree: Any) -> Iterator[Pin]:
    for key, entry in table(tree, "packages").items():
        yield from _pnpm_package(key, table(entry))
    users = (table(tree, name).values() for name in ("importers", "packages", "snapshots"))
    for user in filter(None, chain([tree], *users)):
        yield from _pnpm_redirects(table(user))


def _pnpm_package(key: str, entry: dict[str, Any]) -> Iterator[Pin]:
    # `name@1.0.0` now; `/name@1.0.0(peer@2)` and `/name/1.0.0_peer@2` in earlier formats.
    if early := re.fullmatch(r"/((?:@[^/]+/)?[^/@]+)[/@](\d[^_(]*).*", key):
        name, version = early.groups()
    else:
        name, version = split_name(key)
    resolution = table(entry, "resolution")
    if "directory" in resolution:
        yield _elsewhere(name, f"file:{resolution['directory']}")
    elif resolution.keys() - {"integrity", "tarball"}:
        yield Pin(name, version, describe(resolution))
    else:
        found = {"resolved": resolution.get("tarball"), "integrity": resolution.get("integrity")}
        yield from _pins(name, name, found | {"version": version})


def _pnpm_redirects(user: dict[str, Any]) -> Iterator[Pin]:
    """Dependencies that resolve to something other than a version of the package of that name."""
    for section in SECTIONS[:3]:
        for name, value in table(user.get(section)).items():
            target = string(value.get("version") if isinstance(value, dict) else value)
            target = target.partition("(")[0]
            if target.startswith("link:"):
                yield _elsewhere(name, target)._replace(source="a link")
            elif not re.fullmatch(r"\d+\.\d+\.\d[^@/]*(?:_[^/]*)?", target):
                package = target if target.startswith(LOCAL) else split_name(target.lstrip("/"))[0]
                yield _elsewhere(name, package if ":" in package else f"npm:{package}")


def yarn(path: str, data: bytes) -> Inventory:
    text = decode(data)
    is_yaml = re.search(r"(?m)^__metadata:", text)
    pins: list[Pin] = []
    for tree in yaml_file.load_all(data) if is_yaml else [_yarn_classic(text)]:
        for descriptors, entry in table(tree).items():
            if descriptors == "__metadata":
                continue
            for descriptor in descriptors.split(","):
                name, wanted = split_name(descriptor.strip(' "'))
                if is_yaml:
                    pins.append(_yarn_pin(name, table(entry)))
                elif wanted.startswith(LOCAL) and "resolved" not in entry:
                    pins.append(_elsewhere(name, wanted))
                else:
                    package = split_name(wanted[4:])[0] if wanted.startswith("npm:") else name
                    pins += _pins(name, package, entry)
    return Inventory(pins=pins)


def _yarn_pin(name: str, entry: dict[str, Any]) -> Pin:
    version, resolution = string(entry.get("version")), string(entry.get("resolution"))
    package, origin = split_name(resolution)
    if origin.startswith(LOCAL):
        return _elsewhere(name, origin)
    digest = string(entry.get("checksum"))
    if origin == f"npm:{version}":
        return Pin(name, version, "" if package == name else f"npm:{package}", digest)
    if re.fullmatch(rf"patch:{re.escape(name)}@npm%3A[^#]*#[\w~!]*builtin<[\w/]*>[^#]*", origin):
        return Pin(name, f"{version} (with Yarn's own patch)", "", digest)
    return Pin(name, version, resolution, digest)


def _yarn_classic(text: str) -> dict[str, dict[str, str]]:
    entries: dict[str, dict[str, str]] = {}
    entry: dict[str, str] | None = None
    for line in text.split("\n"):
        if not line.strip() or line.lstrip().startswith("#") or line.startswith("    "):
            continue
        field = re.fullmatch(r'  "?(\w+)"?(?::$|:? +("[^"\\]*"|[^"\s]+) *)', line)
        if field and entry is not None and field[1] not in entry:
            entry[field[1]] = (field[2] or "").strip('"')
        elif line.endswith(":") and not line.startswith(" ") and line[:-1] not in entries:
            entry = entries[line[:-1]] = {}
        else:
            raise ValueError(f"it has the line {shorten(line)}")
    return entries


def _pins(name: str, package: str, entry: dict[str, Any]) -> Iterator[Pin]:
    """What is installed as `name`, which an alias makes differ from the `package`."""
    version = string(entry.get("version"))
    url, _, fragment = string(entry.get("resolved")).partition("#")
    source = _registry(url, package, version) or string(entry.get("resolved"))
    if not source and re.search("[:/]", version):
        source = version
    if package != name:
        source = f"npm:{package} {source}".strip()
    if entry.get("inBundle") and not url:
        version += " (bundled)"  # it comes inside its parent's tarball, with no hash of its own
    for digest in string(entry.get("integrity")).split() or [fragment]:
        yield Pin(name, version, source, digest)


def _registry(url: str, package: str, version: str) -> str | None:
    """Only a package's own tarball stands for a registry. Any other URL is a source of its own."""
    url = url.replace("%2f", "/").replace("%2F", "/")
    file = f"{package.rpartition('/')[2]}-{version}.tgz"
    for ending in (f"/{package}/-/{file}", f"/{package}/-/{package}-{version}.tgz", f"/{file}"):
        if url.endswith(ending):
            return url.removesuffix(ending)
    registry, found, digest = url.rpartition(f"/{package}/{version}/")
    return registry if found and digest.isalnum() else None


def _elsewhere(name: str, target: str) -> Pin:
    is_directory = target.startswith(LOCAL) and not target.endswith((".tgz", ".gz", ".tar"))
    return Pin(name, "(local)" if is_directory else "", target, internal=is_directory)
