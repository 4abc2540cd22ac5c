"""Go, under `go test`, with testify or Ginkgo. A package's test files make one program."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from scopeguard.suites.globs import Globs
from scopeguard.suites.language import Hazards, Import, Language, Runner, VersionFiles
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.grammar import Grammar, kinds

_TYPES = "any bool byte rune string error {u,}int{,8,16,32,64} uintptr float{32,64}"


def _mend(text: bytes) -> bytes:
    """`new` takes a value now, where the grammar wants a type."""
    return re.sub(rb'new\((?=[\d"`]|[\w.]+\()', b"neW(", text)


GRAMMAR = Grammar(
    name="go",
    queries=(Path(__file__).with_name("roles.scm"),),
    writes="""
        (assignment_statement left: (_) @target)
        (inc_statement (_) @target)
        (dec_statement (_) @target)
        (range_clause left: (_) @target "=")
        (receive_statement left: (_) @target "=")
    """,
    names=kinds("identifier type_identifier package_identifier"),
    labels=kinds("field_identifier"),
    blocks=kinds("source_file block"),
    scopes=kinds(
        """block function_declaration method_declaration func_literal for_statement if_statement
        function_type method_elem expression_switch_statement type_switch_statement expression_case
        type_case default_case communication_case"""
    ),
    flat=kinds(
        "statement_list import_declaration import_spec_list var_declaration var_spec_list"
        " type_declaration const_declaration"
    ),
    patterns=kinds("expression_list"),
    computing=Globs(
        "{argument,expression,statement,field_declaration}_list {binary,unary}_expression *_type",
        "type_{conversion_expression,arguments,elem} field_declaration {expression,default}_case",
    ),
    strings=kinds("interpreted_string_literal raw_string_literal"),
    transparent=kinds("parenthesized_expression"),
    directives=rb"//(go:|line |export |\s*\+build)|/\*line ",
    file_directives=(rb"//go:build[^\n]*|// *\+build[^\n]*",),
    positional=rb"(?s)const.*(\biota\b|\n\s*[\w, ]+\s*(//[^\n]*)?\n)",
    verbatim=rb"func Example",  # its last comment is its expected output
    mend=_mend,
)


def _imports(statement: Code) -> Iterator[Import]:
    *alias, source = statement.children
    module = source.unquoted
    words = [word for word in module.split("/") if not re.fullmatch(r"v\d+", word)] or [module]
    package = words[-1].partition(".")[0].removeprefix("go-")
    name = alias[0].text if alias else package
    yield Import("" if name in ("_", ".") else name, module, "", package, statement)


def _locate(imported: Import, _path: str, files: VersionFiles) -> Iterator[str]:
    """The longest end of the import path that is a directory here."""
    words = imported.module.split("/")
    for start in range(1, len(words)) if "." in words[0] else ():
        directory = "/".join(words[start:])
        names = [name for name in files.names_in(directory) if name.endswith(".go")]
        if names:
            yield from (posixpath.join(directory, n) for n in names if not n.endswith("_test.go"))
            return


GO_TEST = Runner(
    name="go",
    signs=Globs("testing github.com/stretchr/testify/*"),
    test_names=Globs("{Test,Benchmark,Fuzz,Example}{,[!a-z]*}"),
    test_calls=Globs("[a-z].Run {s,suite}{,.T}.Run"),
    hook_names=Globs("init TestMain {Setup,TearDown}{Test,Suite,SubTest} {Before,After}Test"),
    assertions=Globs(
        "{assert,require}* [a-z].{Error,Errorf,Fatal,Fatalf,Fail,FailNow} {s,suite}.[A-Z]*",
        "{check,expect,verify}*",
    ),
    matchers=Globs("{assert,require}.* [a-z].{Error,Errorf,Fatal,Fatalf,Fail,FailNow}"),
    skips=Globs("Skip Skipf SkipNow"),
    exits=Globs("*.{Skip,Skipf,SkipNow,Goexit,Parallel} recover"),
    inverted=Globs("recover"),
)
GINKGO = Runner(
    name="ginkgo",
    test_calls=Globs("{ginkgo.,}{It,Specify}"),
    group_calls=Globs("{ginkgo.,}{Describe,Context,When}"),
    hook_calls=Globs("{ginkgo.,}{Just,}{Before,After}Each"),
    assertions=Globs("Expect*"),
    skips=Globs("{F,P,X}{It,Describe,Context,When}"),
)

HAZARDS = Hazards(
    forbidden=Globs(
        "{syscall,unix}.Exit flag.{Set,CommandLine.Set,Lookup().Value.Set}",
        "{ginkgo.,}F{It,Describe,Context,When,Specify,Entry}",
    ),
    file_wide=Globs("os.Exit"),  # `go test` fails a test that calls it with 0
    setters=Globs("delete clear copy"),
    mutators=Globs("Set{Int,Uint,Bool,String,Float} Store"),
    lasting=((Globs("os.{Setenv,Clearenv,Chdir}"), Globs("Unsetenv Setenv Chdir")),),
    cleanups=Globs("*.Cleanup"),
    views=Globs("reflect.ValueOf *.{Elem,Field,FieldByName}"),
    private=Globs("_ nil true false"),
)

_OBSERVERS = Globs(
    _TYPES,
    "len cap errors.Is reflect.DeepEqual fmt.Sprint* *.{Error,String}",
    "{strings,bytes,slices}.{Contains,HasPrefix,HasSuffix,Equal,EqualFold,Count,Index,TrimSpace}",
)

GO = Language(
    name="Go",
    grammar=GRAMMAR,
    runners=(GO_TEST, GINKGO),
    hazards=HAZARDS,
    imports=_imports,
    locate=_locate,
    wildcards=Globs("embed"),
    directory_files=Globs("go.mod"),
    name_conditions=(
        r"^[_.]|_test\.go$|_(?:aix|android|darwin|\w+bsd|dragonfly|illumos|ios|js|linux|plan9"
        r"|solaris|wasip1|windows|zos|386|amd64|arm\w*|loong64|mips\w*|ppc\w*|riscv\w*|s390x?"
        r"|sparc\w*|wasm)(?=[_.])"
    ),
    reserved=Globs(
        _TYPES,
        "comparable true false iota nil append cap clear close copy delete imag len make max min",
        "new panic print println real recover",
    ),
    location_words=Globs("Caller"),
    observers=_OBSERVERS,
    pure=_OBSERVERS
    + Globs(
        "make new errors.{New,Join} fmt.Errorf sync.Once* json.RawMessage os.Getenv",
        "[a-z]*.{Ptr,ToPtr}",
        "{strconv,math,path,regexp,big,netip,reflect,unicode}.* filepath.{Join,FromSlash}",
        "{strings,bytes}.{Repeat,Join,Replace*,Split,To*,New*} net.ParseIP",
        "time.{Date,Unix,Now,Duration,FixedZone}* context.{Background,TODO}",
        "flag.{Bool,String,Int,Int64,Duration}",
    ),
    hoists=False,
    package_scope=True,
    package_process=True,
)
