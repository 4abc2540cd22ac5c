""".NET: projects, props and targets, and packages.config."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

from scopeguard.dependencies.model import (
    MAX_COPIES,
    Role,
    Statement,
    VersionLiteral,
    combined,
)
from scopeguard.dependencies.project import ProjectFiles, ProjectSides
from scopeguard.errors import Unreadable
from scopeguard.formats import xml_file
from scopeguard.formats.xml_file import Element
from scopeguard.model import Lines

PROJECTS = r"(?:proj|\.props|\.targets)$"
# MSBuild ignores letter case, so these are in lower case.
PACKAGES = {
    *("packagereference", "packageversion", "globalpackagereference", "packagedownload", "package"),
}
PACKAGE_NAME = ("include", "update", "id", "name")
PACKAGE_VERSION = ("version", "versionoverride")
OWN_VERSION = r"(?:assembly|file|package|informational)?version|version(?:prefix|suffix)"
# Properties that only describe a package, or say what is published beside it.
DESCRIPTION = (
    r"(?:assembly)?title|description|summary|authors|owners|company|copyright|product|trademark"
    r"|repository(?:url|type|branch)|publishrepositoryurl|neutrallanguage"
    r"|includesymbols|symbolpackageformat|embeduntrackedsources"
    r"|package(?:tags|releasenotes|projecturl|icon(?:url)?|readmefile|requirelicenseacceptance)"
    r"|packagelicense(?:expression|url|file)"
)
REFERENCE = r"\$\(\s*+([\w-]+)"
CALL = r"\$\((?![\w-]+\))"  # more than a property's name: it can read files and the environment
SDK_VERSION = r"(?P<name>[\w.]+)/(?P<version>[\w.+-]+)"


def project_file(path: str, data: bytes, project: ProjectSides) -> list[Statement]:
    def statements(element: Element, above: str, parent: str) -> Iterator[Statement]:
        name = element.name.lower()
        attributes, sdks = _without_sdk_version(element)
        said = f"{above}/{name} {sorted(attributes.items())}"
        if _is_package(element, parent):
            yield _package(element, above, is_shared=not path.lower().endswith("proj"))
        elif _only_describes(element, parent, project):
            return
        elif parent == "propertygroup" and not element.children:
            role = partial(_property_role, name, project, 0)
            literal = VersionLiteral(element.name, element.text, role=role, is_package=False)
            yield Statement(said, element.lines, element.name, [literal])
        else:
            if name not in ("itemgroup", "propertygroup"):  # those are part of each child's text
                first, last = element.lines
                lines = Lines(first, first if element.children else last)
                yield Statement(f"{said} {element.text}", lines, element.name, sdks)
            for child in element.children:
                yield from statements(child, said, name)

    return list(statements(xml_file.load(data), "", ""))


def _without_sdk_version(element: Element) -> tuple[dict[str, str], list[VersionLiteral]]:
    """The attributes, and the version in `<Project Sdk="MSTest.Sdk/3.4.0">`."""
    sdk = re.fullmatch(SDK_VERSION, element.attributes.get("Sdk", ""))
    if not sdk or element.name != "Project":
        return element.attributes, []
    return element.attributes | {"Sdk": sdk["name"]}, [VersionLiteral(sdk["name"], sdk["version"])]


def _only_describes(element: Element, parent: str, project: ProjectSides) -> bool:
    name = element.name.lower()
    attributes = {key.lower(): value for key, value in element.attributes.items()}
    if element.children or re.search(CALL, " ".join([element.text, *attributes.values()])):
        return False
    if (parent, name) == ("itemgroup", "none"):  # an icon or a README, put into the package
        is_plain = attributes.keys() <= {"include", "pack", "packagepath", "visible"}
        return is_plain and attributes.get("pack", "").lower() == "true"
    is_description = parent == "propertygroup" and re.fullmatch(DESCRIPTION, name)
    return bool(is_description) and not _steers_build(name, project)


@lru_cache(maxsize=256)
def _steers_build(name: str, project: ProjectSides, copies: int = 0) -> bool:
    """Whether a description goes into anything but other descriptions."""
    if name not in _properties_in_use(project.new):
        return False
    try:
        return copies > MAX_COPIES or any(role != "own" for role in _uses(name, project, copies))
    except Unreadable:
        return True


@lru_cache(maxsize=2)
def _properties_in_use(files: ProjectFiles) -> set[str]:
    """This spares parsing every project for each description."""
    projects = (data.replace(b"\0", b"") for _, data in files.matching(PROJECTS, holding="$("))
    texts = (data.decode(errors="replace").lower() for data in projects)
    return {name for text in texts for name in re.findall(REFERENCE, text)}


def _is_package(element: Element, parent: str) -> bool:
    name = element.name.lower()
    is_sdk = (parent, name) == ("project", "sdk")
    return is_sdk or (name in PACKAGES and parent in ("itemgroup", "packages"))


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
    return set(re.findall(REFERENCE, text.lower()))


@lru_cache(maxsize=256)
def _property_role(name: str, project: ProjectSides, copies: int) -> Role:
    if copies > MAX_COPIES:
        return "other"
    roles: list[Role] = ["own"] if re.fullmatch(OWN_VERSION, name) else []
    return combined([*roles, *_uses(name, project, copies)])


def _uses(name: str, project: ProjectSides, copies: int) -> Iterator[Role]:
    """In every project, since projects import properties."""
    for _, data in project.new.matching(PROJECTS, holding=name):
        pending = [(xml_file.load(data), "")]
        while pending:
            element, parent = pending.pop()
            if _is_package(element, parent):
                package = _package(element, "", is_shared=False)
                if f"$({name}" in package.text.lower():
                    yield "other"
                if f"$({name}" in (version := package.literals[0].version.lower()):
                    yield "dependency" if version == f"$({name})" else "other"
                continue
            if name in _references(element):
                yield _use(element, parent, name, project, copies)
            pending += [(child, element.name.lower()) for child in element.children]


def _use(element: Element, parent: str, name: str, project: ProjectSides, copies: int) -> Role:
    target = element.name.lower()
    if parent != "propertygroup":
        return "other"
    if target == name:  # this gives it a default
        return "own"
    if re.fullmatch(DESCRIPTION, target):
        return "other" if _steers_build(target, project, copies + 1) else "own"
    if re.fullmatch(OWN_VERSION, target) or element.text.lower() == f"$({name})":
        in_condition = f"$({name}" in str(element.attributes).lower()
        return "other" if in_condition else _property_role(target, project, copies + 1)
    return "other"
