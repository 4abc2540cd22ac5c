"""Methods that say "equal" whatever they are given, so that any assertion holds."""

import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from scopeguard.markers.parsed import FUNCTIONS, ParsedSource, parts

# fmt: off
WRAPPERS = {
    "block", "statement_block", "statement_list", "compound_statement", "body_statement",
    "block_body", "function_body", "arrow_expression_clause",
}
RETURNS = {"return_statement", "return_expression", "return"}
RAISES = {"raise_statement", "throw_statement"}
# fmt: on
LAST_VALUE_IS_RETURNED = ("rust", "ruby")
TRUE = (
    r"(?i)(?:bool\(|Boolean\.)?(?:true|1)|not false|!false|!0|(\w+) ==+ \1|true (?:or|\|\|) .*"
    r"|.* (?:or|\|\|) true|isinstance\(\w+, object|\w+ (?:!==? null|is not None)"
)
FALSE = r"(?i)false|0|not true|!true"
OPPOSITES = rb"__ne__|\bne\b|!="
ORDERINGS = rb"(?i)compare|cmp|<=>"


def is_always_equal(source: ParsedSource, match: Any) -> bool:
    if match.group().endswith(b"ANY"):  # unittest.mock's object that equals everything
        return True
    body = _body(source, match)
    if body is None:
        return False
    name = match.group()
    equal = FALSE if re.search(OPPOSITES, name) else "0" if re.search(ORDERINGS, name) else TRUE
    results = [_value(source, node) for node in _results(source, body)]
    results = [_constant(source, body, result) for result in results]
    return bool(results) and all(re.fullmatch(equal, result) for result in results)


def _body(source: ParsedSource, match: Any) -> Node | None:
    """Of the method whose name matched, or of the function that is assigned to that name."""
    named = re.match(rb" = (\w+)\s", source.data[match.end() : match.end() + 80])
    if named and (other := next(source.code_matches(rf"\bdef {named[1].decode()}\("), None)):
        match = other
    function = source.function_at(match.start())
    if function and (body := _body_of(function)) and match.start() < body.start_byte:
        return body
    for node in source.around(match.start())[:5]:
        for part in parts(node) if node.end_byte - node.start_byte < 1000 else ():
            on_same_line = b"\n" not in source.data[match.start() : part.start_byte]
            is_function = part.type in FUNCTIONS or (source.grammar, part.type) == ("ruby", "block")
            if is_function and part.start_byte > match.start() and on_same_line:
                return _body_of(part)
    return None


def _body_of(function: Node) -> Node | None:
    last = parts(function)[-1:]
    return function.child_by_field_name("body") or next(
        (node for node in last if node.type in WRAPPERS), None
    )


def _results(source: ParsedSource, body: Node) -> Iterator[Node]:
    """The statements and expressions that can give a body its value."""
    while body.type in WRAPPERS and len(inner := parts(body)) == 1:
        body = inner[0]
    if body.type not in WRAPPERS:
        yield from list(_returns(body)) or [body]
        return
    statements = parts(body)
    for statement in statements:
        yield from _returns(statement)
        if re.match(r"(?i)if \(?true\b[:) {]*return\b", source.text(statement)):
            return
        if re.match(r"return\b", source.text(statement)) and "modifier" not in statement.type:
            return  # nothing below runs
    if source.grammar in LAST_VALUE_IS_RETURNED:
        yield from statements[-1:]


def _returns(statement: Node) -> Iterator[Node]:
    pending = [statement]
    while pending:
        node = pending.pop()
        if node.type in RETURNS or node.type in RAISES:
            yield node
        elif node.type not in FUNCTIONS:
            pending += node.named_children


def _constant(source: ParsedSource, body: Node, result: str) -> str:
    """The value of a local name that is set once, and used for nothing but the result."""
    if not re.fullmatch(r"\$?\w+", result):
        return result
    text, name = source.data[body.start_byte : body.end_byte], re.escape(result).encode()
    value = re.search(rb"%s :?= (\w+)\s*[;\n]" % name, text)
    return value[1].decode() if value and len(re.findall(name + rb"\b", text)) == 2 else result


def _value(source: ParsedSource, node: Node) -> str:
    return source.text(node).removeprefix("return").strip(" ;()")
