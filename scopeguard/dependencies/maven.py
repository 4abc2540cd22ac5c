"""pom.xml. Nearly any element can bring in code, so each is a statement."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from scopeguard.dependencies.model import Role, Statement, VersionLiteral, combined
from scopeguard.dependencies.project import Files, Project
from scopeguard.errors import Unreadable
from scopeguard.formats import xml_file
from scopeguard.formats.document import spanning
from scopeguard.formats.xml_file import Element
from scopeguard.model import Lines

POMS = r"(?:^|/)pom[^/]*\.xml$"
DESCRIPTION = {
    *("name", "description", "url", "inceptionYear", "organization", "licenses", "developers"),
    *("contributors", "mailingLists", "scm", "issueManagement", "ciManagement"),
}
OWN_VERSION = "${project.version}"
RELEASE_TIME = "project.build.outputTimestamp"
# Elements that name an artifact to run or to build with. In a plugin's configuration only the
# second kind do: a `dependency` there may be the old release that an API check compares with.
ARTIFACTS = {"dependency", "plugin", "parent", "extension"}
CONFIGURED_ARTIFACTS = {"path", "annotationProcessorPath", "artifactItem"}
FORMATTERS = {"googleJavaFormat", "palantirJavaFormat", "ktlint", "ktfmt", "scalafmt"}
TOOL_VERSION = r"(?:protoc|ktlint|node|npm|yarn|pnpm|tool|scala)Version|protoc"
# Elements whose children stand in no order.
UNORDERED = {"project", "properties", "dependencies", "build", "plugin", "profile", "dependency"}
Path = tuple[str, ...]  # the names of the elements above one, and its own


class Pom:
    def __init__(self, data: bytes, project: Project) -> None:
        self.root = xml_file.load(data)
        self.project = project
        self.text = " ".join(element.text for element in self.root.walk())

    def statements(self, element: Element, above: Path, subject: str) -> Iterator[Statement]:
        path = (*above, element.name)
        said = f"{path} {element.attributes if above else ''}"
        if self._only_describes(path):
            return
        children = element.children
        if _is_artifact(element, path):
            subject = _coordinates(element)
            literal = VersionLiteral(
                subject, element.text_of("version"), role=partial(self._artifact_role, element)
            )
            children = [child for child in children if not _names_artifact(child)]
            if element.name == "dependency":  # its scope and exclusions are part of it
                terms = sorted(repr(child.content()) for child in children)
                is_library = element.text_of("scope") in ("", "compile")
                droppable = is_library and path[1:] == ("dependencies", "dependency")
                yield Statement(f"{said} {terms}", element.lines, subject, [literal], droppable)
                return
            lines = spanning(child.lines for child in element.children if _names_artifact(child))
            yield Statement(said, lines, subject, [literal])
        elif not children and (variable := self._version(element, path)):
            yield Statement(said, element.lines, variable.name, [variable])
        elif element.name not in ("dependencies", "properties") or element.attributes:
            start = Lines(element.lines.first, element.lines.first) if children else element.lines
            text = " ".join(element.text.split())
            yield Statement(f"{said} {text}", start, subject or ".".join(path[1:3]))
        if element.name in UNORDERED and "configuration" not in path:
            children = sorted(children, key=lambda child: (child.name, _coordinates(child)))
        for child in children:
            yield from self.statements(child, path, subject)

    def _only_describes(self, path: Path) -> bool:
        if len(path) == 2 and path[1] in DESCRIPTION:
            return f"${{project.{path[1]}" not in self.text
        return path[1:] == ("properties", RELEASE_TIME)

    def _version(self, element: Element, path: Path) -> VersionLiteral | None:
        literal = partial(VersionLiteral, version=element.text, is_package=False)
        if path[1:] == ("version",):
            return literal("version", role=self._own_role)
        if _is_property(path):
            return literal(element.name, role=partial(self._property_role, element.name, set()))
        if element.name == "version" and path[-2] in FORMATTERS:
            return literal(path[-2])
        return None

    def _own_role(self) -> Role:
        """The project's version is a dependency's too, if a package from outside takes it."""
        ours = {_inherited(self.root, "groupId"), "${project.groupId}"}
        takers = (each for each in self.root.walk() if each.text_of("version") == OWN_VERSION)
        return "own" if all(each.text_of("groupId") in ours for each in takers) else "dependency"

    def _artifact_role(self, element: Element) -> Role:
        """A module of this repository is built here, if it has the version that is asked for."""
        ours = (_inherited(self.root, "groupId"), "${project.groupId}")
        if element.name != "parent" and element.text_of("groupId") not in ours:
            return "dependency"
        was, now = (_module_versions(side, element) for side in self.project)
        return "own" if was and element.text_of("version") in now else "dependency"

    def _property_role(self, name: str, seen: set[str]) -> Role:
        """By its uses in every POM, since modules inherit properties."""
        if name in seen:
            return "other"
        reference = f"${{{name}}}"
        roles: list[Role] = []
        for _, data in self.project.new.matching(POMS, holding=reference):
            for element, path, parent in _walk(xml_file.load(data)):
                if reference in " ".join([element.text, *element.attributes.values()]):
                    roles.append(self._use(element, path, parent, name, seen))
        return combined(roles)

    def _use(
        self, element: Element, path: Path, parent: Element, name: str, seen: set[str]
    ) -> Role:
        reference = f"${{{name}}}"
        if len(path) > 1 and path[1] in DESCRIPTION:
            return "own"
        if re.fullmatch(rf"[\w.-]+:[\w.-]+:{re.escape(reference)}(?::[^/]*)?", element.text):
            return "dependency"
        if path[1:] == ("version",):
            return "own"
        if element.text != reference:
            return "other"
        if _is_property(path):
            return self._property_role(element.name, seen | {name})
        if element.name == "version" and _is_artifact(parent, path[:-1]):
            return self._artifact_role(parent)
        is_tool = element.name == "version" and parent.name in FORMATTERS
        return "dependency" if is_tool or re.fullmatch(TOOL_VERSION, element.name) else "other"


def read(path: str, data: bytes, project: Project) -> list[Statement]:
    pom = Pom(data, project)
    return list(pom.statements(pom.root, (), ""))


def _walk(parent: Element, above: Path = ("project",)) -> Iterator[tuple[Element, Path, Element]]:
    for child in parent.children:
        yield child, (*above, child.name), parent
        yield from _walk(child, (*above, child.name))


def _is_artifact(element: Element, path: Path) -> bool:
    names = CONFIGURED_ARTIFACTS if "configuration" in path else ARTIFACTS
    counts = [len(element.named(name)) for name in ("artifactId", "groupId", "version")]
    return element.name in names and counts[0] == max(counts) == 1


def _names_artifact(child: Element) -> bool:
    is_plain = not child.children and not child.attributes
    return is_plain and child.name in ("groupId", "artifactId", "version")


def _is_property(path: Path) -> bool:
    return path[1:-1] in (("properties",), ("profiles", "profile", "properties"))


def _coordinates(element: Element) -> str:
    default = "org.apache.maven.plugins" if element.name == "plugin" else ""
    return f"{element.text_of('groupId') or default}:{element.text_of('artifactId')}"


def _inherited(pom: Element, name: str) -> str:
    return pom.text_of(name) or " ".join(parent.text_of(name) for parent in pom.named("parent"))


def _module_versions(files: Files, artifact: Element) -> set[str]:
    name = artifact.text_of("artifactId")
    versions = set()
    for _, data in files.matching(POMS, holding=f">{name}<"):
        with suppress(Unreadable):  # then it counts as a package from outside
            pom = xml_file.load(data)
            groups = (_inherited(pom, "groupId"), "${project.groupId}")
            if pom.text_of("artifactId") == name and artifact.text_of("groupId") in groups:
                versions.add(_inherited(pom, "version"))
    return versions
