"""One form for the JavaScript and TypeScript that can be written in several."""

import re

from scopeguard.errors import Unreadable
from scopeguard.suites.language import matches, unescape_quotes, unwrap
from scopeguard.suites.tree import Node, imported

TEST_LIBRARIES = r"vitest|@jest/globals|mocha|@playwright/test|(node:|bun:)test|ava"


def tidy(node: Node) -> list[Node]:
    kind = node.kind
    if kind.endswith("identifier") and "\\" in node.text:
        raise Unreadable(f"line {node.line} spells a name with escapes")
    if kind == "empty_statement" and not node.field:
        return []
    if kind == "parenthesized_expression":
        # Parentheses end an optional chain: `(a?.b).c` throws where `a?.b.c` does not.
        ends_chain = node.field in ("object", "function") and "?." in node.words
        return [node] if ends_chain else unwrap(node)
    if kind == "expression_statement":
        return unwrap(node)
    if kind == "string":
        node.text = unescape_quotes(node.text[1:-1])
        if node.field == "key" and matches(r"[A-Za-z_$][\w$]*", node.text):
            node.kind = "property_identifier"
    elif kind == "number":  # as Prettier writes it: `.50` is `0.5`
        text = re.sub(r"^\.", "0.", node.text.lower()).replace("e+", "e")
        node.text = re.sub(r"(\.\d*[1-9])0+(?=e|$)|\.0*(?=e|$)", r"\1", text)
    elif kind == "union_type" and len(node.children) == 1:  # a leading `|`
        node.text = ""
        return unwrap(node)
    elif kind == "arrow_function" and (parameter := node.child("parameter")):
        parameter.field = ""
        node.children[0] = Node("formal_parameters", "", [parameter], node.line, "parameters")
    elif kind == "assignment_expression" and "using" in node.text:
        node.kind, node.children[0].field = "variable_declarator", "name"
    elif kind == "subscript_expression" and node.children[-1].kind == "string":
        key = node.children[-1]  # `a["b"]` is `a.b`
        node.kind, key.kind, key.field = "member_expression", "property_identifier", "property"
    elif kind == "unary_expression" and "delete" in node.text:
        node.kind = "update_expression"
    elif kind == "for_in_statement" and not re.search("const|let|var|using", node.text):
        node.children[0] = Node("update_expression", "", node.children[:1], node.line, "target")
    elif kind == "required_parameter":
        return unwrap(node)
    elif kind == "jsx_text" or (kind == "jsx_element" and node.text):
        return _tidy_jsx(node)
    elif kind == "import_statement":
        return _split_import(node)
    elif kind in ("lexical_declaration", "variable_declaration"):
        return _split_require(node) or [node]
    elif kind == "call_expression" and node.children[-1].kind == "template_string":
        _split_template_table(node)
    return [node]


def _tidy_jsx(node: Node) -> list[Node]:
    """White space around a line break is layout; on one line it is content."""
    if node.kind == "jsx_element":
        node.text = re.sub(r"\d+:[ \t]*\n\s*", "", node.text)
        return [node]
    first, *rest = node.text.split("\n")
    if rest:
        lines = [first.rstrip(" \t"), *(line.strip(" \t") for line in rest[:-1])]
        node.text = " ".join(filter(None, [*lines, rest[-1].lstrip(" \t")]))
    return [node] if node.text else []


def _path(source: str, member: str = "") -> str:
    """What a test library exports goes by its global name: `it`, not `vitest.it`."""
    if matches(TEST_LIBRARIES, source):
        return member or "test"
    module = source.removeprefix("node:").replace(".", "_")
    return f"{module}.{member}" if member else module


def _split_import(node: Node) -> list[Node]:
    source = node.child("source")
    if source is None or any(child.kind == "import_attribute" for child in node.children):
        bindings = [n for n in node.walk() if n.kind == "identifier"]
        return [imported(n.text, "?", node.line, node.words) for n in bindings] or [node]
    imports = []
    for item in node.children[0].walk(lambda n: n.kind in ("import_clause", "named_imports")):
        typed = "type " in node.text + item.text
        detail = f"{source.text} {item.kind} {typed}"
        if item.kind == "import_specifier":
            path = _path(source.text, item.name)
            imports.append(imported(item.children[-1].text, path, item.line, detail))
        elif item.kind in ("identifier", "namespace_import"):
            imports.append(imported(item.words, _path(source.text), item.line, detail))
    return imports or [imported("", source.text, node.line)]


def _split_require(node: Node) -> list[Node]:
    """`const {a, b} = require("m")` is an import."""
    if len(node.children) != 1 or len(node.children[0].children) != 2:
        return []
    target, call = node.children[0].children
    arguments = call.under("arguments") if call.kind == "call_expression" else []
    if [n.kind for n in arguments] != ["string"] or call.children[0].text != "require":
        return []
    source = arguments[0].text
    detail = f"{source} {node.text}"
    if target.kind == "identifier":
        return [imported(target.text, _path(source), node.line, detail)]
    if any(n.kind != "shorthand_property_identifier_pattern" for n in target.children):
        return []
    return [imported(n.text, _path(source, n.text), n.line, detail) for n in target.children]


def _split_template_table(call: Node) -> None:
    """The table of ``it.each`a | b` `` becomes a list of its lines, however it is padded."""
    if not call.children[0].words.endswith(" each"):
        return
    table = call.children[-1]
    rows: list[list[Node]] = [[]]
    for part in table.children:
        if part.kind != "string_fragment":
            rows[-1].append(part)
            continue
        for index, line in enumerate(part.text.split("\n")):
            rows += [[]] if index else []
            if heading := "".join(line.split()).strip("|"):
                rows[-1].append(Node("heading", heading, [], part.line + index))
    table.kind, table.text = "template_table", ""
    table.children = [Node("template_row", "", row, row[0].line) for row in rows if row]
