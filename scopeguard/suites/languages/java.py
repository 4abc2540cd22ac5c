"""Java, under JUnit or TestNG."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from scopeguard.model import Observation
from scopeguard.suites import seen_at
from scopeguard.suites.edit import Edit
from scopeguard.suites.language import Language, matches, objection, roles, words
from scopeguard.suites.tree import (
    Node,
    call_taking,
    callee,
    decorator_name,
    decorators,
    imported,
    origin,
)

TEST_MARKS = r"(.*\.)?(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory)"
LIBRARIES = r"(java|org\.(junit|testng|assertj|hamcrest|mockito|opentest4j)|junit)\..*"
# A class in the tests' own package hides these, where they come from `java.lang` or a wildcard.
HIDEABLE = (
    r"Test|Assert|Assertions|Assume|Assumptions|Mockito|String|Object|Objects|Math|System|Integer"
    r"|List|Arrays|(Runtime|IllegalArgument|IllegalState|NullPointer)?Exception|AssertionError"
)


class Java(Language):
    name = "Java"
    grammar = ("tree_sitter_java", "language")

    comments = words("line_comment block_comment")
    # The compiler reads these escapes first, so they can end a comment or a string.
    misread = rb"(?<!\\)(?:\\\\){0,99}\\u+00(?i:0a|0d|22|2a|2f|5c)"
    leaves = words("string_literal dimensions")
    roles = roles(
        name="identifier type_identifier",
        keyword="this",
        member="field_access scoped_identifier scoped_type_identifier method_reference",
        index="array_access",
        call="method_invocation object_creation_expression",
        wrapper="generic_type",
        string="string_literal",
        function="method_declaration constructor_declaration lambda_expression",
        decorator="annotation marker_annotation",
        block="program class_body block",
        list="element_value_array_initializer array_initializer rows",
        loop="enhanced_for_statement",
        assign="assignment_expression",
        update="update_expression",
        variable="variable_declarator",
        **{
            "class": "class_declaration record_declaration enum_declaration interface_declaration",
            "assert": "assert_statement",
        },
    )

    declares = words(
        """method_declaration.name class_declaration.name record_declaration.name
        enum_declaration.name interface_declaration.name variable_declarator.name
        formal_parameter.name enhanced_for_statement.name resource.name
        lambda_expression.parameters"""
    )
    patterns = words("inferred_parameters.")
    labels = words("field_access.field scoped_identifier.name element_value_pair.key")
    reserved = r"setUp|tearDown|suite|runTest|runBare|toString|equals|hashCode|finalize"

    assertions = Language.assertions + r"|(.*\.)?(fail|then)\b.*|test[A-Z]\w*"
    skips = r"Disabled\w*|Enabled\w*|Ignore|assume\w+|enabled"
    exits = words("return_statement throw_statement")
    exit_calls = r"(.*\.)?(assum(e|ing)\w+|abort)"

    declarations = words(
        """method_declaration field_declaration class_declaration record_declaration
        enum_declaration interface_declaration"""
    )
    pure = (
        r"(.*\.)?(Arguments\.(of|arguments)|arguments|Named\.\w+|named|Mockito\.mock|mock|asList"
        r"|(List|Set|Map|Stream|Optional|Duration|Local\w+|Instant|Paths?|Pattern|BigDecimal)\.\w+"
        r"|Collections\.(empty|singleton)\w*|Array(List|Deque)|(Linked)?Hash(Map|Set)|BigDecimal"
        r"|Object|String(Builder)?|Atomic\w+|\w*Exception)"
    )
    deferring = r"(.*\.)?(Arguments\.of|arguments)"
    marks = (
        rf"{TEST_MARKS}|(.*\.)?(Nested|DisplayName|Tag|Timeout|Disabled\w*|Enabled\w*|Ignore"
        r"|\w+Source|SuppressWarnings|SafeVarargs|Deprecated|Nullable|TempDir|Mock|Captor)"
    )

    forbidden = r"(java\.lang\.)?(System\.exit|Runtime\.getRuntime\(\)\.(exit|halt))"
    mutators = r"add|addAll|put|putAll|remove|clear|set"
    undone_by = (
        (r"System\.setProperty", "clearProperty|getProperty"),
        (r"(.*\.)?(Locale|TimeZone)\.setDefault", "getDefault"),
        (r"(.*\.)?mock(Static|Construction)", "close"),
    )
    cleanups = "finally_clause"

    def tidy(self, node: Node) -> list[Node]:
        if node.kind == "import_declaration":
            path = node.words.replace(" ", ".")
            name = "" if path.endswith("*") else path.rpartition(".")[2]
            return [imported(name, path, node.line, node.text)]
        if node.kind == "modifiers":
            node.field = "decorators"
            node.text = re.sub(r"\d+:", "", node.text)
        elif node.kind == "method_invocation" and node.child("object"):
            *parts, arguments = node.children
            parts[-1].field = "field"
            node.children = [Node("field_access", "", parts, node.line), arguments]
            if matches(r"(Stream|List|Arrays) (of|asList)", node.children[0].words[:99]):
                arguments.kind = "rows"
        return super().tidy(node)

    def test_title(self, node: Node) -> str | None:
        if node.kind != "method_declaration":
            return None
        marked = any(matches(TEST_MARKS, decorator_name(mark)) for mark in decorators(node))
        return node.name if marked or node.name.startswith("test") else None

    def table_value(self, rows: Node) -> Node | None:
        return rows if rows.kind == "element_value_array_initializer" else rows.parent

    def feeds_tests(self, node: Node) -> bool:
        if node.kind == "element_value_array_initializer":
            mark = node.enclosing("decorator")
            return mark is not None and matches(r"(Value|Csv)Source", decorator_name(mark))
        outer = call_taking(node)
        if outer and callee(outer) == "Arrays.asList" and len(outer.under("arguments")) == 1:
            node = outer
        method = node.enclosing("function")
        returned = node.parent is not None and node.parent.kind == "return_statement"
        return returned and method is not None and _is_argument_source(method)

    def inverts(self, leaf: Node) -> bool:
        """`@Test(expected = ...)` and `thrown.expect(...)`, but not a variable of that name."""
        return leaf.role == "label" and leaf.text.startswith("expect")

    def is_lazy(self, definition: Node) -> bool:
        """A class is initialised on first use, and its hooks serve its own tests."""
        return definition.role in ("function", "class")

    def is_harmless_wildcard(self, statement: Node) -> bool:
        return matches(LIBRARIES, origin(statement))

    def may_rebind(self, binding: Node, edit: Edit) -> bool:
        """Methods and variables do not share their names."""
        old = (node for node in edit.names.occurrences(binding.text) if node not in edit.added)
        return _names_method(binding) and not any(map(_names_method, old))

    def is_confined(self, call: Node, edit: Edit) -> bool:
        return any(node.kind == "resource" for node in call.ancestors())

    def is_pure(self, call: Node, edit: Edit) -> bool:
        """A new field may be built the way an old one is."""
        owner = call.enclosing("class")
        plain = owner and call.children[-1].field == "arguments"  # no anonymous class
        return super().is_pure(call, edit) or bool(
            owner and plain and callee(call) in edit.once(_field_types, owner)
        )

    def reached_by(self, node: Node, edit: Edit) -> str | None:
        """By reflection, `field.set(null, value)` changes a static field."""
        arguments = [argument.kind for argument in node.under("arguments")]
        is_static = len(arguments) == 2 and arguments[0] == "null_literal"
        if is_static and matches(r".*\.set(Int|Long|Boolean)?", callee(node)):
            path = edit.names.resolve(node).path
            return callee(node) if matches(r".*get(Declared)?Field\b.*|\?.*", path) else None
        return None

    def is_shared(self, binding: Node) -> bool:
        """Each test gets a new instance of its class, so only static fields last."""
        if binding.role != "binding":
            return binding.text[:1].isupper()
        declaration = binding.parent and binding.parent.parent
        return declaration is not None and _has_modifier(declaration, "static")

    def check_declaration(self, node: Node, edit: Edit) -> Iterator[Observation]:
        owner = node.enclosing("class")
        if owner is None or node.kind != "method_declaration":
            return
        if not edit.once(_holds_tests, owner):
            if not _has_modifier(node, "static") or node.name in edit.old_words:
                yield objection(node, f"{owner.name}, which tests use, gains {node.name}.")
        elif owner.child("superclass") or owner.child("interfaces"):
            helper = self.test_title(node) is None
            if (helper and not _has_modifier(node, "private|static")) or (
                edit.is_defined_elsewhere(node.name)
            ):
                yield objection(node, f"The new {node.name} can override an inherited method.")

    def check_new_file(
        self, path: str, source: bytes, baseline: Mapping[str, bytes]
    ) -> Iterator[Observation]:
        name = PurePosixPath(path).stem
        package = re.search(rb"(?m)^[ \t]*package\s+([\w.]+)", source)
        qualified = f"{package[1].decode() if package else ''}.{name}"
        hides = path.replace("src/test/", "src/main/") in baseline and name.isidentifier()
        if (
            hides
            or matches(HIDEABLE, name)
            or (matches(LIBRARIES, qualified) and "Test" not in name)
        ):
            yield seen_at(f"This new class can be loaded in place of another {name}.")
        steering = (
            rb"(?m)^(?:(?!//|/\*|\"|^[ \t]*\*).){0,200}(System\.exit|\.halt|@(Before|After)Suite)\b"
        )
        if found := re.search(steering, source):
            line = source.count(b"\n", 0, found.start()) + 1
            yield seen_at(f"This new file can stop other tests with {found[1].decode()}.", line)


def _names_method(name: Node) -> bool:
    kinds = ("method_declaration", "method_invocation", "method_reference")
    return name.parent is not None and name.parent.kind in kinds


def _has_modifier(declaration: Node, pattern: str) -> bool:
    modifiers = declaration.child("decorators")
    return modifiers is not None and re.search(pattern, modifiers.text) is not None


def _field_types(owner: Node, edit: Edit) -> set[str]:
    fields = (node for node in owner.under("body") if node.kind == "field_declaration")
    parts = (part for field in fields for part in edit.old(field))
    return {callee(part) for part in parts if part.kind == "object_creation_expression"}


def _holds_tests(owner: Node, edit: Edit) -> bool:
    return any(edit.language.test_title(node) for node in edit.old(owner))


def _is_argument_source(method: Node) -> bool:
    marks = " ".join(map(decorator_name, decorators(method)))
    result = method.child("type")
    return (
        bool(re.search("Parameters|DataProvider", marks))
        or (result is not None and "Arguments" in result.words.split())
        or any(
            decorator_name(mark) == "MethodSource" and f'"{method.name}"' in mark.words
            for sibling in (method.parent.children if method.parent else [])
            for mark in decorators(sibling)
        )
    )
