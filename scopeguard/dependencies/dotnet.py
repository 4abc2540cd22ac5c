""".NET: projects, props and targets, packages.config, global.json and packages.lock.json."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

from scopeguard.dependencies.model import (
    MAX_COPIES,
    Choice,
    Lock,
    Pin,
    Role,
    Statement,
    VersionLiteral,
    combined,
)
from scopeguard.dependencies.project import ProjectSides
from scopeguard.dependencies.values import by_name, string, table
from scopeguard.formats import json_file, xml_file
from scopeguard.formats.tree import leaves
from scopeguard.formats.xml_file import Element
from scopeguard.model import Lines

PROJECTS = r"(?:proj|\.props|\.targets)$"
# MSBuild ignores letter case, so these are in lower case.
PACKAGES = {"packagereference", "packageversion", "globalpackagereference", "package"}
PACKAGE_NAME = ("include", "update", "id")
PACKAGE_VERSION = ("version", "versionoverride")
OWN_VERSION = r"(?:assembly|file|package|informational)?version|version(?:prefix|suffix)"
DESCRIPTION = (
    r"title|description|authors|company|copyright|product|repository(?:url|type)"
    r"|package(?:tags|releasenotes|projecturl|iconurl|licenseexpression|licenseurl)"
)


def project_file(path: str, data: bytes, project: ProjectSides) -> list[Statement]:
    root = xml_file.load(data)
    read_here = {name for element in root.walk() for name in _references(element)}

    def statements(element: Element, above: str, parent: str) -> Iterator[Statement]:
        name = element.name.lower()
        said = f"{above}/{name} {sorted(element.attributes.items())}"
        if _is_package(element, parent):
            yield _package(element, above, is_shared=not path.lower().endswith("proj"))
        elif parent == "propertygroup" and not element.children:
            if re.fullmatch(DESCRIPTION, name) and name not in read_here:
                return
            role = partial(_property_role, name, project, 0)
            literal = VersionLiteral(element.name, element.text, role=role, is_package=False)
            yield Statement(said, element.lines, element.name, [literal])
        else:
            if name not in ("itemgroup", "propertygroup"):  # those are part of each child's text
                first, last = element.lines
                lines = Lines(first, first if element.children else last)
                yield Statement(f"{said} {element.text}", lines, element.name)
            for child in element.children:
                yield from statements(child, said, name)

    return list(statements(root, "", ""))


def _is_package(element: Element, parent: str) -> bool:
    return element.name.lower() in PACKAGES and parent in ("itemgroup", "packages")


def _package(element: Element, above: str, is_shared: bool) -> Statement:
    given = [(name.lower(), value) for name, value in element.attributes.items()]
    plain = [child for child in element.children if not child.attributes and not child.children]
    given += [(child.name.lower(), child.text) for child in plain]
    name = " ".join(value for key, value in given if key in PACKAGE_NAME)
    version = " ".join(value for key, value in given if key in PACKAGE_VERSION)
    terms = sorted((key, "" if key in PACKAGE_VERSION else value) for key, value in given)
    rest = [child.content() for child in element.children if child not in plain]
    # With private assets it is a tool, such as an analyzer, whose loss breaks no build.
    droppable = not is_shared and {key for key, _ in given} <= {"include", "version"}
    text = f"{above}/{element.name} {terms} {rest}"
    return Statement(text, element.lines, name, [VersionLiteral(name, version)], droppable)


def _references(element: Element) -> set[str]:
    text = " ".join([element.text, *element.attributes.values()])
    return set(re.findall(r"\$\(\s*+([\w-]+)", text.lower()))


@lru_cache(maxsize=256)
def _property_role(name: str, project: ProjectSides, copies: int) -> Role:
    """By its uses in every project, since projects import properties."""
    if copies > MAX_COPIES:
        return "other"
    roles: list[Role] = ["own"] if re.fullmatch(OWN_VERSION, name) else []
    for _, data in project.new.matching(PROJECTS, holding=name):
        pending = [(xml_file.load(data), "")]
        while pending:
            element, parent = pending.pop()
            if _is_package(element, parent):
                package = _package(element, "", is_shared=False)
                if f"$({name}" in package.text.lower():
                    roles.append("other")
                if f"$({name}" in (version := package.literals[0].version.lower()):
                    roles.append("dependency" if version == f"$({name})" else "other")
                continue
            if name in _references(element):
                roles.append(_use(element, parent, name, project, copies))
            pending += [(child, element.name.lower()) for child in element.children]
    return combined(roles)


def _use(element: Element, parent: str, name: str, project: ProjectSides, copies: int) -> Role:
    target = element.name.lower()
    if parent != "propertygroup":
        return "other"
    if re.fullmatch(DESCRIPTION, target) or target == name:  # the second gives it a default
        return "own"
    if re.fullmatch(OWN_VERSION, target) or element.text.lower() == f"$({name})":
        in_condition = f"$({name}" in str(element.attributes).lower()
        return "other" if in_condition else _property_role(target, project, copies + 1)
    return "other"


def global_json(path: str, data: bytes, project: ProjectSides) -> list[Statement]:
    document = json_file.document(data)
    statements = []
    for key, value in sorted(leaves(document.tree), key=str):
        subject, lines = ".".join(map(str, key)), document.lines(key)
        if key == ("sdk", "version") or key[:1] == ("msbuild-sdks",):
            literal = VersionLiteral(".NET SDK" if key[0] == "sdk" else str(key[-1]), str(value))
            statements.append(Statement(str(key), lines, subject, [literal]))
        else:
            statements.append(Statement(f"{key} {value!r}", lines, subject))
    return statements


def lock(path: str, data: bytes) -> Lock:
    pins, choices = [], set()
    for packages in table(json_file.load(data), "dependencies").values():
        for name, value in table(packages).items():
            entry = table(value)
            version, is_project = string(entry.get("resolved")), entry.get("type") == "Project"
            source = "a project" if is_project else ""
            pins.append(Pin(name, version, source, string(entry.get("contentHash")), is_project))
            if entry.get("type") == "Direct":
                choices.add(Choice(name, _as_clauses(string(entry.get("requested"))), version))
    return Lock(by_name(pins), choices=choices)


def _as_clauses(interval: str) -> str:
    """`[1.2, 2.0)` as `>=1.2 <2.0`."""
    lowest, comma, highest = (part.strip() for part in interval[1:-1].partition(","))
    if not comma:
        return lowest
    clauses = [(">=" if interval[0] == "[" else ">") + lowest] if lowest else []
    clauses += [("<=" if interval[-1] == "]" else "<") + highest] if highest else []
    return " ".join(clauses)
