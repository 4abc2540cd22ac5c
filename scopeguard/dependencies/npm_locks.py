"""The lock files of npm and Bun, and what all JavaScript lock files share."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from scopeguard.dependencies.model import Choice, LinkedCommand, Lock, Need, Pin
from scopeguard.dependencies.npm import INSTALLED, split_name
from scopeguard.dependencies.values import by_name, items, settings, string, table
from scopeguard.formats import json_file

LOCAL = ("link:", "workspace:", "portal:", "file:")
NEEDS = ("dependencies", "optionalDependencies", "peerDependencies", "requires")
MAX_PLACE = 2000


def package_lock(path: str, data: bytes) -> Lock:
    tree = json_file.load(data)
    packages = table(tree, "packages")
    found = list(_nested_pins(tree))
    installed = {}
    commands = defaultdict[str, set[LinkedCommand]](set)
    for place, value in packages.items():
        entry = table(value)
        above, is_installed, name = place.rpartition("node_modules/")
        if entry.get("link"):
            found.append(elsewhere(name, f"link:{entry.get('resolved')}"))
        elif is_installed:
            found += pins(name, string(entry.get("name")) or name, entry)
            if "node_modules/" not in above:
                commands[name] |= commands_of(name, entry)
        installed[place] = string(entry.get("version"))

    def version_for(place: str, name: str) -> str:
        """As Node.js finds it: in the nearest `node_modules` that has it."""
        while place and f"{place}/node_modules/{name}" not in installed:
            place = place.rpartition("/")[0]
        return installed.get(f"{place}/node_modules/{name}".lstrip("/"), "")

    def needs() -> Iterator[Need]:
        places = (place for place in packages if "node_modules/" in place)
        yield from needs_of((at.rpartition("node_modules/")[2], packages[at]) for at in places)
        yield from needs_of(_nested(tree))

    choices = _choices(packages, version_for)
    return Lock(by_name(found), choices=choices, commands=commands, needs=needs)


def _nested(tree: Any) -> Iterator[tuple[str, Any]]:
    """The first format of package-lock.json."""
    for name, entry in table(tree, "dependencies").items():
        yield name, entry
        yield from _nested(entry)


def _nested_pins(tree: Any) -> Iterator[Pin]:
    for name, entry in _nested(tree):
        version = string(table(entry).get("version"))
        package, version = (
            split_name(version[4:]) if version.startswith("npm:") else (name, version)
        )
        yield from pins(name, package, table(entry) | {"version": version})


def bun_lock(path: str, data: bytes) -> Lock:
    """An entry is `"parent/name": ["package@version", registry, {metadata}, hash]`."""
    tree = json_file.load(data)
    workspaces = table(tree, "workspaces")
    users = {string(table(each).get("name")) if at else "": each for at, each in workspaces.items()}
    found: list[Pin] = []
    installed = {}
    commands = {}
    packages = []
    for place, value in table(tree, "packages").items():
        fields = items(value)
        package, version = split_name(string(fields[0] if fields else None))
        *_, scope, name = ["", *place.split("/")]
        name = f"{scope}/{name}" if scope.startswith("@") else name
        if version.startswith(LOCAL):
            found.append(elsewhere(name, version))
        elif len(fields) == 4 and isinstance(fields[1], str):
            entry = {"version": version, "resolved": fields[1], "integrity": fields[3]}
            found += pins(name, package, entry)
        else:
            details = " ".join(field for field in fields if isinstance(field, str))
            found.append(Pin(name, "", details))
        installed[place] = version
        metadata = next((each for each in fields if isinstance(each, dict)), {})
        users.setdefault(place, metadata)
        packages.append((name, metadata))
        if place == name and not version.startswith(LOCAL):
            commands[name] = commands_of(name, metadata)

    def version_for(place: str, name: str) -> str:
        while place and (f"{place}/{name}" not in installed or place not in installed):
            place = place.rpartition("/")[0]
        return installed.get(f"{place}/{name}".lstrip("/"), "")

    steering = settings(tree, "trustedDependencies", "patchedDependencies")
    choices = _choices(users, version_for)
    return Lock(
        by_name(found),
        choices=choices,
        settings=steering,
        commands=commands,
        needs=lambda: needs_of(packages),
    )


def needs_of(packages: Iterable[tuple[str, Any]]) -> Iterator[Need]:
    for user, entry in packages:
        for section in NEEDS:
            yield from (Need(user, name) for name in table(entry, section))


def _choices(users: dict[str, Any], version_for: Callable[[str, str], str]) -> set[Choice]:
    if any(len(place) > MAX_PLACE for place in users):
        raise ValueError(f"a package's path is longer than the limit of {MAX_PLACE:,} characters")
    return {
        Choice(name, string(wanted), version_for(place, name))
        for place, user in users.items()
        for section in INSTALLED
        for name, wanted in table(table(user).get(section)).items()
    }


def commands_of(package: str, entry: dict[str, Any]) -> set[LinkedCommand]:
    listed = entry.get("bin") or {}
    if isinstance(listed, str):
        listed = {package: listed}
    commands = {
        # npm keeps only the last part of a command's name.
        LinkedCommand(
            re.split(r"[/\\:]", string(name))[-1].lower(), posixpath.normpath(string(target))
        )
        for name, target in table(listed).items()
    }
    directory = string(entry.get("binDir") or table(entry, "directories").get("bin"))
    return commands | {LinkedCommand("every file", directory)} if directory else commands


def pins(name: str, package: str, entry: dict[str, Any]) -> Iterator[Pin]:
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


def elsewhere(name: str, target: str) -> Pin:
    is_directory = target.startswith(LOCAL) and not target.endswith((".tgz", ".gz", ".tar"))
    return Pin(name, "", target, internal=is_directory)
