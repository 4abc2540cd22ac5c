"""Gradle scripts, and the places in them that give a version."""

import re
from collections.abc import Iterator
from functools import partial

from scopeguard.dependencies.gradle_variables import (
    FORMATTERS,
    code_of,
    own_version_role,
    variable_role,
)
from scopeguard.dependencies.model import Statement, VersionLiteral
from scopeguard.dependencies.project import ProjectSides
from scopeguard.formats.gradle import Piece, pieces
from scopeguard.model import Lines

NAME = r"[A-Za-z][\w.-]*+"
VERSION = r"""(?P<version>[\w.+,\[\]() -]++)"""
QUOTE = "[\"']"
LITERAL = f"{QUOTE}{VERSION}{QUOTE}"
# These are matched against `code_of` a statement, which has no spaces but between words.
COORDINATES = rf"{QUOTE}(?P<name>{NAME}:{NAME}):{VERSION}(?::[\w-]++)?(?:@\w++)?{QUOTE}"
NAMED_PARTS = (
    rf"\bgroup[:=]{QUOTE}(?P<group>{NAME}){QUOTE},name[:=]{QUOTE}(?P<name>{NAME}){QUOTE},"
    rf"version[:=]{LITERAL}"
)
LISTED_PARTS = (
    rf"^\w++\({QUOTE}(?P<group>{NAME}){QUOTE},{QUOTE}(?P<name>{NAME}){QUOTE},{LITERAL}\)$"
)
SHORTHAND = rf"\((?P<group>kotlin|npm|devNpm)\({QUOTE}(?P<name>{NAME}){QUOTE},{LITERAL}\)"
PLUGIN = rf"^(?:id|kotlin)\(?{QUOTE}(?P<name>{NAME}){QUOTE}\)?\.?version\(?{LITERAL}"
TOOL = (
    rf"^(?P<name>(?:\w++\.)?toolVersion|{FORMATTERS}|strictly|require|prefer"
    rf"|gradleVersion|kotlinCompilerExtensionVersion)(?:[=(]|\.set\()?{LITERAL}"
)
VARIABLE = (
    rf"^(?:(?:const )?(?:def|val|var|String) |(?:project\.)?ext\.|extra\[{QUOTE}|set\({QUOTE})"
    rf"(?P<name>\w++)(?:{QUOTE}\]=|{QUOTE},|:String=|=| by extra\(){LITERAL}\)?$"
)
TABLE_ENTRY = rf"^(?P<name>\w*[vV]ersions\.\w++)={LITERAL}$"
EXTRA = rf"^(?P<name>\w++)={LITERAL}$"  # inside `ext { }`
MAP = r"^(?:def |(?:project\.)?ext\.)?(\w++)=\["
MAP_ENTRY = rf"(?<=[\[,]){QUOTE}?(?P<name>\w++){QUOTE}?:{LITERAL}(?=[,\]]|$)"
OWN_VERSION = rf"^(?P<name>version|versionName)=?{LITERAL}$"
DESCRIPTION = r"""description=?(?:"[^"$\\]*"|'[^'\\]*')"""
DECLARING_BLOCKS = (
    r"\b(?:dependencies|constraints|dependencyManagement|resolutionStrategy|ext"
    r"|versionCatalogs|protobuf)\b"
)
DECLARING_WORDS = (
    r"(?:def|val|var|const|ext|classpath|force|mavenBom|dependencies|deps|libs|libraries)\b"
)
CONDITION = r"[=!]=|=~|\b(?:if|when|while|case|switch|exclude|substitute|contains|equals)\b"
PROJECT_BLOCKS = {"allprojects", "subprojects", "android", "defaultConfig"}


def script(path: str, data: bytes, project: ProjectSides) -> list[Statement]:
    statements: list[Statement] = []
    for piece in pieces(data):
        code = code_of(piece.tokens)
        # After an `if` without braces, even a description changes which statement is its body.
        is_body = statements and re.match(r"(?:if|else|for|while)\b", statements[-1].text)
        if not (piece.blocks or piece.end == "{" or is_body) and re.fullmatch(DESCRIPTION, code):
            continue
        subject = ".".join(re.findall(r"\w+", " ".join([*piece.blocks, *piece.tokens[:1]]))[:4])
        kept, literals, done = [], [], 0
        for match, literal in sorted(_literals(piece, code, project), key=lambda x: x[0].start()):
            if match.start("version") >= done:
                kept.append(code[done : match.start("version")])
                literals.append(literal)
                done = match.end("version")
        if piece.tokens:
            text = "\0".join([*kept, code[done:]])
            statements.append(Statement(text, piece.lines, subject, literals))
        if piece.end in "{}":
            brace = Lines(piece.lines.last, piece.lines.last)
            statements.append(Statement(piece.end, brace, subject))
    return statements


def _literals(
    piece: Piece, code: str, project: ProjectSides
) -> Iterator[tuple[re.Match[str], VersionLiteral]]:
    def variable(match: re.Match[str], name: str) -> tuple[re.Match[str], VersionLiteral]:
        role = partial(variable_role, name, project)
        return match, VersionLiteral(name, match["version"], role=role, is_package=False)

    if re.search(CONDITION, re.sub(r"""(["']).*?\1""", "", code)):
        return
    inside = piece.blocks[-1] if piece.blocks else ""
    if re.search(DECLARING_BLOCKS, " ".join(piece.blocks)) or re.match(DECLARING_WORDS, code):
        for match in re.finditer(COORDINATES, code):
            yield match, VersionLiteral(match["name"], match["version"])
        forms = [NAMED_PARTS, *([LISTED_PARTS, SHORTHAND] if inside == "dependencies" else [])]
        for match in (match for form in forms for match in re.finditer(form, code)):
            yield match, VersionLiteral(f"{match['group']}:{match['name']}", match["version"])
    if inside == "plugins" and (found := re.match(PLUGIN, code)):
        yield found, VersionLiteral(found["name"], found["version"])
    if found := re.match(TOOL, code):
        name = f"{inside} {found['name']}".strip()
        yield found, VersionLiteral(name, found["version"], is_package=False)
    extra = re.match(EXTRA, code) if inside == "ext" else None
    if found := re.match(VARIABLE, code) or re.match(TABLE_ENTRY, code) or extra:
        yield variable(found, found["name"])
    elif table := re.match(MAP, code):
        for match in re.finditer(MAP_ENTRY, code):
            yield variable(match, f"{table[1]}.{match['name']}")
    elif PROJECT_BLOCKS.issuperset(piece.blocks) and (found := re.match(OWN_VERSION, code)):
        role = partial(own_version_role, found["name"], project)
        yield found, VersionLiteral("version", found["version"], role=role, is_package=False)
