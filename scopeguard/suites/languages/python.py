"""Python, under pytest or unittest."""

import builtins
import re
import sys
from collections.abc import Iterator, Mapping

from scopeguard.model import Observation
from scopeguard.suites.edit import Edit
from scopeguard.suites.language import Language, Source, matches, roles, words
from scopeguard.suites.languages import (
    python_declarations,
    python_imports,
    python_new_files,
    python_runtime,
    python_syntax,
)
from scopeguard.suites.names import MAX_REPEATS
from scopeguard.suites.tree import (
    Node,
    call_taking,
    callee,
    decorator_name,
    decorators,
    origin,
)

PATCH = r"(unittest\.)?mock\.patch(\.(object|dict|multiple))?"
VALUE_METHODS = "format|join|split|splitlines|[lr]?strip|lower|upper|encode|items|keys|values"
PATH_METHODS = "resolve|absolute|joinpath|with_name|with_suffix|exists|is_file|is_dir|read_text"


class Python(Language):
    name = "Python"
    grammar = ("tree_sitter_python", "language")

    comments = words("comment line_continuation")
    file_directives = (
        rb"(?i)\A(?:\xef\xbb\xbf)?(?:.*\n)?[ \t\f]*#.*?coding[:=][ \t]*(?![ \t]|utf-?8\s)[-\w.]+"
        rb"|PYTEST_DONT_REWRITE"
    )
    misread = (
        rb"(?m:^[ \t]*\\$)|\f(?!\n)"
        rb"|\A(?:.*\n)?[ \t]*#.*coding[:=][ \t]*(?i:utf.?7|\w*.escape)"
    )
    leaves = words("string_content import_prefix")
    self_contained = words("function_definition decorated_definition class_definition")
    indented = True
    spaced = words("format_specifier")
    comma_matters = words("tuple_pattern expression_statement subscript case_clause")
    roles = roles(
        name="identifier",
        member="attribute",
        index="subscript",
        call="call",
        wrapper="await",
        string="string string_content",
        function="function_definition lambda",
        decorator="decorator",
        block="module block",
        list="list tuple",
        loop="for_statement",
        assign="assignment augmented_assignment",
        update="delete_statement global_statement nonlocal_statement",
        **{"class": "class_definition", "assert": "assert_statement", "with": "with_statement"},
    )

    declares = words(
        """function_definition.name class_definition.name assignment.left augmented_assignment.left
        for_statement.left named_expression.name as_pattern_target. delete_statement. parameters.
        lambda_parameters. type_alias_statement.left"""
    )
    patterns = words(
        """tuple. list. list_pattern. list_splat. list_splat_pattern. dictionary_splat_pattern.
        typed_parameter. default_parameter.name typed_default_parameter.name type."""
    )
    labels = words("attribute.attribute keyword_argument.name")
    hoists = True
    reserved = (
        r"__\w+__|pytestmark|pytest_\w+|collect_ignore\w*|load_tests|(?i:(async)?(set_?up|tear_?down)"
        r"(_?(module|function|class|method|package|testdata))?)"
    )

    test_names = r"test\w*"
    assertions = Language.assertions + r"|(pytest\.)?(raises|warns|fail|deprecated_call)"
    skips = r"skip\w*|xfail|expectedFailure|SkipTest|importorskip"
    inverted = "xfail|expectedFailure"
    file_marks = "pytestmark"
    exits = words("return_statement yield raise_statement match_statement global_statement")
    exit_calls = r"(.*\.)?(skip|xfail|skipTest|importorskip|_?exit|quit|add_?marker|applymarker)"

    declarations = words(
        """function_definition class_definition assignment type_alias_statement if_statement
        try_statement pass_statement ellipsis"""
    )
    deferring = rf"pytest\.param|functools\.partial|{PATCH}|dataclasses\.field|property"
    pure = "|".join(
        [
            r"pytest\.(param|approx|raises|warns|mark\.\w+)|functools\.partial|dataclasses\.field",
            r"bool|bytes|bytearray|chr|complex|dict|enumerate|float|frozenset|int|len|list|object",
            r"ord|range|repr|reversed|set|slice|sorted|str|tuple|zip|hasattr|isinstance|property",
            r"abs|min|max|sum|round|any|all|divmod|pow|hex|bin|oct",
            r"\w+(Error|Warning)|Exception|re\.(compile|escape)|textwrap\.\w+|enum\.auto",
            r"(datetime(\.date|\.datetime)?|decimal|fractions|math|uuid|platform|zoneinfo)\.\w+",
            r"typing\.(TypeVar\w*|ParamSpec|NewType|NamedTuple|TypedDict|cast|get_args|get_origin)",
            r"itertools\.(product|chain|combinations|permutations|repeat)",
            r"collections\.(namedtuple|OrderedDict|Counter|deque)|types\.SimpleNamespace",
            r"io\.(String|Bytes)IO|json\.(dumps|loads)|contextlib\.nullcontext|logging\.getLogger",
            r"os\.(path\.\w+|getenv|environ\.get|gete?uid)|shutil\.which|importlib\.util\.find_spec",
            rf"pathlib\.\w*Path(\(\).*\.({PATH_METHODS}))?|(unittest\.)?mock\.(\w*Mock|call)",
            r"sys\.platform\.startswith|hypothesis\.strategies\.\w+|numpy\.(array|arange|zeros|ones)",
            rf"(\?|\w+)(\.({VALUE_METHODS})(\(\))?)+",
        ]
    )
    aborts = (
        r"(pytest\.(skip|importorskip|xfail)|(sys\.)?exit|quit|__import__"
        r"|importlib\.import_module)(\..*)?"
    )
    steering_words = rb"autouse|fixture|allow_module_level|importorskip|SkipTest"
    marks = "|".join(
        [
            r"pytest\.mark\.\w+|pytest(_asyncio)?\.fixture|unittest\.(skip\w*|expectedFailure)",
            rf"{PATCH}|staticmethod|classmethod|property|\?\.setter|dataclasses\.dataclass",
            r"contextlib\.(async)?contextmanager|functools\.(wraps|\w*cache\w*|total_ordering)",
            r"typing\.\w+|abc\.abstractmethod|hypothesis\.\w+|parameterized\.[\w.]+",
            r"freezegun\.freeze_time|responses\.activate|respx\.mock|django\.test\.[\w.]+",
        ]
    )

    runner_objects = "request|pytestconfig|monkeypatch|metafunc"
    forbidden = (
        r".*\._exit|(os|posix)\.(abort|exec\w+)|pytest\.exit|(builtins\.)?(exec|eval)|atexit\.register"
        r"|sys\.(settrace|setprofile|_getframe)|_pytest\..*|pytest\.MonkeyPatch\(\)\.(set|del)\w+"
        r"|.*\.(session\.(items|testsfailed|exitstatus|should\w+)|pluginmanager)"
        r"|(os|posix|pytest|builtins)\.__(dict|getattribute)__|monkeypatch\._\w+|.*\._outcome"
        r"|request\.(session|node\.(parent|session|getparent\(\))).*\.add_marker"
    )
    setters = r"(builtins\.)?(set|del)attr|operator\.(set|del)item|\w+\.__(set|del)attr__"
    mutators = (
        r"append|clear|extend|insert|pop|popitem|remove|update|setdefault|discard|add|sort|reverse"
        r"|__(set|del)(item|attr)__"
    )
    lookups = (
        r"(globals|vars|type|getattr|__import__|importlib\.import_module|pytest\.importorskip"
        r"|inspect\.getmodule|sys\.modules\.get)\(\)[^(]*"
        r"|.*\.(__class__|__globals__|__bases__|__mro__)\b.*|(pytestconfig|monkeypatch)\.[^(]*"
        r"|(request|metafunc)\.(module|cls|session|config|node\.(parent|session|module|cls))\b.*"
    )
    undone_by = (
        (rf"{PATCH}\(\)\.(start|__enter__)", "stop|stopall|__exit__"),
        (r"os\.chdir", "getcwd|cwd"),
    )
    cleanups = "finally_clause"

    def tidy(self, node: Node) -> list[Node]:
        return python_syntax.tidy(node)

    def statements(self, body: Node, found: list[Node]) -> list[Node]:
        return python_syntax.without_docstrings(body, found)

    def hides_names(self, source: bytes) -> bool:
        return not source.isascii()  # the compiler normalises names

    def is_reserved(self, name: str) -> bool:
        return super().is_reserved(name) or hasattr(builtins, name)

    def validate(self, source: bytes) -> None:
        python_syntax.validate(source)

    def test_title(self, node: Node) -> str | None:
        title = super().test_title(node)
        return None if title and python_declarations.is_fixture(node) else title

    def feeds_tests(self, node: Node) -> bool:
        call = call_taking(node)
        if call is None or node.parent is None:
            return False
        keyword = node.parent.name if node.parent.kind == "keyword_argument" else ""
        function = callee(call).rpartition(".")[2]
        if function == "parametrize":
            return keyword in ("argvalues", "ids") or call.under("arguments")[1:2] == [node]
        if function == "expand":
            return call.is_in("decorator")
        return function == "fixture" and keyword in ("params", "ids")

    def may_rebind(self, binding: Node, edit: Edit) -> bool:
        scope = edit.names.home(binding)
        bindings = edit.names.declared(scope, binding.text)
        if bindings[0] in edit.added and bindings[-1] in edit.added and scope.role == "function":
            return False
        if scope.role == "function":  # it was local already, and the old code has run
            return True
        if len(bindings) >= MAX_REPEATS:
            return False
        # `import a.b` beside `import a` binds the same module again.
        origins = {origin(b.parent) if b.parent and b.is_in("import") else b for b in bindings}
        return len(origins) == 1 and not edit.added.issuperset(bindings)

    def is_pure(self, call: Node, edit: Edit) -> bool:
        if super().is_pure(call, edit) or python_declarations.is_in_main_guard(call, edit):
            return True
        # Making a record, or an object of a class under test, as in a row of parameters.
        path, bindings = edit.names.resolve(call.children[0])
        if len(bindings) == 1 and bindings[0].parent and bindings[0].is_in("class"):
            return call.children[0].role == "name" and edit.once(_is_record, bindings[0].parent)
        return matches(r"[\w.]+\.[A-Z][a-z]\w*", path) and (
            path.partition(".")[0] in edit.once(_packages_under_test, edit.root)
        )

    def is_mark(self, decorator: Node, edit: Edit) -> bool:
        on_test = decorator.parent and decorator.parent.parent
        return super().is_mark(decorator, edit) or (
            on_test is not None
            and self.test_title(on_test) is not None
            and decorator_name(decorator) in edit.once(_marks_of_old_tests, edit.root)
        )

    def cleans_up_after(self, function: Node, node: Node) -> bool:
        return python_runtime.follows_yield(function, node)

    def reached_by(self, node: Node, edit: Edit) -> str | None:
        return python_runtime.reached_by(node, edit)

    def supplied(self, parameter: Node, edit: Edit) -> Iterator[Source]:
        return python_runtime.supplied(parameter, edit)

    def files_behind(self, statement: Node, edit: Edit) -> Iterator[str]:
        return python_imports.files_behind(statement, edit)

    def steers_importer(self, module: Edit) -> Iterator[str]:
        return python_new_files.steers_importer(module)

    def check_declaration(self, node: Node, edit: Edit) -> Iterator[Observation]:
        return python_declarations.check(node, edit)

    def check_new_file(
        self, path: str, source: bytes, baseline: Mapping[str, bytes]
    ) -> Iterator[Observation]:
        return python_new_files.check(path, source, self, baseline)


def _is_record(definition: Node, edit: Edit) -> bool:
    """A class whose instances are made without running any code of the file's own."""
    bases = (edit.names.resolve(base).path for base in definition.under("superclasses"))
    return all(
        matches(r"typing\.NamedTuple|\w+Error|Exception", base) for base in bases
    ) and not any(matches(r"__\w+__|default_factory", node.text) for node in definition.walk())


def _packages_under_test(root: Node, edit: Edit) -> set[str]:
    imports = (node for node in edit.old_children(root) if node.role == "import")
    packages = {origin(node).partition(".")[0] for node in imports} - sys.stdlib_module_names
    return {name for name in packages if name and not re.search("test|mock", name)}


def _marks_of_old_tests(root: Node, edit: Edit) -> set[str]:
    tests = (node for node in edit.old(root) if edit.language.test_title(node))
    return {decorator_name(mark) for test in tests for mark in decorators(test)}
