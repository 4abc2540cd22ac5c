"""C#, under xUnit, NUnit or MSTest."""

import re
from pathlib import Path

from scopeguard.suites.globs import Globs
from scopeguard.suites.language import FullName, Hazards, Language, Runner, VersionFiles
from scopeguard.suites.syntax.grammar import Grammar, kinds

_CONDITIONS = rb"if|elif|else|endif"
_DIRECTIVES = _CONDITIONS + rb"|define|undef|error|warning|line|region|endregion|pragma|nullable"


def directives_as_comments(text: bytes) -> bytes:
    """A directive may stand between any two tokens, which no grammar can follow."""
    return re.sub(rb"(?m)^([ \t]*)#(?=[ \t]*(?:%b)\b)." % _DIRECTIVES, rb"\1//", text)


GRAMMAR = Grammar(
    name="csharp",
    queries=(Path(__file__).with_name("roles.scm"),),
    # An assignment right inside braces sets a member of the object that is being built.
    writes="""(assignment_expression left: (_) @target)
        (initializer_expression (assignment_expression left: (_) @own))
        (assignment_expression left: (tuple_expression (argument (_) @target)))
        (prefix_unary_expression ["++" "--"] (_) @target)
        (postfix_unary_expression (_) @target ["++" "--"])
        (argument ["ref" "out"] [(identifier) (member_access_expression)] @target)""",
    names=kinds("identifier implicit_parameter"),
    labels=kinds("this base predefined_type"),
    blocks=kinds("compilation_unit declaration_list block"),
    scopes=kinds(
        """namespace_declaration class_declaration record_declaration struct_declaration block
        interface_declaration method_declaration constructor_declaration local_function_statement
        lambda_expression anonymous_method_expression for_statement foreach_statement catch_clause
        using_statement delegate_declaration operator_declaration indexer_declaration"""
    ),
    comments=kinds("comment documentation_comment"),
    flat=kinds("file_scoped_namespace_declaration"),
    marks=kinds("attribute"),
    patterns=kinds("parenthesized_variable_designation"),
    computing=Globs(
        "{,bracketed_,type_}argument_list {collection,expression}_element interpolation* *_type",
        "{binary,prefix_unary,typeof,default,as,is,is_pattern,tuple,array_creation}_expression",
        "{conditional_access,member_binding,element_binding,anonymous_object_creation}_expression",
        "{constant,negated,type,relational}_pattern array_rank_specifier",
    ),
    strings=kinds(
        """string_literal verbatim_string_literal raw_string_literal character_literal
        interpolated_string_expression"""
    ),
    transparent=kinds("parenthesized_expression"),
    directives=rb"#[ \t]*(?:%b|define|undef|line)\b" % _CONDITIONS,
    conditional=rb"(?m)^[ \t]*(?P<sign>#)[ \t]*(?P<word>%b)\b" % _CONDITIONS,
    misread=(rb"\xc2\x85|\xe2\x80[\xa8\xa9]",),  # these end a line too
    mend=directives_as_comments,
)

LIBRARIES = Globs(
    "{System,Xunit,NUnit,Microsoft,FluentAssertions,Shouldly,Moq,NSubstitute}{,.*}",
)


def declares(name: FullName, _path: str, _files: VersionFiles) -> bool:
    """An attribute is used without its suffix, so a search for its name would not find it."""
    attribute = name[-1].removesuffix("Attribute")
    is_mark = attribute != name[-1] and attribute in _MARKS
    return is_mark or name[0] in ("Xunit", "NUnit")


_XUNIT_TESTS = "{,Skippable}{Fact,Theory}"
_NUNIT_TESTS = "Test TestCase TestCaseSource"
_MSTEST_TESTS = "TestMethod DataTestMethod"
_MARKS = Globs(
    _XUNIT_TESTS,
    _NUNIT_TESTS,
    _MSTEST_TESTS,
    "{Inline,Member,Class,Dynamic}Data DataRow Trait Collection Category TestCategory Description",
    "TestFixture TestClass Values ValueSource Range Ignore Explicit Timeout Repeat Retry Platform",
    "ExpectedException SetCulture SetUICulture Combinatorial Sequential Pairwise",
)

XUNIT = Runner(
    name="xunit",
    signs=Globs("Xunit IDisposable IAsyncLifetime IClassFixture"),
    test_marks=Globs("*Fact *Theory {Fact,Theory}Attribute"),
    hook_names=Globs("Dispose DisposeAsync InitializeAsync"),
    tables=Globs("#InlineData {nameof,MemberData}(name)"),
    assertions=Globs("{*.,}{,Classic,Collection,String}Assert.* *.Should* Assert[A-Z]* *.Verify*"),
    matchers=Globs("{,Classic,Collection,String}Assert.* *.Should*"),
    skips=Globs("Skip SkipWhen SkipUnless Trait Explicit"),
    exits=Globs("Skip.* Assert.Skip*"),
    marks=_MARKS,
)
NUNIT = Runner(
    name="nunit",
    signs=Globs("NUnit"),
    test_marks=Globs(_NUNIT_TESTS),
    hook_marks=Globs("{,OneTime}{SetUp,TearDown}{,Attribute}"),
    tables=Globs("#TestCase TestCaseSource(name)"),
    matchers=Globs("{Is,Has,Does,Contains}.*"),
    skips=Globs("Ignore Category Platform Assume Inconclusive Pass"),
    exits=Globs("{*.,}Assert.{Pass,Ignore,Inconclusive} {*.,}Assume.*"),
    inverted=Globs("ExpectedResult"),
    pure=Globs("TestCaseData*"),
)
MSTEST = Runner(
    name="mstest",
    test_marks=Globs(_MSTEST_TESTS),
    hook_marks=Globs("{Test,Class}{Initialize,Cleanup}{,Attribute}"),
    tables=Globs("#DataRow DynamicData(name)"),
    skips=Globs("TestCategory ExpectedException"),
    inverted=Globs("ExpectedException"),
)

HAZARDS = Hazards(
    constructs=Path(__file__).with_name("reach.scm"),
    forbidden=Globs("{System.,}Environment.{Exit,FailFast,ExitCode} *GetCurrentProcess().Kill"),
    mutators=Globs("Add AddRange TryAdd Insert Remove RemoveAt RemoveAll Clear SetValue"),
    lasting=(
        (Globs("{System.,}Environment.SetEnvironmentVariable"), Globs("SetEnvironmentVariable")),
        (Globs("{System.,}AppContext.SetSwitch"), Globs("SetSwitch")),
        (Globs("{*.,}Directory.SetCurrentDirectory"), Globs("SetCurrentDirectory")),
    ),
    shared=Globs("*.Get{Field,Property}"),
    private=Globs("[a-z]* _[a-z]* _"),  # an inherited field, of this test's own instance
)

OBSERVERS = Globs(
    "nameof *.{ToString,Equals,GetType,GetHashCode,Contains,ContainsKey,StartsWith,EndsWith,Trim}",
    "string.* Math.* TimeSpan.From*",
)

CSHARP = Language(
    name="C#",
    grammar=GRAMMAR,
    runners=(XUNIT, NUNIT, MSTEST),
    hazards=HAZARDS,
    declares=declares,
    libraries=LIBRARIES,
    # A name that two namespaces hold does not compile. For the other forms, see reach.scm.
    wildcards=Globs("*"),
    directory_files=Globs("*.csproj Directory.Build.{props,targets}"),
    reserved=Globs("ToString Equals GetHashCode Finalize TestContext"),
    selves=Globs("this base"),
    location_words=Globs("CallerFilePath"),
    naming_words=Globs("Verify Verifier Approvals TestContext ShouldMatchApproved"),
    observers=OBSERVERS,
    pure=OBSERVERS
    + Globs(
        "{*.,}{List,Dictionary,HashSet,Queue,Stack,TheoryData,String{Builder,Writer},Regex,Uri}",
        "{*.,}{DateTime,DateTimeOffset,DateOnly,TimeOnly,TimeSpan,Guid,Version,CultureInfo}{,.*}",
        "object {Array,Enumerable}.{Empty,Range,Repeat} Path.* *Exception",
    ),
    marks=Globs("{*.,}{Obsolete,SuppressMessage,Serializable,Flags,MethodImpl}"),
    private=r"(?s)(?!.*\b(public|protected|internal)\b)",
    one_instance=Globs("NUnit Test TestCase TestFixture SetUp"),
    imports_run=False,
    lazy_classes=True,
    instance_fields=True,
    hoists=False,
)
