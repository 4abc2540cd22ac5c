"""Python's grammar, and how its imports find their files."""

import ast
import posixpath
import re
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

from scopeguard.suites.globs import Globs
from scopeguard.suites.language import Import, VersionFiles
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.grammar import Grammar, kinds


def _plain_string(text: bytes) -> bytes:
    if re.fullmatch(rb"""(["'])[^"'\\\n]*\1""", text):
        return b'"%b"' % text[1:-1]
    return _parsed(text)


def _parsed(text: bytes) -> bytes:
    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.parse(b"(%b)" % text, mode="eval").body
        if isinstance(value, ast.Constant) and isinstance(value.value, str):
            return b'"%b"' % value.value.encode(errors="surrogatepass")
        return b"'" + ast.dump(value).encode(errors="surrogatepass")
    except (SyntaxError, ValueError, MemoryError):
        return b"'" + text


def _mend(text: bytes) -> bytes:
    """The grammar takes `type(a).b = c` for a type's definition, and `with (a,):` for a tuple."""
    text = re.sub(rb"type(?=[ \t\\\n]*\()", b"typE", text)
    return re.sub(rb"(with \(\n[^\n#]*),(?=\n *\):)", rb"\1 ", text)


GRAMMAR = Grammar(
    name="python",
    queries=(Path(__file__).with_name("roles.scm"),),
    writes="""
        (assignment left: [(attribute) (subscript) (pattern_list) (tuple_pattern) (list_pattern)]
          @target)
        (for_statement left: [(attribute) (subscript) (pattern_list) (tuple_pattern) (list_pattern)]
          @target)
        (for_in_clause left: [(attribute) (subscript) (pattern_list) (tuple_pattern) (list_pattern)]
          @target)
        (as_pattern_target [(attribute) (subscript) (tuple) (list) (parenthesized_expression)]
          @target)
        (augmented_assignment left: (_) @target)
        (delete_statement (_) @target)
        (global_statement (_) @target)
    """,
    names=kinds("identifier"),
    labels=kinds(""),
    blocks=kinds("module block"),
    scopes=kinds(
        """function_definition lambda class_definition list_comprehension set_comprehension
        dictionary_comprehension generator_expression"""
    ),
    comments=kinds("comment line_continuation"),
    flat=kinds("decorated_definition"),
    marks=kinds("decorator"),
    ignored=kinds("pass_statement"),
    patterns=kinds(
        """pattern_list tuple_pattern list_pattern expression_list list_splat_pattern
        dictionary_splat_pattern"""
    ),
    computing=Globs(
        "argument_list {comparison,binary,unary,not}_operator set slice expression_list type",
        "*_type type_parameter string_content interpolation format_* {else,elif}_clause",
    ),
    strings=kinds("string concatenated_string"),
    numbers=kinds("integer float"),
    transparent=kinds("parenthesized_expression with_clause"),
    singletons=kinds("tuple_pattern expression_statement subscript case_clause"),
    plain_string=_plain_string,
    plain_number=lambda text: text if text.isdigit() else _parsed(text),
    types=kinds("type"),
    untyped={"typed_parameter": "", "typed_default_parameter": "default_parameter"},
    file_directives=(
        rb"\A(?:.*\n)?[ \t\f]*#.*?coding[:=][ \t]*(?![ \t]|(?i:utf-?8)\s)[-\w.]+",
        rb"PYTEST_DONT_REWRITE",
    ),
    misread=(
        rb"\n[ \t]*\\\n",
        rb"\f(?!\n)",
        rb"\A(?:.*\n)?[ \t]*#.*coding[:=][ \t]*(?i:utf.?7|\w*.escape)",
    ),
    mend=_mend,
    line_comment=b"#",
    normal_names=True,
)


def imports(statement: Code) -> Iterator[Import]:
    parts = statement.children
    module = None
    if statement.kind != "import_statement":
        is_future = statement.kind == "future_import_statement"
        module = "__future__" if is_future else "".join(parts.pop(0).text.split())
    for part in parts:
        original, *alias = part.children if part.kind == "aliased_import" else [part]
        words = [word.text for word in original.children]
        name = alias[0].text if alias else "".join(words[:1])
        if module is None:
            yield Import(name, ".".join(words), "", ".".join(words) if alias else name, part)
        else:
            member = "".join(words) or "*"
            yield Import(name, module, member, f"{module}.{member}".lstrip("."), part)


def locate(imported: Import, path: str, files: VersionFiles) -> Iterator[str]:
    """The module itself, and then the packages that load before it."""
    dotted = imported.module.lstrip(".")
    level = len(imported.module) - len(dotted)
    if not level and dotted.partition(".")[0] in sys.stdlib_module_names:
        return
    words = [*filter(None, dotted.split(".")), *filter(None, [imported.member.strip("*")])]
    shortest = len(words) - bool(imported.member.strip("*"))  # the member may be no module
    for root in _roots(posixpath.dirname(path), level):
        found = [_module([*root, *words[:n]], files) for n in range(len(words), shortest - 1, -1)]
        if any(found):
            packages = (_module([*root, *words[:n]], files) for n in range(shortest - 1, 0, -1))
            yield from filter(None, (*found, *packages))
            return


def _roots(directory: str, level: int) -> Iterator[list[str]]:
    """Where an import may start, each as its directories. `level` counts its leading dots."""
    above = directory.split("/") if directory else []
    if not level:
        for depth in range(len(above), -1, -1):
            yield from ([*above[:depth], *inner] for inner in ([], ["src"], ["lib"]))
    elif level - 1 <= len(above):
        yield above[: len(above) - (level - 1)]


def _module(words: list[str], files: VersionFiles) -> str | None:
    paths = "/".join([*words, "__init__.py"]), "/".join(words) + ".py"
    return next(filter(files.has, paths), None)


def hides(path: str, _text: bytes, baseline: VersionFiles) -> str | None:
    """A runner puts a test's directory first on the import path, unless it is a package."""
    module = path.removesuffix(".py").removesuffix("/__init__")
    directory, name = posixpath.split(module)
    if name.startswith("test") or name.endswith("_test"):
        return None
    if baseline.has(f"{module}.py"):
        return f"the module {name}"
    if baseline.has(posixpath.join(directory, "__init__.py")):
        return None
    if name in sys.stdlib_module_names or name in ("pytest", "_pytest", "pluggy"):
        return f"the module {name}"
    if baseline.names_in(module):
        return None  # the directory could be imported already
    statement = re.compile(rb"(?m)^(from|import) %b\b" % re.escape(name.encode(errors="replace")))
    is_imported = any(map(statement.search, baseline.tests_mentioning(name).values()))
    return f"the module {name}" if is_imported else None
