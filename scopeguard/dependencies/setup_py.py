"""setup.py, as Python's own parser reads it. Each node of the tree is one statement."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from packaging.requirements import InvalidRequirement, Requirement

from scopeguard.dependencies.model import Statement, VersionLiteral
from scopeguard.dependencies.pip import MAX_LINE, canonical
from scopeguard.dependencies.project import ProjectSides
from scopeguard.dependencies.versions import span
from scopeguard.formats.text import parsing, within_size
from scopeguard.model import Lines

MAX_BYTES = 2**20
LISTS = {"install_requires", "extras_require", "tests_require", "setup_requires"}
OWN_VERSION = {"version", "download_url"}
# A string inside one of these goes where the whole goes.
CARRIERS = (ast.List, ast.Tuple, ast.Set, ast.BinOp, ast.Starred, ast.JoinedStr, ast.FormattedValue)


class SetupScript:
    def __init__(self, data: bytes) -> None:
        with parsing("Python", SyntaxError, MemoryError), warnings.catch_warnings(action="ignore"):
            self.root = ast.parse(within_size(data, MAX_BYTES))
        self.parents: dict[ast.AST, ast.AST] = {}
        self.reads: dict[str, list[ast.AST]] = defaultdict(list)
        self.ends: dict[str, set[str]] = {}
        for node in ast.walk(self.root):
            self.parents.update((child, node) for child in ast.iter_child_nodes(node))
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                self.reads[node.id].append(node)

    def statements(
        self, node: ast.AST, depth: int = 0, field: str = "", subject: str = ""
    ) -> Iterator[Statement]:
        field = f"{depth} {field}"  # with these, the flat list says all that the tree says
        if isinstance(node, ast.keyword) and _called(self.parents[node]) == "setup":
            subject = node.arg or ""
        first = getattr(node, "lineno", None)
        lines = Lines(first, first) if first else None
        if isinstance(node, ast.Constant) and first:
            yield self._constant(node, field, Lines(first, node.end_lineno or first), subject)
            return
        values, children = [], []
        for name, value in ast.iter_fields(node):
            for each in value if isinstance(value, list) else [value]:
                if isinstance(each, ast.AST):
                    children.append((name, each))
                else:
                    values.append(each)
        yield Statement(f"{field} {type(node).__name__} {values!r}", lines, subject)
        for name, child in children:
            yield from self.statements(child, depth + 1, name, subject)

    def _constant(self, node: ast.Constant, field: str, lines: Lines, subject: str) -> Statement:
        if isinstance(node.value, str) and len(node.value) <= MAX_LINE:
            ends = self._destinations(node)
            if ends and ends <= OWN_VERSION and "version" in ends:
                own = VersionLiteral("version", node.value, role=lambda: "own", is_package=False)
                return Statement(field, lines, subject, [own])
            with suppress(InvalidRequirement):
                if ends and ends <= LISTS:
                    parsed = Requirement(node.value)
                    version = ",".join(sorted(map(str, parsed.specifier), reverse=True))
                    literal = VersionLiteral(canonical(parsed.name), version, span(version))
                    rest = f"{sorted(parsed.extras)} {parsed.marker}"
                    rest += f" source: {parsed.url}" if parsed.url else ""
                    return Statement(f"{field} {rest}", lines, literal.name, [literal])
        return Statement(f"{field} {node.value!r}", lines, subject)

    def _destinations(self, node: ast.AST) -> set[str]:
        """The arguments of `setup` that a value goes into, and "" if it goes anywhere else."""
        parent = self.parents[node]
        match parent:
            case ast.keyword(arg=str(name)) if _called(self.parents[parent]) == "setup":
                return {name}
            case ast.keyword() if _called(self.parents[parent]) == "dict":
                return self._destinations(self.parents[parent])
            case ast.Dict(keys=keys) if node not in keys:
                return self._destinations(parent)
            case ast.Subscript(value=value) if node is value:
                return self._destinations(parent) if isinstance(parent.ctx, ast.Load) else set()
            case ast.Assign(targets=[target]) | ast.AugAssign(target=target) if node is not target:
                return self._through(target.value if isinstance(target, ast.Subscript) else target)
            case ast.AnnAssign(target=target, value=value) if node is value:
                return self._through(target)
            case ast.Attribute(attr="append" | "extend"):
                return set()  # this fills the list, and takes nothing from it
            case ast.Call(func=ast.Attribute(attr="append" | "extend", value=receiver)):
                return self._through(receiver)
        return self._destinations(parent) if isinstance(parent, CARRIERS) else {""}

    def _through(self, variable: ast.AST) -> set[str]:
        if not isinstance(variable, ast.Name):
            return {""}
        if variable.id not in self.ends:
            self.ends[variable.id] = {""}  # for variables that feed each other
            reads = (self._destinations(read) for read in self.reads[variable.id])
            self.ends[variable.id] = set().union(*reads)
        return self.ends[variable.id]


def read(path: str, data: bytes, project: ProjectSides) -> list[Statement]:
    script = SetupScript(data)
    return list(script.statements(script.root))


def _called(node: ast.AST) -> str:
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""
