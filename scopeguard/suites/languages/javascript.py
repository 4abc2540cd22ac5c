"""JavaScript and TypeScript, under Jest, Vitest, Mocha, Playwright or `node:test`."""

from collections.abc import Iterator, Mapping

from scopeguard.model import Observation
from scopeguard.suites import effects
from scopeguard.suites.edit import Edit
from scopeguard.suites.language import Language, matches, objection, roles, words
from scopeguard.suites.languages import (
    javascript_declarations,
    javascript_new_files,
    javascript_syntax,
)
from scopeguard.suites.languages.javascript_new_files import ENDS_RUN, FOCUS, HOOKS
from scopeguard.suites.tree import Node, call_taking, callee, dotted

MODIFIERS = (
    r"(\.(skip|only|todo|concurrent|sequential|serial|parallel|shuffle|fails?|failing|fixme)"
    r"|\.(each|for|skipIf|runIf|if)\(\))*"
)
TESTS = rf"([xf]?it|x?test|specify){MODIFIERS}"
GROUPS = rf"([xf]?describe|x?context|suite|test\.describe){MODIFIERS}"
FAKES = r"(vi|jest)\.fn(\(\)\.\w+)*|sinon\.(spy|fake)"
CALLBACK_METHODS = "map|flatMap|filter|forEach|find|some|every"


class JavaScript(Language):
    name = "JavaScript"
    grammar = ("tree_sitter_javascript", "language")

    directives = r".*(@ts-(ignore|expect-error)|@vite-ignore|[@#]__PURE__).*|///\s*<.*"
    file_directives = rb"@(?:(?:jest|vitest)-environment|jsx|ts-nocheck|module-tag|flow)\b[^\n*]*"
    # These end a line, and so a comment or a `return`, where the grammar does not.
    misread = rb"\xe2\x80[\xa8\xa9]|\breturn[ \t]*/\*(?:(?!\*/).){0,999}\n"
    self_contained = words("expression_statement")
    leaves = words("string regex import")
    spaced = words("template_string template_literal_type jsx_element")
    comma_matters = words("array array_pattern")
    roles = roles(
        name="identifier type_identifier shorthand_property_identifier"
        " shorthand_property_identifier_pattern",
        keyword="this import",
        member="member_expression",
        index="subscript_expression",
        call="call_expression new_expression",
        wrapper="await_expression non_null_expression as_expression satisfies_expression"
        " parenthesized_expression",
        string="string string_fragment",
        function="function_declaration function_expression arrow_function method_definition"
        " generator_function generator_function_declaration",
        decorator="decorator",
        block="program statement_block",
        list="array template_table",
        loop="for_in_statement",
        assign="assignment_expression augmented_assignment_expression",
        update="update_expression",
        variable="variable_declarator",
        export="export_statement",
        **{"class": "class_declaration class abstract_class_declaration"},
    )

    declares = words(
        """variable_declarator.name function_declaration.name generator_function_declaration.name
        class_declaration.name abstract_class_declaration.name enum_declaration.name
        interface_declaration.name type_alias_declaration.name formal_parameters.
        catch_clause.parameter for_in_statement.left"""
    )
    patterns = words(
        """object_pattern. array_pattern. rest_pattern. pair_pattern.value assignment_pattern.left
        object_assignment_pattern.left required_parameter.pattern optional_parameter.pattern"""
    )
    scopes = words("statement_block for_statement for_in_statement catch_clause")
    hoists = True
    local_variables = words("lexical_declaration")
    reserved = r"mocha(Hooks|Global\w+)|require|module|exports|undefined"

    test_calls = TESTS
    group_calls = GROUPS
    hook_calls = (
        rf"{HOOKS}|this\.(timeout|slow|retries)"
        r"|test\.(use|slow|setTimeout|skip|describe\.configure)"
    )
    assertions = (
        Language.assertions + r"|.*\.should\b.*|t\.(is|not|true|false|\w*[eE]qual|throws\w*)"
    )
    skips = "skip|skipIf|runIf|only|todo|fails|failing|fixme|[xf]it|xtest|[xf]describe"
    inverted = "fails|failing|assertions|hasAssertions|plan"
    exits = words("return_statement")
    exit_calls = r"done|(.*\.)?(skip|todo|fixme|assertions|plan)|test\.fail|t\.(end|pass)|pending"

    declarations = words(
        """lexical_declaration variable_declaration function_declaration class_declaration
        generator_function_declaration abstract_class_declaration interface_declaration
        type_alias_declaration enum_declaration export_statement call_expression if_statement
        for_in_statement statement_block"""
    )
    aborts = rf"{HOOKS}|test\.(skip|fixme|fail)"
    steering_words = rb"(?m)^(?:(?:test\.)?(?:before|after)\w*|(?:vi|jest)\.mock|expect\.extend)\("
    deferring = rf"{FAKES}|.*\.(each|for)"
    pure = "|".join(
        [
            FAKES,
            r"(it|test|describe)(\.\w+(\(\))?)*\.(each|for|skipIf|runIf|if)",
            r"Map|Set|WeakMap|WeakSet|Date|RegExp|URL|URLSearchParams|\w*Error|\w+Array|Array",
            r"Symbol|String|Number|BigInt|Boolean|TextEncoder|TextDecoder|encodeURI\w*|btoa|atob",
            r"Object\.(keys|values|entries|fromEntries|freeze)|JSON\.\w+|Math\.\w+|String\.raw",
            r"(Buffer|Array)\.from|expect\.(any\w*|\w+Containing|\w+Matching)",
            r"path(\.posix|\.win32)?\.\w+|url\.(URL|fileURLToPath|pathToFileURL)|os\.\w+",
            r"fs\.(readFileSync|existsSync|readdirSync)|require\.resolve|module\.createRequire",
            rf".*\.({CALLBACK_METHODS}|join|concat|slice|repeat|trim|split|replace(All)?|includes"
            r"|startsWith|endsWith|to(Upper|Lower)Case|toString)",
        ]
    )

    forbidden = (
        rf"{FOCUS}|{ENDS_RUN}|eval|process\.(removeAllListeners|on)"
        r"|(test\.)?expect\.(extend|add\w+|setState)|(process|it|test|describe|vi|jest|expect)\[\]"
        r"|(test\.)?(vi|vitest|jest)\.(mock|unmock|doMock|doUnmock|setMock|hoisted|unstable_\w+|setConfig"
        r"|retryTimes|enableAutomock)|mock\.module|chai\.use"
    )
    setters = (
        r"Object\.(assign|definePropert(y|ies)|setPrototypeOf|freeze)"
        r"|Reflect\.(set\w*|(define|delete)Property)"
    )
    mutators = r"push|pop|shift|unshift|splice|sort|reverse|clear|set|add|delete"
    lookups = (
        r"(require|import|Object\.getPrototypeOf|Reflect\.get)\(\)[^(]*"
        r"|.*\.(__proto__|constructor\.\w+|task\.(suite|file)|suite\.tasks)\b.*"
        r"|this\.(test|currentTest|runnable\(\))\.parent\b.*"
    )
    undone_by = (
        (r"(vi|jest)\.(spyOn|replaceProperty)", "mockRestore|restoreAllMocks|restore"),
        (r"vi\.stubGlobal", "unstubAllGlobals"),
        (r"vi\.stubEnv", "unstubAllEnvs"),
        (r"(vi|jest)\.useFakeTimers|vi\.setSystemTime", "useRealTimers"),
        (r"sinon\.(stub|replace|useFakeTimers)", "restore"),
    )
    cleanups = r"finally_clause|(.*\.)?(onTestFinished|after(Each|All)?|teardown)"

    def tidy(self, node: Node) -> list[Node]:
        return javascript_syntax.tidy(node)

    def feeds_tests(self, node: Node) -> bool:
        call = node.parent if node.kind == "template_table" else call_taking(node)
        return call is not None and matches(f"{TESTS}|{GROUPS}", callee(call) + "()")

    def loop_over(self, node: Node) -> Node | None:
        call = node.parent.parent if node.is_in("member") and node.parent else None
        return call if call and self.loop_body(call) else super().loop_over(node)

    def loop_body(self, node: Node) -> list[Node]:
        callback = node.under("arguments")[:1] if callee(node).endswith(".forEach") else []
        body = callback[0].child("body") if callback else None
        if body is None:
            return super().loop_body(node)
        return body.children if body.role == "block" else [body]

    def is_confined(self, call: Node, edit: Edit) -> bool:
        """A spy on the console, on the test's own object, or under `using`."""
        declaration = call.enclosing("variable")
        if declaration and "using" in declaration.text + (declaration.parent or call).text:
            return True
        if not matches(r".*\.(spyOn|stub)", callee(call)):
            return False
        target = call.under("arguments")[:1]
        return not any(dotted(n) != "console" and effects.is_shared(n, call, edit) for n in target)

    def is_pure(self, call: Node, edit: Edit) -> bool:
        arguments = call.under("arguments")
        path = edit.names.resolve(call.children[0]).path
        inline = any(argument.role == "function" for argument in arguments)
        if self.group_title(call) is not None or self.test_title(call) is not None:
            # A file may make its own `test`, with fixtures; a new one may be anything.
            bindings = edit.names.resolve(call.children[0]).bindings
            own = any(b not in edit.added and not b.is_in("import") for b in bindings)
            return (own or matches(rf"(.*\.)?({TESTS}|{GROUPS})", path)) and (
                _declares_one(call, self, inline)
            )
        if matches(rf".*\.({CALLBACK_METHODS})", path) and not inline:
            return [dotted(argument) for argument in arguments] in (["Boolean"], ["String"])
        return matches(self.pure, path) or javascript_declarations.makes_subject(call, edit)

    def reached_by(self, node: Node, edit: Edit) -> str | None:
        path = edit.names.resolve(node.children[0]).path if node.role == "call" else ""
        if matches(HOOKS, path) and path != "after":
            # Called from a test or a getter, a hook may still join the suite around it.
            groups = (n for n in node.ancestors() if n.role == "call" and self.group_title(n))
            return None if next(groups, None) in edit.added else path
        return path if path == "Function" else None

    def files_behind(self, statement: Node, edit: Edit) -> Iterator[str]:
        return javascript_new_files.files_behind(statement, edit)

    def steers_importer(self, module: Edit) -> Iterator[str]:
        return javascript_new_files.steers_importer(module)

    def check_declaration(self, node: Node, edit: Edit) -> Iterator[Observation]:
        return javascript_declarations.check(node, edit)

    def check_row(self, row: Node, edit: Edit) -> Iterator[Observation]:
        assert row.parent is not None
        # Rows are spread into arguments only while all are arrays; a heading names the columns.
        shapes = edit.once(_row_shapes, row.parent)
        if (shapes == {"array"} and row.kind != "array") or (
            row.kind == "template_row"
            and (row is row.parent.children[0] or _shape(row) not in shapes)
        ):
            yield objection(row, "A row of another shape changes how existing rows are read.")

    def check_new_file(
        self, path: str, source: bytes, baseline: Mapping[str, bytes]
    ) -> Iterator[Observation]:
        return javascript_new_files.check(path, source, self, baseline)


class TypeScript(JavaScript):
    name = "TypeScript"
    grammar = ("tree_sitter_typescript", "language_typescript")


class Tsx(TypeScript):
    grammar = ("tree_sitter_typescript", "language_tsx")


def _declares_one(call: Node, language: Language, inline: bool) -> bool:
    """Not `describe("a", helper)`, which runs the helper, or `test.skip(true)`, which skips all."""
    title, *rest = call.under("arguments")
    if language.group_title(call) is not None:
        return inline or not rest
    if matches(r"test\.(skip|fixme|fail)", callee(call)):
        return title.role != "function" and inline
    return True


def _shape(row: Node) -> str:
    return " ".join(n.kind for n in row.children) if row.kind == "template_row" else row.kind


def _row_shapes(table: Node, edit: Edit) -> set[str]:
    return {_shape(row) for row in edit.old_children(table)}
