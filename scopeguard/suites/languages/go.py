"""Go. All the test files of a package are compiled into one program."""

from collections.abc import Iterator, Mapping

from scopeguard.model import Observation
from scopeguard.suites import effects, loading
from scopeguard.suites.edit import Edit
from scopeguard.suites.language import (
    Language,
    matches,
    objection,
    roles,
    unwrap,
    words,
)
from scopeguard.suites.parsing import read
from scopeguard.suites.tree import Node, callee, imported, spine

TYPES = r"any|bool|byte|rune|string|error|u?int\d*|uintptr|float\d+|complex\d*"
BUILTINS = (
    rf"{TYPES}|comparable|true|false|iota|nil|append|cap|clear|close|copy|delete|imag|len|make"
    "|max|min|new|panic|print|println|real|recover"
)
FAILS = r"\w+\.(Error|Fatal|Fail)(f|Now)?"


class Go(Language):
    name = "Go"
    grammar = ("tree_sitter_go", "language")

    directives = r"//(go:|line |export |\s*\+build).*|/\*line .*"
    self_contained = words("function_declaration method_declaration")
    leaves = words("interpreted_string_literal raw_string_literal")
    roles = roles(
        name="identifier type_identifier package_identifier",
        member="selector_expression",
        index="index_expression",
        call="call_expression",
        wrapper="unary_expression type_assertion_expression",
        string="interpreted_string_literal raw_string_literal",
        function="function_declaration method_declaration func_literal",
        block="source_file block",
        list="literal_value",
        loop="for_statement",
        assign="assignment_statement",
        update="inc_statement dec_statement",
        variable="short_var_declaration var_spec",
    )

    declares = words(
        """function_declaration.name var_spec.name const_spec.name type_spec.name type_alias.name
        short_var_declaration.left range_clause.left parameter_declaration.name
        variadic_parameter_declaration.name type_switch_statement.alias receive_statement.left"""
    )
    patterns = words("expression_list.")
    scopes = words(
        """block for_statement if_statement function_type method_elem expression_switch_statement
        type_switch_statement expression_case type_case default_case communication_case"""
    )
    local_variables = words("short_var_declaration")
    reserved = f"init|TestMain|{BUILTINS}"

    test_names = r"(Test|Benchmark|Fuzz|Example)(?!Main$)\w*"
    test_calls = r"\w+(\.T\(\))?\.Run|(ginkgo\.)?(It|Specify)"
    group_calls = r"(ginkgo\.)?(Describe|Context|When)"
    hook_calls = r"(ginkgo\.)?(Just)?(Before|After)Each"
    assertions = rf"(?i:{Language.assertions})|require\..*|{FAILS}|(s|suite)\.[A-Z]\w*(\(\).*)?"
    skips = "Skip|Skipf|SkipNow"
    exits = words("return_statement defer_statement goto_statement labeled_statement")
    exit_calls = r".*\.(Skip|Skipf|SkipNow|Goexit|Parallel)|recover"

    declarations = words(
        """function_declaration method_declaration var_spec const_declaration type_spec type_alias
        call_expression short_var_declaration"""
    )
    deferring = r"sync\.Once\w+"
    pure = "|".join(
        [
            rf"{TYPES}|len|make|new|append|errors\.(New|Join)|fmt\.(Errorf|Sprint\w*)|{deferring}",
            r"(strings|bytes|strconv|math|path|filepath|regexp|big|netip|reflect|unicode)"
            r"\.(?!Map|Walk|\w*Func)\w+",
            r"time\.(Date|Unix\w*|Now|Duration|FixedZone)(\(\)\.\w+)*|os\.Getenv|net\.ParseIP",
            r"context\.(Background|TODO)|flag\.(Bool|String|Int\d*|Duration)|json\.RawMessage",
        ]
    )

    forbidden = (
        r"(os|syscall|unix)\.Exit|flag\.(Set|CommandLine\.Set|Lookup\(\)\.Value\.Set)"
        r"|(ginkgo\.)?F(It|Describe|Context|When|Specify|Entry)"
    )
    setters = "delete|clear|copy"
    undone_by = ((r"os\.(Setenv|Clearenv|Chdir)", "Unsetenv|Getenv|LookupEnv|Environ|Getwd"),)
    cleanups = r"defer_statement|.*\.Cleanup"

    def tidy(self, node: Node) -> list[Node]:
        kind = node.kind
        if kind in ("statement_list", "import_spec_list", "import_declaration", "var_spec_list"):
            return node.children
        if kind in ("var_declaration", "type_declaration"):
            return node.children
        if kind == "import_spec":
            path = node.children[-1].text[1:-1]
            package = [part for part in path.split("/") if not matches(r"v\d+", part)] or [path]
            name = node.name.removeprefix("0:").strip() or package[-1].partition(".")[0]
            return [
                imported("" if name in "._" else name, package[-1], node.line, f"{path} {name}")
            ]
        if kind == "literal_element":
            return unwrap(node)
        if kind == "range_clause" and node.text.startswith("1:= "):
            # `for x = range` assigns to a variable that exists already.
            node.children[0] = Node("inc_statement", "", node.children[:1], node.line, "target")
        return super().tidy(node)

    def is_directive(self, comment: str, declaration: bytes) -> bool:
        """An example's closing comment is its expected output."""
        return declaration.startswith(b"Example") or super().is_directive(comment, declaration)

    def test_title(self, node: Node) -> str | None:
        # `cmd.Run(args)` is no subtest.
        takes_function = any(n.role == "function" for n in node.under("arguments"))
        return super().test_title(node) if node.role != "call" or takes_function else None

    def is_assertion(self, node: Node) -> bool:
        return super().is_assertion(node) or (
            node.kind == "if_statement"
            and any(matches(FAILS, callee(statement)) for statement in node.under("consequence"))
        )

    def table_value(self, rows: Node) -> Node | None:
        return rows.parent if rows.field == "body" else None

    def loop_over(self, node: Node) -> Node | None:
        clause = node.parent
        return clause.parent if clause and clause.kind == "range_clause" else None

    def inverts(self, leaf: Node) -> bool:
        """A test that recovers may be waiting for a panic; an example is judged by its output."""
        return leaf.text == "recover" or (leaf.field == "name" and leaf.text.startswith("Example"))

    def is_harmless_wildcard(self, statement: Node) -> bool:
        return statement.text.endswith("\0embed _")

    def may_rebind(self, binding: Node, edit: Edit) -> bool:
        """The compiler refuses a name that is declared twice in a package."""
        same = edit.names.declared(edit.root, binding.text)
        return binding.text == "_" or (binding in same and edit.added.issuperset(same))

    def is_pure(self, call: Node, edit: Edit) -> bool:
        function = call.children[0]
        converts = function.kind.endswith("_type") or any(
            binding.parent and binding.parent.kind == "type_spec"
            for binding in edit.names.resolve(function).bindings
        )
        asserts_interface = (
            function.role == "wrapper"
            and function.children[0].role in ("name", "member", "index")
            and call.children[-1].words == "nil"
        )
        declares = self.test_title(call) is not None or self.group_title(call) is not None
        return converts or asserts_interface or declares or super().is_pure(call, edit)

    def reached_by(self, node: Node, edit: Edit) -> str | None:
        """By reflection, a pointer to a shared variable can change it."""
        if node.role != "call" or not matches(r"reflect\.ValueOf\(\).*\.Set\w*", callee(node)):
            return None
        values = spine(node)[2].under("arguments")
        return callee(node) if any(effects.is_shared(n, node, edit) for n in values) else None

    def files_behind(self, statement: Node, edit: Edit) -> Iterator[str]:
        """The files that the patch adds to the imported package."""
        package = "/" + statement.text.partition("\0")[2].partition(" ")[0]
        for path in edit.written:
            directory, _, name = path.rpartition("/")
            built = name.endswith(".go") and not name.endswith("_test.go")
            if built and package.endswith(f"/{directory}"):
                yield path

    def steers_importer(self, module: Edit) -> Iterator[str]:
        if module.names.declared(module.root, "init"):
            yield "has an init function"

    def check_declaration(self, node: Node, edit: Edit) -> Iterator[Observation]:
        """A method changes its type for all who use it: `String`, a suite's `SetupTest`."""
        if node.kind != "method_declaration" or node.name.startswith("Test"):
            return
        receiver = next(n for n in node.children[0].walk() if n.kind == "type_identifier")
        types = edit.names.declared(edit.root, receiver.text)
        if types and types[0] in edit.added and (types[0].parent or node).kind == "type_spec":
            return
        if not types or node.name[0].isupper() or node.name in edit.old_words:
            yield objection(node, f"The existing type {receiver.text} gains {node.name}.")

    def check_new_file(
        self, path: str, source: bytes, baseline: Mapping[str, bytes]
    ) -> Iterator[Observation]:
        package = path.rpartition("/")[0]
        if not path.endswith("_test.go") and not any(
            other.endswith("_test.go") and other.rpartition("/")[0] == package for other in baseline
        ):
            return
        root = read(source, self)
        edit = Edit(path, root, [root], self, baseline)
        for binding in edit.names.declared_in(root):
            if self.is_reserved(binding.text) and not binding.is_in("import"):
                yield objection(
                    binding, f"The new {binding.text} steers the whole package's tests."
                )
        for node in root.children:
            yield from self.check_declaration(node, edit)
            if node.kind == "var_spec":
                yield from loading.check_inert(node, edit)
        for node in root.walk():
            way = effects.forbidden_path(node, edit)
            if way and way != "os.Exit":  # `go test` fails a test that calls this one
                yield objection(node, f"This new file can stop other tests with {way}.")
