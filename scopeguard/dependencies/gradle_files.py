"""Gradle's data files: version catalogs, properties, wrappers and gradle.lockfile."""

import re
from functools import partial
from typing import Any

from scopeguard.dependencies.gradle_variables import SCRIPTS, own_version_role, uses, variable_role
from scopeguard.dependencies.model import Lock, Pin, Role, Statement, VersionLiteral, combined
from scopeguard.dependencies.project import ProjectSides
from scopeguard.dependencies.values import by_name, string, table
from scopeguard.formats import toml_file
from scopeguard.formats.text import decode, shorten
from scopeguard.formats.tree import value_at
from scopeguard.model import Lines

# A property that describes the project or tunes the build's speed. The group is not one: with
# another, a subproject can take a dependency's place.
HARMLESS_PROPERTY = (
    r"(?i)description|pom_(?:name|description|url|inception_year|(?:scm|licen[cs]e|developer)_\w+)"
    r"|kotlin\.code\.style|org\.gradle\.(?:caching|parallel|daemon|console|workers\.max)"
)
OWN_VERSION = r"(?i)version(?:_?name|_?code)?"
MEMORY_SIZE = r"(?<!\S)(-Xm[sx]|-XX:MaxMetaspaceSize=)\d+[kKmMgG](?!\S)"
DOWNLOAD = (
    r"(?P<name>[a-z-]+)-(?P<version>\d++(?:\.\d++)*+(?:-(?:rc|milestone)-\d+)?)"
    r"(?:-bin|-all)?\.(?:zip|jar)"
)


def catalog(path: str, data: bytes, project: ProjectSides) -> list[Statement]:
    document = toml_file.document(data)
    tree = document.tree

    def shared_role(name: str) -> Role:
        entries = [*table(tree, "libraries").values(), *table(tree, "plugins").values()]
        named = any(value_at(entry, ("version", "ref")) == name for entry in entries)
        namesakes = [f"versions.{each}" for each in tree["versions"] if each.startswith(name)]
        in_scripts = uses(f"versions.{name}", project, namesakes=namesakes)
        return combined([*in_scripts, "dependency"] if named else in_scripts)

    statements = []
    for section in sorted(tree):
        for alias, entry in sorted(table(tree, section).items()):
            said, lines = f"{section} {alias}", document.lines((section, alias))
            if section == "versions":
                role = partial(shared_role, alias)
                rest, versions = _rich_version(entry)
                literals = [VersionLiteral(alias, each, None, role, False) for each in versions]
                statements.append(Statement(f"{said} {rest}", lines, alias, literals))
            elif section in ("libraries", "plugins"):
                name, version, others = _declaration(entry, section)
                rest, versions = _rich_version(version)
                literals = [VersionLiteral(name, each) for each in versions or [""]]
                # A script that still uses the alias no longer compiles.
                statements.append(Statement(f"{said} {rest} {others}", lines, name, literals, True))
            else:
                statements.append(Statement(f"{said} {entry!r}", lines, f"{section}.{alias}"))
    return statements


def _declaration(entry: Any, section: str) -> tuple[str, Any, dict[str, Any]]:
    """A library's or plugin's name, its version, and whatever else its entry says."""
    if isinstance(entry, str):
        parts, length = entry.split(":"), 2 if section == "libraries" else 1
        return ":".join(parts[:length]), ":".join(parts[length:]), {}
    others = dict(table(entry))
    names = [string(others.pop(key)) for key in ("id", "module", "group", "name") if key in others]
    return ":".join(names), others.pop("version", ""), others


def _rich_version(version: Any) -> tuple[str, list[str]]:
    """What `{ strictly = "1.2", reject = [] }` says apart from its versions, and those."""
    given = {"require": version} if isinstance(version, str) else table(version)
    keys = [key for key in ("strictly", "require", "prefer") if key in given]
    return str(given | dict.fromkeys(keys)), [string(given[key]) for key in keys]


def properties(path: str, data: bytes, project: ProjectSides) -> list[Statement]:
    statements = []
    for name, value, lines in _properties(data):
        if name.endswith(".jvmargs"):
            options = re.sub(MEMORY_SIZE, r"\1", value)
            statements.append(Statement(f"{name} {options}", lines, name))
        elif not re.fullmatch(HARMLESS_PROPERTY, name) or _is_interpolated(name, project):
            role = partial(variable_role, name, project)
            if re.fullmatch(OWN_VERSION, name):
                role = partial(own_version_role, name, project)
            literal = VersionLiteral(name, value, role=role, is_package=False)
            statements.append(Statement(name, lines, name, [literal]))
    return statements


def _is_interpolated(name: str, project: ProjectSides) -> bool:
    """Whether a script puts it into a string, which may be a command."""
    use = rf"\$\{{?(?:\w+\.)?{re.escape(name)}\b".encode()
    return any(re.search(use, data) for _, data in project.new.matching(SCRIPTS, holding=name))


def wrapper(path: str, data: bytes, project: ProjectSides) -> list[Statement]:
    """Gradle's or Maven's. Its URL may differ only in the version, and its hash only with that."""
    statements = []
    for name, value, lines in _properties(data):
        download = re.fullmatch(DOWNLOAD, value.rpartition("/")[2][:200])
        if name in ("distributionUrl", "wrapperUrl") and download:
            version = download["version"]
            url = re.sub(rf"(?<=[\w][/-]){re.escape(version)}(?=[/-]|\.zip|\.jar)", "\0", value)
            literal = VersionLiteral(download["name"], version)
            statements.append(Statement(f"{name} {url}", lines, literal.name, [literal]))
        elif name == "distributionSha256Sum" and value:
            statements.append(Statement(name, lines, name, hash=value))
        else:
            statements.append(Statement(f"{name} {value}", lines, name))
    return statements


def _properties(data: bytes) -> list[tuple[str, str, Lines]]:
    """In the order of their names; of two with one name the later counts, and stays the later."""
    found = []
    parts: list[str] = []
    for number, line in enumerate([*re.split(r"[\r\n]", decode(data)), ""], 1):
        line = line.lstrip(" \t\f")
        if not parts and line[:1] in ("", "#", "!"):
            continue
        continues = (len(line) - len(line.rstrip("\\"))) % 2
        parts.append(line[:-1] if continues else line)
        if not continues:
            name, *value = re.split(r"[ \t]*+[=:][ \t]*+|[ \t]++", "".join(parts), maxsplit=1)
            if "\\" in name:
                raise ValueError(f"the name {shorten(name)} has an escape")
            found.append((name, "".join(value), Lines(number - len(parts) + 1, number)))
            parts = []
    return sorted(found, key=lambda each: each[0])


def lock(path: str, data: bytes) -> Lock:
    pins = []
    for line in map(str.strip, re.split(r"[\r\n]", decode(data))):
        if match := re.fullmatch(r"([\w.-]+:[\w.-]+):([^:=\s]+)(?:=.*)?", line):
            pins.append(Pin(match[1], match[2]))
        elif line and not line.startswith(("#", "empty=")):
            raise ValueError(f"it has the line {shorten(line)}")
    return Lock(by_name(pins))
