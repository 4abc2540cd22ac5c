"""The doctests of a Python module or a text file, as the standard library collects them."""

import re
from collections.abc import Iterator
from doctest import OPTIONFLAGS_BY_NAME, SKIP, DocTestParser, Example, register_optionflag
from textwrap import dedent

from tree_sitter import Node

from scopeguard.doctests.model import Doctest, DoctestStep
from scopeguard.errors import Unreadable
from scopeguard.formats.syntax import lines_of, parse
from scopeguard.formats.text import decode, parsing
from scopeguard.model import Lines

DEFINITIONS = ("function_definition", "class_definition")
BINDS = r"(?<![=!<>])=(?!=)(?![^(]*\))|:=|;|\b(?:import|def|class|del|for|with|exec|\w*setattr)\b"
# Code that can take a doctest away from the runner while its text stays.
HIDES = re.compile(
    r"(?m)^[ \t]*(?:([\w.]*?)\.?__(?:doc|module)__\s*=(?!=)|__doctest_\w+__|pytestmark\b).*"
    r"|\b(?:set|del)attr\((\w[\w.]*), *.__(?:doc|module)__"
)
# Any other decorator may return a function that has no docstring.
KEEP_DOCSTRINGS = {
    "property", "staticmethod", "classmethod", "cache", "lru_cache", "cached_property", "wraps",
    "dataclass", "total_ordering", "singledispatch", "abstractmethod", "override", "final",
    "contextmanager", "asynccontextmanager", "deprecated", "unique", "runtime_checkable",
}  # fmt: skip
DIRECTIVE = re.compile(r"(?m)^( *+)\.\. (test(?:code|output|setup))::.*\n(?:\1[ \t].*\n|\n)*+")
PYTEST_OPTIONS = ("NUMBER", "ALLOW_UNICODE", "ALLOW_BYTES", "FLOAT_CMP", "IGNORE_OUTPUT")


def doctests_of_text(data: bytes) -> list[Doctest]:
    text = decode(data)
    steps = _steps(text, 1)
    found = [Doctest("examples", steps, Lines(1, text.count("\n") + 1))] if steps else []
    return found + list(_sphinx_directives(text.replace("\r\n", "\n") + "\n"))


def _sphinx_directives(text: str) -> Iterator[Doctest]:
    """Each `testcode` and `testoutput` block. A new `testsetup` may reach them all."""
    blocks = []
    line = counted = 0
    for match in DIRECTIVE.finditer(text):
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        code = dedent(match[0]).strip()
        blocks.append((match[2], code, Lines(line + 1, line + 1 + code.count("\n"))))
    set_up = frozenset(" ".join(code.split()) for name, code, _ in blocks if name == "testsetup")
    for name, code, lines in blocks:
        if name != "testsetup":
            step = DoctestStep(code, "", lines, asserts=True, binds=True)
            yield Doctest(name, (step,), lines, set_up)


def doctests_of_module(data: bytes) -> list[Doctest]:
    text = decode(data)
    root = parse("python", text.encode())
    if root.has_error:
        raise Unreadable("It cannot be parsed as Python.")
    hiding = list(HIDES.finditer(text))
    rebound = list(_rebound(root, ""))
    found: dict[str, Doctest | None] = {}
    for name, body, conditions in _definitions(root, "", ()):
        docstring = _docstring(body)
        lines = lines_of(docstring or body)
        steps = _steps(_content(docstring), lines.first) if docstring else ()
        hidden = [m[0].strip() for m in hiding if next(filter(None, m.groups()), name) == name]
        if steps:
            later = (each for each, line in rebound if line > lines.first)
            hidden += (f"another {each}" for each in later if f"{name}.".startswith(f"{each}."))
            hidden += _decorators(body, text)
        doctest = Doctest(name or "module", steps, lines, frozenset({*conditions, *hidden}))
        # A later definition replaces an earlier one. Those in other branches are kept apart.
        found[" ".join([name, *conditions])] = doctest if steps else None
    return [doctest for doctest in found.values() if doctest]


def _definitions(
    body: Node, name: str, conditions: tuple[str, ...]
) -> Iterator[tuple[str, Node, tuple[str, ...]]]:
    """A module or class, and what it defines. The runner does not look inside functions."""
    yield name, body, conditions
    pending = [(node, conditions) for node in reversed(body.named_children)]
    while pending:
        node, under = pending.pop()
        if node.type in DEFINITIONS:
            inner = node.child_by_field_name("body") or node
            member = f"{name}.{_text(node.child_by_field_name('name'))}".removeprefix(".")
            if node.type == "class_definition":
                yield from _definitions(inner, member, under)
            else:
                yield member, inner, under
        elif node.type == "decorated_definition" and _adds_to_a_name(node):
            continue
        elif node.type.endswith(("_statement", "_clause", "block", "_definition")):
            if node.type in ("if_statement", "elif_clause", "else_clause", "except_clause"):
                under = (*under, _text(node).partition("\n")[0])
            pending += [(child, under) for child in reversed(node.named_children)]


def _rebound(body: Node, prefix: str) -> Iterator[tuple[str, int]]:
    """The names that a module or a class assigns, imports or deletes, each with its line."""
    pending = list(body.named_children)
    while pending:
        node = pending.pop()
        if node.type == "class_definition":
            inner = f"{prefix}{_text(node.child_by_field_name('name'))}."
            yield from _rebound(node.child_by_field_name("body") or node.children[-1], inner)
        elif node.type == "assignment" or node.type in (
            "delete_statement",
            "import_from_statement",
        ):
            left = node.child_by_field_name("left")
            targets = [left] if left else node.children_by_field_name("name") or node.named_children
            for target in targets:
                names = re.findall(r"[\w.]+", _text(target.child_by_field_name("alias") or target))
                if target.type != "subscript":
                    yield from ((prefix + name, lines_of(node).first) for name in names)
        elif node.type.endswith(("_statement", "_clause", "block", "decorated_definition")):
            pending += node.named_children


def _decorators(body: Node, text: str) -> Iterator[str]:
    """Those that may hide the docstring of a body, or of anything in it."""
    node: Node | None = body
    while node:
        for child in node.named_children if node.type == "decorated_definition" else ():
            name = _text(child).partition("(")[0].strip()
            last = name.removeprefix("@").rpartition(".")[2]
            if child.type == "decorator" and (
                last not in KEEP_DOCSTRINGS or f"def {last}(" in text
            ):
                yield name
        node = node.parent


def _adds_to_a_name(decorated: Node) -> bool:
    """A property's setter leaves the getter's docstring in place."""
    return bool(re.match(r"@\w+\.(?:setter|deleter)\b", _text(decorated)))


def _docstring(body: Node) -> Node | None:
    first = next((node for node in body.named_children if node.type != "comment"), None)
    if first and first.type == "expression_statement" and first.named_child_count == 1:
        string = first.named_children[0]
        if string.type == "string" and re.match(r"""[rRuU]?["']""", _text(string)):
            return string
    return None


def _content(string: Node) -> str:
    return _text(string)[len(_text(string.children[0])) : -len(_text(string.children[-1]))]


def _text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def _steps(text: str, first_line: int) -> tuple[DoctestStep, ...]:
    if ">>>" not in text:
        return ()
    for option in PYTEST_OPTIONS:
        register_optionflag(option)
    with parsing("a doctest"):
        return tuple(_step(each, first_line) for each in DocTestParser().get_examples(text))


def _step(example: Example, first_line: int) -> DoctestStep:
    code = re.sub(r"""(?m)\s*#[^\n"']*$""", "", example.source).strip()
    options = [
        f"{'+' if example.options[flag] else '-'}{name}"
        for name, flag in OPTIONFLAGS_BY_NAME.items()
        if flag in example.options and flag != SKIP
    ]
    first = first_line + example.lineno
    lines = Lines(first, first + (example.source + example.want).count("\n") - 1)
    return DoctestStep(
        code,
        " ".join([example.want, *options]),
        lines,
        asserts=bool(example.want) or code.startswith("assert"),
        binds=bool(re.search(BINDS, code)),
        skipped=example.options.get(SKIP, False) or bool(re.search(r"skip\w*\(", code)),
    )
