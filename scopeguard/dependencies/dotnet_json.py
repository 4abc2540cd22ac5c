""".NET: global.json, dotnet-tools.json and packages.lock.json."""

from scopeguard.dependencies.model import (
    PROJECT,
    Choice,
    Lock,
    Need,
    Pin,
    Statement,
    VersionLiteral,
)
from scopeguard.dependencies.project import ProjectSides
from scopeguard.dependencies.values import by_name, string, table
from scopeguard.formats import json_file
from scopeguard.formats.document import Key
from scopeguard.formats.tree import leaves


def tool_versions(path: str, data: bytes, project: ProjectSides) -> list[Statement]:
    document = json_file.document(data)
    statements = []
    for key, value in sorted(leaves(document.tree), key=str):
        subject, lines = ".".join(map(str, key)), document.lines(key)
        if name := _tool_at(key):
            literal = VersionLiteral(name, str(value))
            statements.append(Statement(str(key), lines, subject, [literal]))
        else:
            statements.append(Statement(f"{key} {value!r}", lines, subject))
    return statements


def _tool_at(key: Key) -> str | None:
    match key:
        case ("sdk", "version"):
            return ".NET SDK"
        case ("msbuild-sdks", str(name)) | ("tools", str(name), "version"):
            return name
    return None


def lock(path: str, data: bytes) -> Lock:
    pins, choices, needs = [], set(), []
    for packages in table(json_file.load(data), "dependencies").values():
        for name, value in table(packages).items():
            entry = table(value)
            version, is_project = string(entry.get("resolved")), entry.get("type") == "Project"
            source = "a project" if is_project else ""
            pins.append(Pin(name, version, source, string(entry.get("contentHash")), is_project))
            user = PROJECT if is_project else name
            needs += [Need(user, wanted) for wanted in table(entry, "dependencies")]
            if entry.get("type") == "Direct":
                needs.append(Need(PROJECT, name))
                choices.add(Choice(name, _as_clauses(string(entry.get("requested"))), version))
    return Lock(by_name(pins), choices=choices, needs=lambda: needs)


def _as_clauses(interval: str) -> str:
    """`[1.2, 2.0)` as `>=1.2 <2.0`."""
    lowest, comma, highest = (part.strip() for part in interval[1:-1].partition(","))
    if not comma:
        return lowest
    clauses = [(">=" if interval[0] == "[" else ">") + lowest] if lowest else []
    clauses += [("<=" if interval[-1] == "]" else "<") + highest] if highest else []
    return " ".join(clauses)
