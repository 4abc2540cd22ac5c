"""Java, under JUnit or TestNG."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from scopeguard.suites.globs import Globs
from scopeguard.suites.language import Hazards, Import, Language, Runner, VersionFiles
from scopeguard.suites.syntax.grammar import Grammar, kinds

GRAMMAR = Grammar(
    name="java",
    queries=(Path(__file__).with_name("roles.scm"),),
    writes="(assignment_expression left: (_) @target) (update_expression (_) @target)",
    names=kinds("identifier type_identifier"),
    labels=kinds("this super"),
    blocks=kinds("program class_body block constructor_body"),
    scopes=kinds(
        """class_declaration record_declaration enum_declaration interface_declaration block
        method_declaration constructor_declaration lambda_expression for_statement catch_clause
        enhanced_for_statement try_with_resources_statement object_creation_expression"""
    ),
    comments=kinds("line_comment block_comment"),
    marks=kinds("annotation marker_annotation"),
    computing=Globs(
        "{binary,unary,instanceof,array_creation}_expression class_literal dimensions{,_expr}",
        "*_type type_arguments wildcard",
    ),
    strings=kinds("string_literal character_literal"),
    transparent=kinds("parenthesized_expression modifiers"),
    inert_marks=rb"@(SuppressWarnings|Override|SafeVarargs)\b",
    # The compiler reads these escapes first, so they can end a comment or a string.
    misread=(rb"\\(?<!\\\\)(?:\\\\){0,99}u+00(?i:0a|0d|22|2a|2f|5c)",),
)

LIBRARIES = Globs("{java,javax,junit}.* org.{junit,testng,assertj,hamcrest,mockito,opentest4j}*")
# A class in the tests' own package hides these, where they come from `java.lang` or a wildcard.
_HIDEABLE = Globs(
    "Test Assert Assertions Assume Assumptions Mockito String Object Objects Math System Integer",
    "List Arrays {Runtime,IllegalArgument,IllegalState,NullPointer,}Exception AssertionError",
)


def locate(imported: Import, path: str, _files: VersionFiles) -> Iterator[str]:
    module, found, _ = path.rpartition("src/test/")
    for name in (imported.path, imported.module) if found else ():
        for root in ("src/test/java", "src/main/java"):
            yield f"{module}{root}/{name.replace('.', '/')}.java"


def hides(path: str, text: bytes, baseline: VersionFiles) -> str | None:
    name = posixpath.basename(path).partition(".")[0]
    package = re.search(rb"(?m)^[ \t]*package\s+([\w.]+)", text)
    in_library = package and f"{package[1].decode()}.{name}" in LIBRARIES and "Test" not in name
    in_product = name.isidentifier() and baseline.has(path.replace("src/test/", "src/main/"))
    return f"another {name}" if in_library or in_product or name in _HIDEABLE else None


_TESTS = "Test ParameterizedTest RepeatedTest TestFactory TestTemplate Theory"

JUNIT = Runner(
    name="junit",
    signs=Globs("junit TestCase"),
    test_names=Globs("test*"),
    test_marks=Globs(_TESTS),
    group_names=Globs("*Test *Tests *TestCase *IT"),
    hook_names=Globs("setUp tearDown"),
    hook_marks=Globs("{Before,After}{,Each,All,Class}"),
    tables=Globs(
        "ValueSource({ints,longs,doubles,floats,shorts,bytes,chars,booleans,strings,classes})",
        "CsvSource({0,value}) MethodSource(name) @Parameters ->*<Arguments>",
    ),
    assertions=Globs("assert* *.assert* {*.,}fail verify* then*"),
    matchers=Globs("{Assert.,Assertions.,}assert[A-Z]*"),
    skips=Globs("Disabled* Enabled* Ignore assum{e,ing}[A-Z]* Tag Category expected"),
    exits=Globs("{*.,}{assume[A-Z]*,assumingThat,abort}"),
    inverted=Globs("expected expect expectMessage"),
    marks=Globs(
        *(f"{{*.,}}{name}" for name in _TESTS.split()),
        "{*.,}{Nested,DisplayName,Tag,Timeout,Disabled*,Enabled*,Ignore,*Source,TempDir,Mock,Captor}",
    ),
    pure=Globs("{*.,}{Arguments.of,arguments,Named.of,named,mock}"),
)
TESTNG = Runner(
    name="testng",
    hook_marks=Globs("{Before,After}{Method,Test,Suite,Groups}"),
    tables=Globs("@DataProvider"),
    skips=Globs("enabled"),
    inverted=Globs("expectedExceptions"),
)

HAZARDS = Hazards(
    forbidden=Globs(
        "{java.lang.,}{System.exit,Runtime.getRuntime().exit,Runtime.getRuntime().halt}",
        "{*.,}{Before,After}Suite",
    ),
    mutators=Globs("add addAll put putAll remove clear set setInt setLong setBoolean"),
    lasting=(
        (Globs("System.setProperty"), Globs("clearProperty setProperty")),
        (Globs("{*.,}{Locale,TimeZone}.setDefault"), Globs("setDefault")),
        (Globs("{*.,}mock{Static,Construction}"), Globs("close")),
    ),
    shared=Globs("*.get{Declared,}Field"),
    private=Globs("[a-z]*"),  # an inherited field, of the instance that this test has to itself
)

OBSERVERS = Globs(
    "*.{size,length,isEmpty,contains,containsKey,equals,toString,startsWith,endsWith,hashCode}",
    "*.{isPresent,getClass,getMessage} {*.,}{List,Set,Map}.of {*.,}Arrays.asList",
)

# What Kotlin shares.
JVM = Language(
    name="Java",
    grammar=GRAMMAR,
    runners=(JUNIT, TESTNG),
    hazards=HAZARDS,
    locate=locate,
    libraries=LIBRARIES,
    wildcards=LIBRARIES,
    directory_files=Globs("pom.xml build.gradle{,.kts}"),
    reserved=Globs("suite runTest runBare toString equals hashCode finalize"),
    selves=Globs("this"),
    location_words=Globs("getResource getResourceAsStream"),
    naming_words=Globs("TestName TestInfo Approvals"),
    observers=OBSERVERS,
    pure=OBSERVERS
    + Globs(
        "{*.,}{List,Set,Map,Stream,Optional,Duration,Local*,Instant,Path,Paths,Pattern}.*",
        "{*.,}{BigDecimal,BigDecimal.*,asList,Collections.empty*,Collections.singleton*,Object}",
        "{*.,}{ArrayList,ArrayDeque,HashMap,HashSet,LinkedHash*,String,StringBuilder,Atomic*}",
        "*Exception",
    ),
    marks=Globs("{*.,}{SuppressWarnings,SafeVarargs,Deprecated,Nullable}"),
    private=r"(?s)[^({=]*\b(private|static)\b",
    imports_run=False,
    lazy_classes=True,
    instance_fields=True,
    hoists=False,
    ordered=False,
    separate_methods=True,
)
JAVA = JVM.but(hides=hides, name_conditions=r"^Test|(?:Tests?|TestCase|IT)(?=\.java$)")
