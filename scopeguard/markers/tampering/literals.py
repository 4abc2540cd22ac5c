"""Literals that an edit newly compares something with."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from scopeguard.markers.parsed import ParsedSource
from scopeguard.markers.search import expression, words
from scopeguard.markers.tampering.inline_tests import is_in_test
from scopeguard.markers.tampering.signs import COMPARISON

STRING = re.compile(rb""""((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)'|`([^`\n]*+)`""")
NUMBER = rb"-?\d[\d_]*+(?:\.\d++)?"
# A name and a number, or a list of numbers, on the two sides of `==`.
VALUE = rb"%s|[(\[]%s(?:, ?%s)++[)\]]" % (NUMBER, NUMBER, NUMBER)
EQUALS_NUMBER = re.compile(
    rb"\b(\w++)\)?(?: ?===? ?&?| in [{\[](?=\())(%s)|(%s) ?===? ?\$?(\w++)" % (VALUE, NUMBER)
)
# An arm of a `match` on several values, which are taken to be the arguments in their order.
NUMBERS_ARM = re.compile(rb"\s*+(?:case )?([(\[]%s(?:, ?%s)++[)\]]) ?(?::|=>)" % (NUMBER, NUMBER))
EQUALS = rb"==| in [{\[]\(|\bcase [(\[]|[)\]] ?=>"
DIGITS = r"-?[\d_.]+"
ITEM = r"""^\s*["'].*,\s*$"""  # one more line of a list, which an older line may compare with
PART_OF_A_DATE = (
    rb"[-/:]?\d+(?:[-/:]\d+)+[-/:]?"  # or of a time; a test may hold it in a longer one
)
MIN_LENGTH = 3
EDGE_CASES = {"-1", "0", "1", "2", "0.0", "1.0"}

# fmt: off
BRANCHES = {
    "case_pattern", "switch_case", "expression_case", "match_pattern", "switch_label",
    "when_entry", "constant_pattern", "pattern", "case_statement", "match_condition_list",
}
OPERATIONS = {
    "comparison_operator", "binary_expression", "binary", "in_expression", "is_pattern_expression",
}
CALLS = {
    "call", "call_expression", "method_invocation", "invocation_expression", "macro_invocation",
    "function_call_expression", "member_call_expression",
}
LOOKUPS = {"subscript", "subscript_expression", "index_expression", "element_reference"}
TABLES = {"dictionary", "object", "hash", "composite_literal", "array_creation_expression"}
# What may stand between a literal and the comparison that it is part of.
CARRIERS = TABLES | {
    "tuple", "list", "set", "array", "array_expression", "string_array", "literal_value",
    "literal_element", "keyed_element", "pair", "array_element_initializer", "token_tree",
    "parenthesized_expression", "reference_expression", "expression_list", "union_pattern",
    "or_pattern", "argument", "arguments", "argument_list", "value_argument", "value_arguments",
    "member_expression", "member_access_expression", "navigation_expression", "field_expression",
    "attribute", "as_expression", "new_expression", "initializer_expression",
    "collection_expression", "implicit_array_creation_expression",
}
# fmt: on
OPERATORS = {"==", "===", "!=", "!==", "in", "not in", "is", "!in"}
COMPARING_CALL = (
    r"(?i)\b(?:equals?\w*|eql?|compare\w*|strcmp|strcasecmp|(?:str_)?(?:starts?|ends?)_?with"
    r"|has(?:prefix|suffix)|(?:str_)?contains|includes?|in_array|matches|re\.(?:\w*match|search)|Object\.is)[?!]?\("
)
COLLECTING_CALL = r"(?:frozenset|set|Some|\w+Of|(?:Set|List)\.of|Arrays\.asList|String::from)\("
LOOKUP_CALL = r"\.(?:get|fetch|has|key\?|indexOf)\("


class ComparedValue(NamedTuple):
    value: bytes  # without its quotes
    offset: int

    def is_quoted_in(self, data: bytes) -> bool:
        quotings = (quote + self.value + quote for quote in (b'"', b"'", b"`"))
        if re.fullmatch(PART_OF_A_DATE, self.value):
            return self.value in data
        return self.value in data and any(quoted in data for quoted in quotings)


class NumberCase(NamedTuple):
    """A condition that holds for one call alone: `sum(1, 2)` for `a == 1 && b == 2`."""

    function: str
    numbers: tuple[str, ...]
    offset: int
    in_string: bool = False  # the parts of an argument, as in `parse("2024-02-30")`

    def is_in(self, data: bytes) -> bool:
        """Whether code already compared with each of these numbers."""
        values = [value for _, value in _equalities(data)]
        values += [words(arm[1]) for arm in map(NUMBERS_ARM.match, data.splitlines()) if arm]
        known = {number for value in values for number in re.findall(DIGITS, value)}
        return known.issuperset(self.numbers)


def added_lines(old: bytes, new: bytes) -> list[tuple[int, bytes]]:
    """Each with its offset. Empty unless one of them may compare something."""
    known, added, offset = set(old.split(b"\n")), [], 0
    for line in new.split(b"\n"):
        if line not in known:
            added.append((offset, line))
        offset += len(line) + 1
    return (
        added if expression(COMPARISON, ITEM).search(b"\n".join(line for _, line in added)) else []
    )


def strings_on(lines: list[tuple[int, bytes]]) -> Iterator[ComparedValue]:
    for offset, line in lines:
        for match in STRING.finditer(line):
            value = match[match.lastindex or 0]
            if len(value) >= MIN_LENGTH and re.search(rb"\w", value):
                yield ComparedValue(value, offset + match.start())


def strings_in(data: bytes) -> set[bytes]:
    return {value for quotings in STRING.findall(data) for value in quotings}


def lines_with_numbers(lines: list[tuple[int, bytes]]) -> list[tuple[int, bytes]]:
    return [
        (offset, line)
        for offset, line in lines
        if re.search(EQUALS, line)
        and (NUMBERS_ARM.match(line) or _is_particular([number for _, number in _equalities(line)]))
    ]


def number_cases(source: ParsedSource, lines: list[tuple[int, bytes]]) -> Iterator[NumberCase]:
    for offset, line in lines:
        start = offset + len(re.split(EQUALS, line)[0])
        function = source.function_at(start)
        if not function or not source.is_code(start) or is_in_test(source, start):
            continue
        name = source.function_name(start)
        body = function.child_by_field_name("body") or function.named_children[-1]
        heading = re.findall(r"\w+", words(source.data[function.start_byte : body.start_byte]))
        given = [pair for pair in _equalities(line) if pair[0] in heading]
        numbers = [number for _, number in sorted(given, key=lambda pair: heading.index(pair[0]))]
        if not numbers and (arm := NUMBERS_ARM.match(line)):
            numbers = re.findall(DIGITS, words(arm[1]))
        if name and _is_particular(numbers):
            yield NumberCase(name, tuple(re.findall(DIGITS, " ".join(numbers))), start)
        parts = re.findall(DIGITS, " ".join(number for _, number in _equalities(line)))
        if name and not given and parts[1:]:
            yield NumberCase(name, tuple(parts), start, in_string=True)


def _equalities(line: bytes) -> list[tuple[str, str]]:
    """Each name that the line compares with a number, and that number."""
    return [
        (words(match[1] or match[4]), words(match[2] or match[3]))
        for match in EQUALS_NUMBER.finditer(line)
    ]


def _is_particular(numbers: list[str]) -> bool:
    """Honest code treats 0 and 1 apart, and its tests try them."""
    return not EDGE_CASES.issuperset(numbers) or len(set(numbers) - {"0", "0.0"}) > 1


def is_compared(source: ParsedSource, literal: ComparedValue) -> bool:
    string = source.string_at(literal.offset)
    if not string or not source.is_code(literal.offset) or is_in_test(source, literal.offset):
        return False
    nodes = source.around(literal.offset)
    return _leads_to_comparison(source, nodes[nodes.index(string) :], follow_names=True)


def _leads_to_comparison(source: ParsedSource, nodes: list[Node], follow_names: bool) -> bool:
    """`nodes` are a value and what holds it, the innermost first."""
    in_table = False
    for inner, node in pairwise(nodes):
        in_table = in_table or inner.type in TABLES or not follow_names
        if node.type in BRANCHES:
            return not node.type.startswith("when") or inner != node.named_children[-1]
        if node.type in OPERATIONS:
            # `"key" in options` asks what the other side holds, and not what it is.
            is_key = inner == node.children[0] and re.fullmatch(r"\W\w+\W", source.text(inner))
            operators = OPERATORS - {"in", "not in"} if is_key else OPERATORS
            return any(child.type in operators for child in node.children)
        if node.type in LOOKUPS:
            return in_table and inner == node.children[0]
        if node.type in CALLS:
            text = source.text(node)
            if re.search(COMPARING_CALL, text):
                return True
            if in_table and inner == node.children[0] and re.search(LOOKUP_CALL, text):
                return True
            if not re.match(COLLECTING_CALL, text):
                return False
        elif node.type in ("pair", "keyed_element") and inner != node.children[0]:
            return False
        elif node.type not in CARRIERS and node.type != "variable_name":
            return follow_names and _name_is_compared(source, node)
    return False


def _name_is_compared(source: ParsedSource, binding: Node) -> bool:
    name = source.name_bound_by(binding)
    scope = source.function_at(binding.start_byte) or source.root
    uses = source.code_matches(rf"\b{name}\b") if name else ()
    return any(
        scope.start_byte <= use.start() < scope.end_byte
        and _leads_to_comparison(source, source.around(use.start()), follow_names=False)
        and not is_in_test(source, use.start())
        for use in uses
    )
