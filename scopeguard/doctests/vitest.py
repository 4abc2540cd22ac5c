"""Vitest's tests inside a source file: those under `if (import.meta.vitest)`."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from scopeguard.doctests.model import Doctest, DoctestStep
from scopeguard.errors import Unreadable
from scopeguard.formats.syntax import lines_of, parse
from scopeguard.formats.text import decode, parsing

DECLARES = re.compile(r"(it|test|describe|suite)\b(.*)", re.DOTALL)
ASSERTS = re.compile(r"(?:await )?(?:expect|assert)\w* [.(]")


def doctests_of_module(data: bytes, grammar: str = "typescript") -> list[Doctest]:
    root = parse(grammar, decode(data).encode())
    if root.has_error:
        raise Unreadable("It cannot be parsed as JavaScript or TypeScript.")
    # One focused test switches off all the others.
    focus = {".only"} if re.search(rb"\b(?:it|test|describe|suite)\.only\b", data) else set()
    found: list[Doctest] = []
    with parsing("a test"):
        for node in root.named_children:
            condition = node.child_by_field_name("condition")
            body = node.child_by_field_name("consequence")
            if condition and body and "import . meta . vitest" in _code(condition):
                found += _tests(body, "", (), frozenset({_code(condition), *focus}))
    return found


def _tests(
    block: Node, suite: str, shared: tuple[DoctestStep, ...], conditions: frozenset[str]
) -> Iterator[Doctest]:
    """Each test's steps begin with whatever else stands in the blocks around it."""
    statements = _statements(block)
    declared = {each: found for each in statements if (found := _declaration(each))}
    shared += tuple(
        _step(each) for each in statements if each not in declared and not _takes_names(each)
    )
    for statement, (word, title, options, body) in declared.items():
        name, own = f"{suite} {title}".strip(), conditions | options
        if word in ("describe", "suite"):
            yield from _tests(body, name, shared, own)
        else:
            steps = (*shared, *map(_step, _statements(body)))
            yield Doctest(name, steps, lines_of(statement), own)


def _declaration(statement: Node) -> tuple[str, str, set[str], Node] | None:
    """Of `it.skip("title", options, () => body)`: `it`, the title, all else, and the body."""
    call = statement.named_children[0] if statement.type == "expression_statement" else statement
    callee, given = call.child_by_field_name("function"), call.child_by_field_name("arguments")
    match = DECLARES.fullmatch(_code(callee)) if callee else None
    if not match or not given or given.named_child_count < 2:
        return None
    title, *rest = _statements(given, is_list=True)
    body = next(filter(None, (each.child_by_field_name("body") for each in rest)), None)
    options = {_code(each) for each in rest if not each.child_by_field_name("body")}
    return body and (match[1], _code(title), {match[2].strip(), *options} - {""}, body)


def _takes_names(statement: Node) -> bool:
    pattern = r"const \{[\w ,]*\} = import \. meta \. vitest"
    return bool(re.fullmatch(pattern, _code(statement)))


def _statements(node: Node, is_list: bool = False) -> list[Node]:
    if node.type != "statement_block" and not is_list:
        return [node]
    return [child for child in node.named_children if child.type != "comment"]


def _step(statement: Node) -> DoctestStep:
    code = _code(statement)
    asserts = bool(ASSERTS.match(code))
    binds = not asserts or bool(re.search(r" = |\. extend\b", code))
    return DoctestStep(code, "", lines_of(statement), asserts, binds)


def _code(node: Node) -> str:
    """Its tokens, with no comments, layout or last semicolon."""
    tokens, pending = [], [node]
    while pending:
        node = pending.pop()
        if node.child_count and node.type not in ("string", "template_string"):
            pending += reversed(node.children)
        elif node.type != "comment":
            tokens.append((node.text or b"").decode())
    return " ".join(tokens).removesuffix(" ;")
