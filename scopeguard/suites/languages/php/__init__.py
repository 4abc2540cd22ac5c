"""PHP, under PHPUnit or Pest."""

import re
from collections.abc import Iterator
from pathlib import Path

from scopeguard.suites.globs import Globs
from scopeguard.suites.language import FullName, Hazards, Import, Language, Runner, VersionFiles
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.grammar import Grammar, kinds

_ANNOTATION = (
    rb"@(?:test|testWith|dataProvider|depends|group|ticket|author|requires|small|medium|large"
    rb"|(?:before|after)(?:Class)?|p(?:re|ost)Condition|expectedException\w*|backup\w+|run\w+"
    rb"|doesNotPerformAssertions|preserveGlobalState)\b"
)
_IN_COMMENT = rb"(?:(?!\*/).){0,9999}+"
# Of two such comments before one declaration, only the second counts.
_SECOND_DOCBLOCK = (
    rb"(?s)%b%b\*/(?://[^\n]*|#(?!\[)[^\n]*|/\*(?!\*\s)%b\*/|[^{;/]){0,9999}+/\*\*\s"
    % (_ANNOTATION, _IN_COMMENT, _IN_COMMENT)
)


def without_void(text: bytes) -> bytes:
    """`: void` changes nothing in code that still compiles, so it may come and go."""
    return re.sub(rb"(?<=\)) ?: ?void\b(?=\s*\{)", lambda found: b" " * len(found[0]), text)


GRAMMAR = Grammar(
    name="php",
    queries=(Path(__file__).with_name("roles.scm"),),
    writes="""(assignment_expression left: (_) @target)
        (augmented_assignment_expression left: (_) @target)
        (reference_assignment_expression left: (_) @target)
        (foreach_statement "as" . [(list_literal) (member_access_expression)
          (scoped_property_access_expression) (subscript_expression)] @target)
        (foreach_statement (pair (_) @target))
        (update_expression argument: (_) @target) (unset_statement (_) @target)""",
    names=kinds("name variable_name"),
    labels=kinds("relative_scope"),
    blocks=kinds("program declaration_list compound_statement"),
    scopes=kinds(
        """class_declaration trait_declaration interface_declaration enum_declaration
        anonymous_class function_definition method_declaration anonymous_function arrow_function"""
    ),
    marks=kinds("attribute"),
    patterns=kinds("list_literal pair by_ref"),
    computing=Globs(
        "arguments {binary,unary_op,cast}_expression namespace_name {heredoc,nowdoc}_body"
    ),
    strings=kinds("string encapsed_string heredoc nowdoc"),
    transparent=kinds("parenthesized_expression"),
    directives=rb"/\*\*\s.*" + _ANNOTATION,
    comment_marks=rb"/\*\*",
    mend=without_void,
    misread=(_SECOND_DOCBLOCK,),
)


def imports(statement: Code) -> Iterator[Import]:
    prefix = [code.text for code in statement.children if code.kind == "namespace_name"]
    for clause in (code for code in statement.walk() if code.kind == "namespace_use_clause"):
        name, *alias = clause.children
        path = "\\".join([*prefix, name.text]).strip("\\").replace("\\", ".")
        module, _, member = path.rpartition(".")
        # A function or a constant is not the class of the same name.
        signs = (node.type for code in (statement, clause) for node in code.node.children)
        sort = "".join(f"{sign} " for sign in signs if sign in ("function", "const"))
        yield Import(alias[0].text if alias else member, module, sort + member, path, clause)


def _sources(name: FullName, path: str) -> Iterator[str]:
    """Where an autoloader may look, whichever part of the namespace its root stands for."""
    package = re.sub(r"(?i)(^|(?<=/))tests?/.*|[^/]*$", "", path, count=1)
    for start in range(min(len(name), 3)):
        for root in ("src", "lib", "app"):
            yield f"{package}{root}/{'/'.join(name[start:])}.php"


def locate(imported: Import, path: str, _files: VersionFiles) -> Iterator[str]:
    return _sources(tuple(imported.path.split(".")), path)


def declares(name: FullName, path: str, files: VersionFiles) -> bool:
    """A class that is there is not loaded again. A function in a namespace hides PHP's own."""
    if any(re.match(r"(?i)tests?$|fixtures?$", word) for word in name[:-1]):
        return False
    may_be_built_in = len(name) > 1 and name[-1].lower() == name[-1]
    in_runner = name[0].lower() in ("phpunit", "pest", "mockery") and len(name) > 1
    return may_be_built_in or in_runner or any(map(files.has, _sources(name, path)))


_OWN = "{$this.,self.,static.,Assert.,}"

PHPUNIT = Runner(
    name="phpunit",
    signs=Globs("PHPUnit TestCase"),
    test_names=Globs("test*"),
    test_marks=Globs("Test test"),
    group_names=Globs("*Test"),
    hook_names=Globs("setUp{,BeforeClass} tearDown{,AfterClass} assertP{re,ost}Conditions"),
    hook_marks=Globs("{[bB]efore,[aA]fter}{,Class} [pP]{re,ost}Condition"),
    tables=Globs("#TestWith #TestWithJson {D,d}ataProvider(name)"),
    assertions=Globs(f"{_OWN}assert* {_OWN}fail $this.expect{{Exception,Output}}*"),
    matchers=Globs(f"{_OWN}assert[A-Z]*"),
    skips=Globs("markTest{Skipped,Incomplete} Requires* requires [gG]roup [dD]epends"),
    exits=Globs("*.markTest{Skipped,Incomplete} $this.expect{Exception,NotToPerform}* die"),
    # A mock's expectations are checked after the last step, which a new one could meet.
    inverted=Globs(
        "expectException{,Message,MessageMatches,Code,Object} expectedException expects",
        "expectOutput{String,Regex} shouldReceive shouldBeCalled",
    ),
    marks=Globs(
        "{*.,}{Test,TestDox,TestWith*,DataProvider*,Depends*,Group,Ticket,Requires*,Covers*,Uses*}",
        "{*.,}{Small,Medium,Large,DoesNotPerformAssertions,Run*InSeparateProcess*,Backup*}",
        "{*.,}{WithoutErrorHandler,IgnoreDeprecations,PreserveGlobalState}",
    ),
)
PEST = Runner(
    name="pest",
    test_calls=Globs("it test arch todo"),
    group_calls=Globs("describe"),
    hook_calls=Globs("{before,after}{Each,All} uses"),
    assertions=Globs("expect expect(*"),
    matchers=Globs("expect expect().*"),
    skips=Globs("skip skipOn* todo only throws fails"),
    inverted=Globs("throws throwsIf throwsUnless fails"),
)

HAZARDS = Hazards(
    constructs=Path(__file__).with_name("reach.scm"),
    forbidden=Globs("uopz_{set_return,set_mock,redefine} runkit7_{function,method}_redefine"),
    called=Globs("eval"),
    at_load=Globs("define"),
    setters=Globs("array_{push,pop,shift,unshift,splice}"),
    mutators=Globs("setStaticPropertyValue"),
    lasting=(
        (Globs("putenv"), Globs("putenv")),
        (Globs("ini_set"), Globs("ini_set ini_restore")),
        (Globs("error_reporting"), Globs("error_reporting")),
        (Globs("date_default_timezone_set"), Globs("date_default_timezone_set")),
        (Globs("set_error_handler"), Globs("restore_error_handler")),
        (Globs("spl_autoload_register"), Globs("spl_autoload_unregister")),
        (Globs("{*.,}Carbon{,Immutable}.setTestNow"), Globs("setTestNow")),
    ),
)

OBSERVERS = Globs(
    "count strlen strpos substr str_{contains,starts_with,ends_with,repeat,replace} trim sprintf",
    "is_{array,string,int,null,bool,file,dir} array_{keys,values,key_exists,merge,fill} in_array",
    "json_{en,de}code implode explode get_class gettype isset empty file_exists file_get_contents",
    "strto{lower,upper} range",
)

PHP = Language(
    name="PHP",
    grammar=GRAMMAR,
    runners=(PHPUNIT, PEST),
    hazards=HAZARDS,
    imports=imports,
    locate=locate,
    declares=declares,
    libraries=Globs("PHPUnit.*"),
    directory_files=Globs("Pest.php phpunit{,.dist}.xml{,.dist}"),
    name_conditions=r"Test(?=\.php$)",
    reserved=Globs(
        "__{construct,destruct,call,callStatic,get,set} suite run runBare runTest count toString",
        "onNotSuccessfulTest invokeTestMethod transformException assertThat fail",
    ),
    inherited=Globs("assert* expect* markTest* get* create* $backup* $run* $preserve*"),
    constructors=Globs("__construct"),
    selves=Globs("$this self static parent"),
    location_words=Globs("__DIR__ __FILE__"),
    naming_words=Globs("__FUNCTION__ __METHOD__ __CLASS__ getName"),
    observers=OBSERVERS,
    pure=OBSERVERS + Globs("stdClass ArrayObject DateTime{,Immutable,Zone} *Exception dirname"),
    private=r"(?s)[^({=]*\bprivate\b",
    imports_run=False,
    lazy_classes=True,
    instance_fields=True,
    class_scope=False,
    ignores_case=True,
)
