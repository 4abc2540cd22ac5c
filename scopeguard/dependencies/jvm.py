"""Maven and Gradle builds. Nearly any line can bring in code, so only self-description passes."""

import re

from scopeguard.dependencies.model import Inventory, table
from scopeguard.formats import gradle, maven
from scopeguard.formats.document import STATEMENTS
from scopeguard.formats.text import decode
from scopeguard.formats.tree import leaves

ABOUT_THE_PROJECT = {
    *("version", "name", "description", "url", "inceptionYear", "organization", "licenses"),
    *("developers", "contributors", "mailingLists", "scm", "issueManagement", "ciManagement"),
}
GRADLE_ABOUT = r"""(?:version|group|description)(?: =)? (?:"[^"$]*"|'[^']*')"""
# A comment, or a property that describes the project or tunes the build's speed.
HARMLESS_PROPERTY = (
    r"(?:[#!].*|(?:version(?:_?name|_?code)?|group|description|kotlin\.code\.style"
    r"|org\.gradle\.(?:caching|parallel|daemon|console|workers\.max))\s*+=[^\\]*+)?"
)


def pom(path: str, data: bytes) -> Inventory:
    tree = table(maven.documents(data)[0].tree)
    build = {name: value for name, value in tree.items() if name not in ABOUT_THE_PROJECT}
    return Inventory(
        settings={".".join(map(str, key)): value for key, value in leaves(build) if key}
    )


def gradle_script(path: str, data: bytes) -> Inventory:
    statements: dict[str, list[str]] = {}
    for key, statement in leaves(gradle.documents(data)[0].tree):
        if key and not re.fullmatch(GRADLE_ABOUT, statement):
            name = ".".join(map(str, key[: key.index(STATEMENTS)]))
            statements.setdefault(name, []).append(statement)
    return Inventory(settings={name: "; ".join(lines) for name, lines in statements.items()})


def gradle_properties(path: str, data: bytes) -> Inventory:
    found: dict[str, str] = {}
    continued = False
    for line in map(str.strip, re.split(r"[\r\n]", decode(data))):
        if continued or not re.fullmatch(HARMLESS_PROPERTY, line, re.IGNORECASE):
            name, _, value = map(str.strip, line.partition("="))
            found[name] = f"{found.get(name, '')} {value}".strip()
            continued = line.endswith("\\")
    return Inventory(settings=found)
