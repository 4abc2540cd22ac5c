"""The grammars of JavaScript and TypeScript, and how their imports find their files."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from scopeguard.suites.globs import Globs
from scopeguard.suites.language import Import, VersionFiles
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.grammar import Grammar, blank_out, kinds

_HERE = Path(__file__).parent
_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json")


def _plain_string(text: bytes) -> bytes:
    return b'"%b"' % re.sub(rb"""(\\\\)|\\(["'])""", rb"\1\2", text[1:-1])


def _plain_number(text: bytes) -> bytes:
    is_decimal = re.fullmatch(rb"(0|[1-9]\d{0,14})?(\.\d{0,15})?([eE][-+]?\d{1,2})?", text)
    return repr(float(text)).encode() if is_decimal else text.lower()


def _mend(text: bytes) -> bytes:
    if b"<typeof import(" in text:
        text = blank_out(rb"""(?<=<)typeof import\((["'])[\w@./~#-]+\1\)(?=>)""", text)
    # An ampersand that starts no entity, in an attribute.
    return blank_out(rb"&(?=\w+=[^\s\"]*\")", text) if b'="' in text and b"&" in text else text


JAVASCRIPT = Grammar(
    name="javascript",
    queries=(_HERE / "roles.scm",),
    writes="""
        (assignment_expression left: (_) @target)
        (augmented_assignment_expression left: (_) @target)
        (update_expression argument: (_) @target)
        (unary_expression operator: "delete" argument: (_) @target)
        (for_in_statement !kind left: (_) @target)
    """,
    names=kinds(
        """identifier type_identifier shorthand_property_identifier
        shorthand_property_identifier_pattern import"""
    ),
    labels=kinds("property_identifier private_property_identifier this super"),
    blocks=kinds("program statement_block class_body"),
    scopes=kinds(
        """statement_block for_statement for_in_statement catch_clause function_declaration
        function_expression arrow_function method_definition generator_function
        generator_function_declaration class_declaration class abstract_class_declaration"""
    ),
    marks=kinds("decorator"),
    ignored=kinds("empty_statement"),
    patterns=kinds("object_pattern array_pattern rest_pattern"),
    computing=Globs(
        "arguments {binary,unary}_expression regex template_substitution computed_property_name",
        "else_clause jsx_* *_type type_* *_signature",
    ),
    strings=kinds("string"),
    numbers=kinds("number"),
    transparent=kinds("parenthesized_expression formal_parameters required_parameter"),
    # `(a?.b).c` throws where `a?.b.c` does not, and `("use strict")` is no directive.
    meant_parentheses=rb"""\((?:.*\?\.|\s*["']use )""",
    quoted_keys=kinds("pair"),
    spaced=kinds("template_string template_literal_type jsx_element"),
    plain_string=_plain_string,
    plain_number=_plain_number,
    directives=rb".*(@ts-(ignore|expect-error)|@vite-ignore|[@#]__PURE__)|///\s*<",
    file_directives=(rb"@(?:(?:jest|vitest)-environment|jsx|ts-nocheck|module-tag|flow)\b[^\n*]*",),
    # These end a line, and so a comment or a `return`, where the grammar does not.
    misread=(rb"\xe2\x80[\xa8\xa9]", rb"return[ \t]*/\*(?:(?!\*/).){0,999}\n"),
    mend=_mend,
)
TSX = JAVASCRIPT.but(
    name="tsx",
    queries=(_HERE / "roles.scm", _HERE / "types.scm"),
    types=kinds("type_annotation type_arguments type_parameters"),
    untyped={"as_expression": "", "satisfies_expression": "", "non_null_expression": ""},
)
TYPESCRIPT = TSX.but(name="typescript", queries=(*TSX.queries, _HERE / "casts.scm"))


def imports(statement: Code) -> Iterator[Import]:
    # Under `with { type: "text" }`, a name stands for something else.
    attributes = (code for code in statement.children if code.kind == "import_attribute")
    how = "".join(f" {word}" for code in attributes for word in re.findall(r"\w+", code.text))
    return (each._replace(member=each.member + how) for each in _imports(statement))


def _imports(statement: Code) -> Iterator[Import]:
    *_, source = statement.search("string")
    source = next((code for code in statement.children if code.role == "string"), source)
    module = (
        source.unquoted.removeprefix("node:") if source.unquoted != "node:test" else "node:test"
    )
    only_types = statement.text.startswith("import type ")
    stem = re.sub(r"\.[cm]?[jt]sx?$", "", module).rpartition("/")[2]
    found = False
    for code in statement.walk(lambda each: each.kind not in ("import_specifier", "pair_pattern")):
        words = [each.unquoted for each in code.children] or [code.text]
        if code.kind in (
            "import_specifier",
            "pair_pattern",
            "shorthand_property_identifier_pattern",
        ):
            # A runner's own names mean the same whether they are imported or global.
            path = (
                words[0]
                if re.search(r"^(vitest|@jest|@playwright|node:test|bun:)", module)
                else f"{stem}.{words[0]}"
            )
            is_type = only_types or code.text.startswith("type ")
            yield Import(words[-1], module, words[0], path, code, is_type)
        elif code.kind == "identifier" and code.text != "require":
            is_default = code.parent is not None and code.parent.kind == "import_clause"
            path = code.text if module == "node:test" else stem
            yield Import(code.text, module, "default" if is_default else "", path, code, only_types)
        else:
            continue
        found = True
    if not found:
        yield Import("", module, "*", stem, statement, only_types)


def locate(imported: Import, path: str, _files: VersionFiles) -> Iterator[str]:
    if imported.module.startswith("."):
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), imported.module))
        yield target
        yield from _spellings(re.sub(r"\.[cm]?[jt]sx?$", "", target))  # a.ts is imported as a.js


def hides(path: str, _text: bytes, baseline: VersionFiles) -> str | None:
    stem = posixpath.splitext(path)[0]
    if stem.endswith((".test", ".spec")) or not baseline.names_in(posixpath.dirname(path)):
        return None
    return next((rival for rival in _spellings(stem) if baseline.has(rival)), None)


def _spellings(stem: str) -> Iterator[str]:
    for index in ("", "/index"):
        yield from (f"{stem}{index}{suffix}".removeprefix("./") for suffix in _SUFFIXES)
