"""Python lock files: uv, Poetry, PDM, pylock.toml and Pipenv."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any
from urllib.parse import unquote, urlsplit

from scopeguard.dependencies.model import ANY_PACKAGE, Choice, Lock, Need, Pin
from scopeguard.dependencies.pip import canonical
from scopeguard.dependencies.project import is_own_code
from scopeguard.dependencies.python import SOURCE_KEYS
from scopeguard.dependencies.values import describe, grouped, items, settings, string, table
from scopeguard.formats import json_file, toml_file


def uv(path: str, data: bytes) -> Lock:
    def read(name: str, package: dict[str, Any]) -> Iterator[Pin]:
        source = table(package, "source")
        member = string(source.get("editable") or source.get("virtual"))
        internal = bool(member) and is_own_code(path, member)
        return _pins(name, package, describe(source), _distributions(package), internal)

    tree = toml_file.load(data)
    entries = _by_name(items(tree.get("package")) + items(tree.get("distribution")))
    return Lock(entries, read, set(_uv_choices(entries)), needs=partial(_uv_needs, entries))


def _uv_needs(entries: dict[str, list[Any]]) -> Iterator[Need]:
    """What an extra brings is the need of whoever asks for that extra."""
    for user, packages in entries.items():
        pending = [each for package in packages for each in items(package.get("dependencies"))]
        seen = set()
        while pending:
            wanted = table(pending.pop())
            yield Need(user, name := canonical(string(wanted.get("name"))))
            for extra in set(map(string, items(wanted.get("extra")))):
                if (name, extra) not in seen:
                    seen.add((name, extra))
                    optional = (table(p, "optional-dependencies") for p in entries.get(name, ()))
                    pending += [each for lists in optional for each in items(lists.get(extra))]


def _uv_choices(entries: dict[str, list[Any]]) -> Iterator[Choice]:
    """The ranges of the workspace's members, for the packages that are locked at one version."""
    for package in chain.from_iterable(entries.values()):
        metadata = table(package, "metadata")
        for listed in (metadata.get("requires-dist"), *table(metadata, "requires-dev").values()):
            for wanted in map(table, items(listed)):
                name = canonical(string(wanted.get("name")))
                # A range for other versions of Python may be met by nothing that is locked.
                if len(entries.get(name, ())) == 1 and "python" not in string(wanted.get("marker")):
                    version = string(entries[name][0].get("version"))
                    yield Choice(name, string(wanted.get("specifier")), version)


def pylock(path: str, data: bytes) -> Lock:
    def read(name: str, package: dict[str, Any]) -> Iterator[Pin]:
        source = describe(package, ("index", "vcs", "directory", "archive"))
        return _pins(name, package, source, _distributions(package))

    entries = _by_name(items(toml_file.load(data).get("packages")))
    return Lock(entries, read, needs=partial(_unknown_needs, entries))


def _unknown_needs(names: Iterable[str]) -> Iterator[Need]:
    return (Need(ANY_PACKAGE, name) for name in names)


def poetry(path: str, data: bytes) -> Lock:
    """Also PDM's, which differs only in where it writes a package's source."""

    def read(name: str, package: dict[str, Any]) -> Iterator[Pin]:
        origin = table(package, "source")
        source = describe(origin) or describe(package, [*SOURCE_KEYS, "revision"])
        return _pins(name, package, source, items(package.get("files")))

    tree = toml_file.load(data)
    entries = _by_name(items(tree.get("package")))
    for listed, files in table(tree, "metadata", "files").items():  # in earlier formats
        name, _, version = listed.partition(" ")
        for package in entries.get(canonical(name), ()):
            if version in ("", package.get("version")):
                package["files"] = items(package.get("files")) + items(files)
    return Lock(entries, read, needs=partial(_poetry_needs, entries))


def _poetry_needs(entries: dict[str, list[Any]]) -> Iterator[Need]:
    """Poetry has a table of them, and lists those of every extra too. PDM has requirement lines."""
    for user, packages in entries.items():
        for package in packages:
            listed = package.get("dependencies")
            extras = chain.from_iterable(map(items, table(package, "extras").values()))
            for line in chain(listed if isinstance(listed, dict) else items(listed), extras):
                yield Need(user, canonical(re.split(r"[^\w.-]", string(line))[0]))


def pipfile(path: str, data: bytes) -> Lock:
    tree = table(json_file.load(data))
    indexes = [table(index).get("name") for index in items(table(tree, "_meta").get("sources"))]

    def read(name: str, package: dict[str, Any]) -> Iterator[Pin]:
        entry = package | {"version": string(package.get("version")).removeprefix("==")}
        if entry.get("index") in indexes[:1]:  # that index is a setting, and no new source
            entry.pop("index", None)
        files = [{"hash": digest} for digest in items(entry.get("hashes"))]
        return _pins(name, entry, describe(entry, SOURCE_KEYS), files)

    packages = [
        table(entry) | {"name": name}
        for section in tree
        if section != "_meta"
        for name, entry in table(tree, section).items()
    ]
    entries, steering = _by_name(packages), settings(tree, "_meta.sources")
    return Lock(entries, read, settings=steering, needs=partial(_unknown_needs, entries))


def _by_name(packages: list[Any]) -> dict[str, list[Any]]:
    return grouped((canonical(string(table(each).get("name"))), table(each)) for each in packages)


def _distributions(package: dict[str, Any]) -> list[Any]:
    return items(package.get("wheels")) + ([package["sdist"]] if "sdist" in package else [])


def _pins(
    name: str, package: dict[str, Any], source: str, files: list[Any], internal: bool = False
) -> Iterator[Pin]:
    version = string(package.get("version"))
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
