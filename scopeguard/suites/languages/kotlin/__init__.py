"""Kotlin, under JUnit, TestNG, kotlin.test, Kotest or Spek."""

import re
from collections.abc import Iterator
from pathlib import Path

from scopeguard.suites.globs import Globs
from scopeguard.suites.language import FullName, Import, Runner, VersionFiles
from scopeguard.suites.languages import java
from scopeguard.suites.syntax.grammar import Grammar, kinds

_KEYWORDS = (
    b"as|break|class|continue|do|else|false|for|fun|if|in|interface|is|null|object|package|return"
    b"|super|this|throw|true|try|typealias|typeof|val|var|when|while"
)


def plain_names(text: bytes) -> bytes:
    """In backticks, a plain name is the same name."""
    return re.sub(rb"`(?!(?:%b)`)([A-Za-z_]\w*)`" % _KEYWORDS, rb" \1 ", text)


GRAMMAR = Grammar(
    name="kotlin",
    queries=(Path(__file__).with_name("roles.scm"),),
    writes="""(assignment left: (_) @target)
        (unary_expression argument: (_) @target operator: ["++" "--"])""",
    names=kinds("identifier"),
    labels=kinds("this_expression super_expression"),
    blocks=kinds("source_file class_body block lambda_literal"),
    scopes=kinds(
        """class_declaration object_declaration object_literal block catch_block
        function_declaration secondary_constructor anonymous_function lambda_literal
        for_statement"""
    ),
    comments=kinds("line_comment block_comment"),
    marks=kinds("annotation"),
    computing=Globs(
        "{binary,unary,is,in,range}_expression interpolation callable_reference *_type",
        "type_{arguments,projection}",
    ),
    strings=kinds("string_literal multiline_string_literal character_literal"),
    transparent=kinds("parenthesized_expression modifiers"),
    line_starts=kinds("+ -"),
    mend=plain_names,
    inert_marks=rb"@(Suppress|SuppressWarnings|OptIn)\b",
)

LIBRARIES = java.LIBRARIES + Globs("kotlin{,x}{,.*} assertk{,.*} io.{kotest,mockk}*")


def _sources(name: FullName, path: str) -> Iterator[str]:
    module = re.match(r"(.*?)src/(\w*)[tT]est\w*/", path)
    for sources in ("main", f"{module[2]}Main") if module else ():
        for folder, suffix in (("kotlin", "kt"), ("java", "kt"), ("java", "java")):
            yield f"{module and module[1]}src/{sources}/{folder}/{'/'.join(name)}.{suffix}"


def locate(imported: Import, path: str, _files: VersionFiles) -> Iterator[str]:
    return _sources(tuple(imported.path.split(".")), path)


def declares(name: FullName, path: str, files: VersionFiles) -> bool:
    """The tests' classes come first on the class path."""
    in_library = ".".join(name) in LIBRARIES and not re.search(r"\wTests?$", name[-1])
    return in_library or any(map(files.has, _sources(name, path)))


KOTLIN_TEST = Runner(
    name="kotlin.test",
    signs=Globs("kotlin"),
    hook_marks=Globs("{Before,After}Test"),
    assertions=Globs("expect *.should*"),
    matchers=Globs("assertThat().* *.should[BN]*"),
    exits=Globs("break continue"),
    inverted=Globs("ExpectedException"),
)
_CASES = "test it should {T,t}hen scenario"
_GROUPS = "describe context {G,g}iven When `when` feature group"
SPECS = Runner(
    name="kotest",  # and Spek
    test_calls=Globs(_CASES),
    group_calls=Globs(_GROUPS),
    hook_calls=Globs("{before,after}{Test,Each,EachTest,Group}"),
    skips=Globs("x{test,it,should,describe,context}"),
    pure=Globs(_CASES, _GROUPS),  # `test("a") { }` is two calls
)

HAZARDS = java.HAZARDS.but(
    constructs=Path(__file__).with_name("reach.scm"),
    forbidden=java.HAZARDS.forbidden + Globs("{kotlin.system.,}exitProcess"),
    lasting=(
        *java.HAZARDS.lasting,
        (Globs("{*.,}mockk{Object,Static,Constructor}"), Globs("unmockk{All,Object,Static}")),
        (Globs("{*.,}Dispatchers.setMain"), Globs("resetMain")),
    ),
)

_BUILDERS = Globs(
    "{list,set,map,array,sequence,byteArray,intArray,longArray}Of empty{List,Set,Map,Array} *.to",
    "*.{trimIndent,trimMargin}",
)

KOTLIN = java.JVM.but(
    name="Kotlin",
    grammar=GRAMMAR,
    runners=(java.JUNIT, java.TESTNG, KOTLIN_TEST, SPECS),
    hazards=HAZARDS,
    locate=locate,
    declares=declares,
    libraries=LIBRARIES,
    wildcards=LIBRARIES,
    reserved=java.JVM.reserved + Globs("invoke"),
    observers=java.OBSERVERS + _BUILDERS,
    pure=java.JVM.pure + _BUILDERS + Globs("mutable{List,Set,Map}Of lazy Regex Pair *.toRegex"),
    marks=Globs("{*.,}{Suppress,SuppressWarnings,OptIn,Deprecated,JvmStatic,JvmField,Throws}"),
    unsafe_marks=r"\b(Rule|ClassRule|RegisterExtension)\b",
    private=r"(?s)(?:@\S+\s+)*[^({=]*\bprivate\b",
    # To Kotest, `!` in front disables and `f:` focuses. Only a plain start is known to be neither.
    unsafe_titles=r'(?i)(?!"(?!f[:$\\])\w)',
    subtests=False,
    one_instance=Globs("PER_CLASS testng"),
)
