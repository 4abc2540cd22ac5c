"""One form for the Python that can be written in several."""

import ast
import re
import unicodedata
import warnings
from itertools import groupby

from scopeguard.errors import Unreadable
from scopeguard.suites.language import matches, unescape_quotes, unwrap
from scopeguard.suites.tree import Node, imported

TUPLES = ("expression_list", "pattern_list", "tuple_pattern")
IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")
# What this interpreter may reject only because it is older than the code.
NEWER_SYNTAX = r"""\btype \w|\b(def|class) \w+\[|\b[rR]?[fFtT][rR]?["']|\bexcept\b|\blazy\b"""


def tidy(node: Node) -> list[Node]:
    kind = node.kind
    if kind == "identifier" and not node.text.isascii():
        node.text = unicodedata.normalize("NFKC", node.text)  # as the compiler does
    elif kind == "tuple_pattern" and len(node.children) == 1 and not node.text:
        return unwrap(node)
    elif kind in TUPLES:
        node.kind, node.text = "tuple", ""
    elif kind in ("parenthesized_expression", "expression_statement"):
        return unwrap(node)
    elif kind in ("integer", "float"):
        node.text = re.sub(r"^\.", "0.", node.text.lower()).replace("e+", "e")
        node.text = re.sub(r"\.(?!\d)", ".0", node.text)
    elif kind == "with_item" and [child.kind for child in node.children] == ["tuple"]:
        # `with (a, b):` enters both, though the grammar may read a tuple.
        return [_with_item(part) for part in node.children[0].children]
    elif kind == "string":
        _tidy_string(node)
    elif kind == "concatenated_string":
        return [_join_strings(node)]
    elif kind == "type_alias_statement":
        _mend_type_call(node)
    elif kind in IMPORTS:
        return _split_import(node)
    elif kind in ("function_definition", "class_definition"):
        if kind == "class_definition":  # `class A():` is `class A:`
            node.text = ""
            node.children = [n for n in node.children if n.children or n.field != "superclasses"]
        node.children.append(Node("decorators", "", [], node.line, "decorators"))
    elif kind == "decorated_definition":
        *marks, definition = node.children
        definition.children[-1].children = marks
        definition.field = node.field
        return [definition]
    elif kind == "module":
        _drop_docstrings(node)
    return [node]


def _mend_type_call(node: Node) -> None:
    """The grammar takes `type(x).a = 1` for an alias. It changes `x`, and `self`'s class."""
    target = next(part for part in node.children[0].walk() if part.kind != "type")
    if target.kind not in ("attribute", "subscript"):
        return
    owner = target.children[0]
    if owner.text == "self":
        parts = [owner, Node("identifier", "__class__", [], node.line, "attribute")]
        target.children[0] = Node("attribute", "", parts, node.line, owner.field)
    node.kind, node.children[0], target.field = "assignment", target, "left"


def _with_item(value: Node) -> Node:
    value.field = "value"
    return Node("with_item", "", [value], value.line)


def _tidy_string(node: Node) -> None:
    start, *parts, _end = node.children
    prefix = "".join(sorted(start.text.lower().strip("'\"u")))
    for part in parts:
        if part.kind == "string_content" and "r" not in prefix:
            part.text = unescape_quotes(part.text)
    node.text, node.children = prefix, parts


def _join_strings(node: Node) -> Node:
    """`"a" "b"` is `"ab"`, unless an escape or a field could form across the seam."""
    prefixes = {string.text if string.kind == "string" else "?" for string in node.children}
    contents = (part for string in node.children for part in string.children)
    if not (prefixes <= {"", "f"} or prefixes == {"b"}) or any(
        re.search(r"\\([0-7]{1,2}$|N)", part.text) for part in contents
    ):
        return node
    joined = Node("string", max(prefixes), [], node.line, node.field)
    for string in node.children:
        for part in string.children:
            if "f" in prefixes and not string.text:
                part.text = part.text.replace("{", "{{").replace("}", "}}")
            joined.children.append(part)
    runs = groupby(joined.children, lambda part: part.kind == "string_content")
    joined.children = []
    for is_text, run in runs:
        parts = list(run)
        if is_text:
            parts = [Node("string_content", "".join(part.text for part in parts), [], node.line)]
        joined.children += parts
    return joined


def _split_import(node: Node) -> list[Node]:
    source = node.child("module_name")
    module = source.words.replace(" ", ".") if source else ""
    if source and source.kind == "relative_import":
        module = source.children[0].text + ".".join(
            part.text for part in source.children[-1].children
        )
    elif node.kind == "future_import_statement":
        module = "__future__"
    prefix = module if module.endswith(".") else f"{module}."
    imports = []
    for item in node.children:
        if item.kind == "wildcard_import":
            imports.append(imported("", f"{prefix}*", item.line))
        elif item.field == "name":
            alias = item.child("alias")
            path = (item.child("name") or item).words.replace(" ", ".")
            if module:
                imports.append(imported(alias.text if alias else path, prefix + path, item.line))
            elif alias:
                imports.append(imported(alias.text, path, item.line))
            else:
                package = path.partition(".")[0]
                imports.append(imported(package, package, item.line, path))
    return imports


def _drop_docstrings(block: Node) -> None:
    """Those of nested or decorated helpers stay: a test may assert on them, as help text."""
    block.children = [node for node in block.children if not _is_prose(node)]
    for node in block.children:
        body = node.child("body")
        if body is None:
            continue
        if node.kind == "class_definition":
            _drop_docstrings(body)
        elif node.kind == "function_definition" and not body.unread and _has_plain_docstring(node):
            body.children = [child for child in body.children if not _is_prose(child)]


def without_docstrings(body: Node, statements: list[Node]) -> list[Node]:
    """The same as `_drop_docstrings`, for a body that is read later."""
    function, *around = body.ancestors()
    top = all(node.kind in ("module", "class_definition", "block") for node in around)
    if top and _has_plain_docstring(function):
        return [node for node in statements if not _is_prose(node)]
    return statements


def _has_plain_docstring(function: Node) -> bool:
    return function.name.startswith("test") or all(
        matches(r".*\b(fixture|\w+method)\b.*", n.words) for n in function.under("decorators")
    )


def _is_prose(node: Node) -> bool:
    return node.kind == "string" and node.text in ("", "r") and ">>>" not in node.words


def validate(source: bytes) -> None:
    """The grammar forgives bad indentation and Python 2, so the compiler has the last word."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except SyntaxError as error:
        if isinstance(error, IndentationError) or not re.search(NEWER_SYNTAX, error.text or ""):
            raise Unreadable(f"it does not parse as Python (line {error.lineno})") from None
    except (RecursionError, MemoryError, ValueError):
        raise Unreadable("it is past the limits of Python's own parser") from None
