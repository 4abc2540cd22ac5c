"""What surrounds a place in a source file: a comment, a string, a function, a condition.

The sets below hold the node types of all the grammars together, since their names do not clash.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from tree_sitter import Node

from scopeguard.formats.syntax import parse
from scopeguard.markers.search import expression, words

# fmt: off
STRINGS = {
    "string", "template_string", "string_literal", "raw_string_literal", "bare_string",
    "interpreted_string_literal", "verbatim_string_literal", "multiline_string_literal",
    "interpolated_string_expression", "encapsed_string", "raw_string",
}
PROSE = {"regex", "jsx_text", "heredoc_body", "heredoc", "nowdoc", "text", "uninterpreted"}
INTERPOLATIONS = {"interpolation", "template_substitution", "simple_expansion", "expansion"}
NAMED_FUNCTIONS = {
    "function_definition", "function_declaration", "generator_function_declaration",
    "method_definition", "method_declaration", "constructor_declaration", "operator_declaration",
    "local_function_statement", "accessor_declaration", "function_item", "method",
    "singleton_method", "secondary_constructor", "getter",
}
FUNCTIONS = NAMED_FUNCTIONS | {
    "lambda", "arrow_function", "function_expression", "generator_function", "func_literal",
    "closure_expression", "lambda_expression", "lambda_literal", "anonymous_function",
}
CONDITIONALS = {
    "if_statement", "if_expression", "elif_clause", "if", "unless", "if_modifier",
    "unless_modifier",
}
BINDINGS = {
    "assignment", "assignment_expression", "variable_declarator", "const_spec", "var_spec",
    "short_var_declaration", "let_declaration", "const_item", "static_item",
    "property_declaration", "const_element", "public_field_definition", "field_definition",
}
# fmt: on
MAX_TEXT = 200  # of a line or a heading that is looked at; bundles have lines of megabytes


class ParsedSource:
    def __init__(self, grammar: str, data: bytes) -> None:
        self.grammar = grammar
        self.data = data
        self.root = parse(grammar, data)

    def around(self, offset: int) -> list[Node]:
        """The nodes that hold a byte, the innermost first."""
        innermost = self.root.named_descendant_for_byte_range(offset, offset + 1) or self.root
        nodes = [self.root]
        while nodes[-1] != innermost and (child := nodes[-1].child_with_descendant(innermost)):
            nodes.append(child)
        return nodes[::-1]

    def string_at(self, offset: int) -> Node | None:
        for node in self.around(offset):
            if node.type in INTERPOLATIONS:
                break
            if node.type in STRINGS:
                return node
        return None

    def is_code(self, offset: int) -> bool:
        """Not in a comment or in a string, though it may be the quote that opens one."""
        for node in self.around(offset):
            if node.type in INTERPOLATIONS:
                break
            if is_comment(node) or node.type in PROSE:
                return False
            if node.type in STRINGS:
                prefix = self.data[node.start_byte : min(offset, node.start_byte + 4)]
                return not prefix.strip(b"rbufRBUF@$#")
        return True

    def code_matches(self, pattern: str) -> Iterator[Any]:
        """The matches that start in code."""
        position = 0
        while match := expression(pattern).search(self.data, position):
            if self.is_code(match.start()):
                yield match
                position = match.end()
            else:
                position = match.start() + 1  # a match in a comment may reach over a real one

    def text(self, node: Node) -> str:
        return words(self.data[node.start_byte : min(node.end_byte, node.start_byte + MAX_TEXT)])

    def line_text(self, offset: int) -> str:
        before = self.data[max(0, offset - MAX_TEXT) : offset].rpartition(b"\n")[2]
        return words(before + self.data[offset : offset + MAX_TEXT].partition(b"\n")[0])

    def line_number(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + 1

    def function_at(self, offset: int) -> Node | None:
        return next((node for node in self.around(offset) if node.type in FUNCTIONS), None)

    def function_name(self, offset: int) -> str:
        """Of the nearest function that has one; empty at the top of a file."""
        nodes = self.around(offset)
        for inner, node in pairwise([nodes[0], *nodes]):
            if node.type in NAMED_FUNCTIONS and (name := node.child_by_field_name("name")):
                return self.text(name)
            if inner.type in FUNCTIONS and (bound := self.name_bound_by(node)):
                return bound
        return ""

    def conditions(self, offset: int) -> Iterator[str]:
        """Those that must hold for the code here to run."""
        nodes = self.around(offset)
        for inner, node in pairwise(nodes):
            condition = node.child_by_field_name("condition") if node.type in CONDITIONALS else None
            if condition and inner not in (condition, *node.children_by_field_name("alternative")):
                yield ("not " if "unless" in node.type else "") + self.text(condition)

    def name_bound_by(self, node: Node) -> str:
        """The last name before the `=` or the type of an assignment or a declaration."""
        if node.type not in BINDINGS:
            return ""
        target = self.text(node).partition("=")[0].partition(":")[0]
        target = target.split()[0] if node.type.endswith("_spec") else target  # Go: name, then type
        names = expression(r"\w+").findall(target.encode())
        return words(names[-1]) if names else ""


def is_comment(node: Node) -> bool:
    return node.type.endswith("comment")


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if not is_comment(child)]
