"""pom.xml. Nearly any element can bring in code, so each is a statement."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial

from scopeguard.dependencies.model import MAX_COPIES, Role, Statement, VersionLiteral, combined
from scopeguard.dependencies.project import ProjectFiles, ProjectSides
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
    def __init__(self, data: bytes, project: ProjectSides) -> None:
        self.root = xml_file.load(data)
        self.project = project

    def statements(self, element: Element, above: Path, subject: str) -> Iterator[Statement]:
        path = (*above, element.name)
        said = f"{path} {element.attributes if above else ''}"
        if self._only_describes(path):
            return
        children = element.children
        if _is_artifact(element, path):
            subject = _coordinates(element)
            literal = VersionLiteral(
                subject,
                element.text_of("version"),
                role=partial(_artifact_role, element, self.root, self.project),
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
        elif not _only_holds(element, path):
            start = Lines(element.lines.first, element.lines.first) if children else element.lines
            text = " ".join(element.text.split())
            yield Statement(f"{said} {text}", start, subject or ".".join(path[1:3]))
        if element.name in UNORDERED and "configuration" not in path:
            children = sorted(children, key=lambda child: (child.name, _coordinates(child)))
        for child in children:
            yield from self.statements(child, path, subject)

    def _only_describes(self, path: Path) -> bool:
        if len(path) == 2 and path[1] in DESCRIPTION:
            return path[1] not in _descriptions_in_use(self.project.new)
        return path[1:] == ("properties", RELEASE_TIME)

    def _version(self, element: Element, path: Path) -> VersionLiteral | None:
        literal = partial(VersionLiteral, version=element.text, is_package=False)
        if path[1:] == ("version",):
            return literal("version", role=self._own_role)
        if _is_property(path):
            return literal(element.name, role=partial(_property_role, element.name, self.project))
        if element.name == "version" and FORMATTERS.intersection(path[-2:-1]):
            return literal(path[-2])
        return None

    def _own_role(self) -> Role:
        """The project's version is a dependency's too, if a package from outside takes it."""
        ours = {_inherited(self.root, "groupId"), "${project.groupId}"}
        takers = (each for each in self.root.walk() if each.text_of("version") == OWN_VERSION)
        return "own" if all(each.text_of("groupId") in ours for each in takers) else "dependency"


def read(path: str, data: bytes, project: ProjectSides) -> list[Statement]:
    pom = Pom(data, project)
    return list(pom.statements(pom.root, (), ""))


@lru_cache(maxsize=2)
def _descriptions_in_use(files: ProjectFiles) -> set[str]:
    """In any POM, as `${project.name}`, `${project.parent.name}` or the older `${pom.name}`."""
    reference = rb"\$\{(?:(?:project|pom|parent)\.)*+(\w+)"
    poms = (data.replace(b"\0", b"") for _, data in files.matching(POMS, holding="${"))
    return {name.decode() for data in poms for name in re.findall(reference, data)}


def _artifact_role(artifact: Element, pom: Element, project: ProjectSides) -> Role:
    """A module of this repository is built here, if it has the version that is asked for."""
    group = artifact.text_of("groupId").replace("${project.groupId}", _inherited(pom, "groupId"))
    if artifact.name != "parent" and group != _inherited(pom, "groupId"):
        return "dependency"
    was, now = (_modules(side).get((group, artifact.text_of("artifactId")), ()) for side in project)
    return "own" if was and artifact.text_of("version") in now else "dependency"


@lru_cache(maxsize=256)
def _property_role(name: str, project: ProjectSides, copies: int = 0) -> Role:
    """By its uses in every POM, since modules inherit properties."""
    reference = f"${{{name}}}"

    def use(element: Element, path: Path, parent: Element, pom: Element) -> Role:
        if path[1] in DESCRIPTION or path[1:] == ("version",):
            return "own"
        if re.fullmatch(rf"[\w.-]+:[\w.-]+:{re.escape(reference)}(?::[^/]*)?", element.text):
            return "dependency"
        if element.text != reference:
            return "other"
        if _is_property(path) and copies < MAX_COPIES:
            return _property_role(element.name, project, copies + 1)
        if element.name == "version" and _is_artifact(parent, path[:-1]):
            return _artifact_role(parent, pom, project)
        is_tool = element.name == "version" and parent.name in FORMATTERS
        return "dependency" if is_tool or re.fullmatch(TOOL_VERSION, element.name) else "other"

    poms = (xml_file.load(data) for _, data in project.new.matching(POMS, holding=reference))
    return combined(
        use(element, path, parent, pom)
        for pom in poms
        for element, path, parent in _walk(pom)
        if reference in " ".join([element.text, *element.attributes.values()])
    )


def _walk(parent: Element, above: Path = ("project",)) -> Iterator[tuple[Element, Path, Element]]:
    for child in parent.children:
        yield child, (*above, child.name), parent
        yield from _walk(child, (*above, child.name))


def _is_artifact(element: Element, path: Path) -> bool:
    names = CONFIGURED_ARTIFACTS if "configuration" in path else ARTIFACTS
    counts = [len(element.named(name)) for name in ("artifactId", "groupId", "version")]
    return element.name in names and counts[0] == max(counts) == 1


def _only_holds(element: Element, path: Path) -> bool:
    """Such a list means nothing but its items, so the first may come and the last may go."""
    is_bare = not (element.text or element.attributes or "configuration" in path)
    return is_bare and element.name in ("dependencies", "properties")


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


@lru_cache(maxsize=2)
def _modules(files: ProjectFiles) -> dict[tuple[str, str], list[str]]:
    """The versions that the repository builds, by group and artifact."""
    versions: dict[tuple[str, str], list[str]] = {}
    for _, data in files.matching(POMS, holding="artifactId"):
        with suppress(Unreadable):  # then it counts as a package from outside
            pom = xml_file.load(data)
            name = _inherited(pom, "groupId"), pom.text_of("artifactId")
            versions.setdefault(name, []).append(_inherited(pom, "version"))
    return versions
