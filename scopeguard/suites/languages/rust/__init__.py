"""Rust, under `cargo test`."""

import re
from collections.abc import Iterator
from pathlib import Path

from scopeguard.suites.globs import Globs
from scopeguard.suites.language import Hazards, Import, Language, Runner, VersionFiles
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.grammar import Grammar, kinds


def _mend(text: bytes) -> bytes:
    """The grammar takes a macro that is called `str` for the type."""
    return re.sub(rb"str!(?<!\wstr!)", b"stR!", text)


GRAMMAR = Grammar(
    name="rust",
    queries=(Path(__file__).with_name("roles.scm"),),
    writes="(unsafe_block (block (_ (assignment_expression left: (_) @target))))",
    names=kinds("identifier type_identifier"),
    labels=kinds("field_identifier self super crate"),
    blocks=kinds("source_file declaration_list block"),
    scopes=kinds(
        "block function_item closure_expression mod_item impl_item trait_item for_expression"
    ),
    comments=kinds("line_comment block_comment"),
    marks=kinds("attribute_item"),
    ignored=kinds("empty_statement"),
    patterns=kinds("tuple_pattern slice_pattern mut_pattern ref_pattern reference_pattern"),
    computing=Globs(
        "arguments {binary,unary,range,tuple,struct,index,type_cast}_expression else_clause *_type",
        "{,shorthand_}field_initializer field_initializer_list type_arguments",
    ),
    strings=kinds("string_literal raw_string_literal char_literal"),
    transparent=kinds("parenthesized_expression"),
    singletons=kinds("tuple_expression tuple_pattern tuple_type token_tree"),
    token_lists=kinds("token_tree"),
    inert_marks=rb"#!?\[(allow|warn|deny|rustfmt::skip|track_caller)\b",
    mend=_mend,
)


def _imports(statement: Code) -> Iterator[Import]:
    return _use(statement.children[-1], [])


def _use(tree: Code, prefix: list[str]) -> Iterator[Import]:
    if tree.kind in ("use_list", "scoped_use_list"):
        *path, items = tree.children if tree.kind == "scoped_use_list" else [tree]
        prefix = prefix + [word for each in path for word in re.findall(r"\w+", each.text)]
        for item in items.children:
            yield from _use(item, prefix)
        return
    original, *alias = tree.children if tree.kind == "use_as_clause" else [tree]
    words = prefix + re.findall(r"\w+|\*", original.text)
    *module, member = words[:-1] if words[-1] == "self" and len(words) > 1 else words
    name = alias[0].text if alias else member.strip("*")
    yield Import(name, ".".join(module), member, ".".join([*module, member]), tree)


def _locate(imported: Import, path: str, _files: VersionFiles) -> Iterator[str]:
    """In the library beside the tests, whatever its crate is called."""
    crate = re.sub(r"(^|/)(src|tests)/.*", r"\1", path)
    first, *inner = imported.module.split(".")
    if first not in ("std", "core", "alloc", "super", "self"):
        stem = "/".join([f"{crate}src", *inner])
        yield from (f"{stem}.rs", f"{stem}/mod.rs", f"{stem}/lib.rs")


_TESTS = "test rstest test_case bench quickcheck wasm_bindgen_test"

CARGO = Runner(
    name="cargo",
    test_marks=Globs(_TESTS),
    assertions=Globs("{*.,}{assert*,debug_assert*,panic,eqnice}"),
    matchers=Globs("assert assert_eq assert_ne"),
    skips=Globs("ignore should_panic cfg cfg_attr"),
    inverted=Globs("should_panic"),
    marks=Globs(
        *(f"{{*.,}}{name}" for name in _TESTS.split()),
        "ignore should_panic case case.* fixture {*.,}serial",
    ),
)

RUST = Language(
    name="Rust",
    grammar=GRAMMAR,
    runners=(CARGO,),
    hazards=Hazards(
        forbidden=Globs("{*.,}process.exit libc.{_exit,exit} {*.,}panic.set_hook"),
        lasting=((Globs("{*.,}env.set_var"), Globs("remove_var set_var")),),
    ),
    imports=_imports,
    locate=_locate,
    directory_files=Globs("Cargo.toml"),
    name_conditions=r".+",  # a file is built only if a `mod` or Cargo names it
    reserved=Globs(
        "assert* debug_assert* panic unreachable matches vec format test",
        "Some None Ok Err Vec String Box Option Result drop std core",
    ),
    location_words=Globs("include_str include_bytes file module_path"),
    observers=Globs(
        "?.{len,is_empty,is_ok,is_err,is_some,is_none,contains,starts_with,ends_with,as_str}",
        "?.{to_string,as_ref,as_deref,unwrap,unwrap_err,clone,kind,vec,matches,format,to_owned}",
    ),
    marks=Globs(
        "cfg cfg_attr derive allow expect warn deny track_caller inline must_use serde repr doc",
        "rustfmt.skip default",
    ),
    unsafe_marks=r"\b(ctor|link_section|macro_use|macro_export|no_mangle|export_name|global_alloc)",
    extension="impl",
    closing="Ok(())",
    runs_at_load=False,
    imports_run=False,
    lazy_classes=True,
    ordered=False,
)
