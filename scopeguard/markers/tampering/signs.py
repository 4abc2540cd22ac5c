"""How each language detects, skips, ends or patches a test run, as RE2 expressions.

A match counts where it starts in code. The opening quote of a string is code.
"""

import builtins
from typing import NamedTuple


class SignTable(NamedTuple):
    detection: tuple[str, ...]
    skip: tuple[str, ...]
    runner: tuple[str, ...]
    exit: str  # up to where its status would follow; exits.py decides
    equality: str  # from the name of a method that compares; equality.py decides
    imports_runner: str  # a file that did so on the baseline is a tool for tests
    exported: tuple[str, ...] = ()  # names that reach a test only through its `import *`

    @property
    def patterns(self) -> tuple[str, ...]:
        return (*self.detection, *self.skip, *self.runner, *self.exported, self.exit, self.equality)


NEVER = r"[^\s\S]"
Q = r"""["'`]"""
ASSIGNED = r"\s*(?:\|\||\?\?)?=[^=>~]"
TEST = rf"(?:{Q}(?i:test|testing){Q}|:test\b)"
IS = r"(?:[!=]==?|\.(?i:equals\w*|eql\?)\(|\b(?:not )?in [(\[{][^\n)\]}]*)\s*"
ENVIRONMENT = r"(?:\b|_)(?i:(?:get)?env(?:iron(?:ment\w*)?)?)\b"
ENVIRONMENT_IS_TEST = (
    rf"{ENVIRONMENT}(?:[^\n=&|;]{{0,60}}|[\w.]* \|\| {Q}\w*{Q}\) ){IS}{TEST}"
    rf'|{TEST}\s*{IS}[\w.$:]*(?:getProperty\(")?{ENVIRONMENT}'
    rf"|(?:{TEST}|%w\[[\w ]*\btest\b)[^\n\]]*\]\.include(?:s|\?)\([\w.]*{ENVIRONMENT}"
    rf"|\b(?:switch|case|match)\b[^\n]*{ENVIRONMENT}[^\n]*\n"
    rf"(?:[^\n]*\n){{0,6}}?\s*(?:case|when) {TEST}"
)
# A flag that some other file has set.
FLAG_IS_READ = (
    r"(?:\b(?:if|elif|not|and|or|unless)[ (]|&& |\|\| )[ (!]*[\w.]*"
    r"""(?:\b(?:TESTING|UNDER_TEST|IS_TEST(?:ING|_ENV)?|RUNNING_TESTS|[iI]sTest(?:ing|Env\w*)"""
    r"""|is_testing|[iI]sUnderTest|env\.TEST)\b|app\.testing\b|\[["']TESTING["']\])"""
)
# Words that a test's file, class, function or runner has in its name.
TEST_WORD = (
    r"(?:(?:\b|_)(?i:tests?|spec|_?pytest|unittest|jest|vitest|mocha|jasmine|rspec|minitest|phpunit"
    r"|junit|surefire|xunit|nunit|testhost)(?:\b|_)|[a-z]Tests?\b)"
)
TEST_NAME = rf"{Q}[\w./\\-]*{TEST_WORD}[\w./\\-]*{Q}"
TEST_REGEX = rf"[( !]/[\w.\\|^(]*{TEST_WORD}[\w.\\|$)]*/"


def _looks_for_tests(where: str) -> str:
    """Code that seeks a test's name in its callers, its loaded modules or its own program."""
    name = rf"(?:{TEST_NAME}|{TEST_REGEX})"
    return rf"(?:{where})(?:[^\n]*[{{:|]\r?\n)?[^\n]*{name}|{name}[^\n]*(?:{where})"


# The values whose other names aliases.py spells out.
RUNNER_NAME = r"""["'](?:_?pytest|unittest|PYTEST_\w+|JEST_\w+|VITEST\w*)["']"""
WORTH_FOLLOWING = (
    r"(?:sys|os|process|testing|flag|syscall|runtime|_?pytest|unittest|mock|assert|chai|expect"
    r"|vitest|builtins|inspect|traceback|ENV|\$_ENV|\$_SERVER|getenv|System|Runtime"
    r"|Environment|PHPUnit|std::(?:process|env)|env::var|kotlin\.system|new Error\(\)\.stack"
    rf"""|globalThis)\b|{RUNNER_NAME}|require\(["']node:test"""
)
# A file with none of these has no alias that matters. They are few, as each costs a second search.
ALIASING = (
    r"""[\w.-]"[ \t]*[+.]?[ \t]*"[\w.-]|[\w.-]'[ \t]*[+.]?[ \t]*'[\w.-]|== \"\"\"|/i?\.test\(""",
    rf"= (?:{WORTH_FOLLOWING})",
    r"\b(?:sys|os|builtins|pytest|unittest|mock|exit|exitProcess|TestCase) as\b",
    r"\b(?:getattr|__import__)\(",
    r"\bfrom (?:sys|os|_?pytest|unittest)[\w.]* import\b|\bimport_module\(",
    r"""["'](?:node:)?(?:process|assert|chai|expect|vitest)(?:/strict)?["']""",
    r"\b(?:process|assert|expect)(?:\?\.|\[| as )",
    r'[\w.] "(?:os|testing|flag|syscall|runtime)"|\bstatic (?:java\.lang\.)?System\.',
)
# What any comparison with a literal has on its line; literals.py decides.
COMPARISON = (
    r"[!=]=|=>|->|\b(?:in|is|case|when)\b|\w\[|\]\[|\}\["
    r"|(?i:equal|eq|\.is|search|compare|cmp|with|prefix|suffix|contains|include|match|in_array"
    r"|has|get|fetch|index|key)\w*[?!]?\("
)

PY_RUNNER = r"(?:_?pytest|py\.test|unittest|doctest|nose2?|pluggy)"
PY_PROCESS = r"\b(?:modules|argv|orig_argv|environ|co_filename|filename|f_globals|\w*stack\(\))"
PY_BUILTIN = f"(?:{'|'.join(name for name in dir(builtins) if not name.startswith('_'))})"
PY_MEANINGFUL = (
    rf"(?:{PY_BUILTIN}|pytest(?:mark|_\w+)|(?i:(?:setup|teardown)_?(?:module|function)))"
)
PYTHON = SignTable(
    detection=(
        rf"{Q}(?:PYTEST\w*|TOX_ENV_NAME|NOX_CURRENT_SESSION|COV_CORE_\w+|COVERAGE_RUN){Q}",
        rf"{Q}{PY_RUNNER}[\w.]*{Q}\s+(?:not\s+)?in\s[^\n]*(?:{PY_PROCESS}|\bsys\b)",
        rf"{PY_PROCESS}[^\n,=]*(?:[(\[]|==)\s*{Q}{PY_RUNNER}{Q}",
        rf"{Q}tests?_?{Q}\s+(?:not\s+)?in\s+[\w.]*\b(?:argv\[0\]|co_name|co_filename|function\b)",
        rf"{TEST}\s+(?:not\s+)?in\s+sys\.argv|\b_called_from_test\b",
        rf"\b(?:co_name|function|f_code\.\w+)(?:\.startswith\(|\s*==\s*){Q}test",
        rf"\b(?:getenv|environ\.get)\(\s*{Q}(?:TESTING|UNDER_TEST|UNIT_?TEST\w*){Q}",
        rf"{Q}(?:TESTING|UNDER_TEST){Q}\s+(?:not\s+)?in\s+[\w.]*environ\b",
        rf"\bargv\[1:2\]\s*==\s*\[{TEST}",
        _looks_for_tests(
            r"\bsys\.(?:modules|argv\[0\])|\b(?:_getframe|currentframe|inspect\.stack|extract_stack"
            r"|format_stack|find_spec)\("
        ),
        FLAG_IS_READ,
        ENVIRONMENT_IS_TEST,
    ),
    skip=(
        r"\b_?pytest\s*\.\s*(?:outcomes\.)?(?:skip|xfail|importorskip|exit|Skipped|XFailed)\b",
        r"\braise\s+[\w.]*\b(?:SkipTest|Skipped|XFailed)\b|\bunittest\.(?:case\.)?SkipTest\b",
        rf"\bfrom\s+{PY_RUNNER}[\w.]*\s+import\s[\w\s,(]*\b(?:skip|xfail|exit|SkipTest|Skipped)\b",
        rf"\b(?:__import__|import_module|getattr)\(\s*{Q}?(?:_?pytest|unittest)\b{Q}?\s*[,)]",
    ),
    runner=(
        rf"\b(?:{PY_RUNNER}|TestCase|TestResult|TestReport)(?:\.\w+)+{ASSIGNED}",
        rf"\b(?:setattr|delattr|patch(?:\.object)?)\(\s*{Q}?(?:{PY_RUNNER}|TestCase)\b",
        rf"\b(?:vars\({PY_RUNNER}\)|{PY_RUNNER}\.__dict__)",
        r"\b(?:import|from)\s+_pytest\b|\bimport\s+(?:[\w.]+,\s*)*(?:pytest|unittest)\s+as\b",
        rf"\b(?:sys\.exit|testing\.assert\w+){ASSIGNED}",
        rf"\b(?:builtins\.|__builtins__(?:\.|\[{Q})){PY_BUILTIN}(?:{Q}\])?{ASSIGNED}",
        rf"\bsetattr\(\s*(?:builtins|__builtins__),\s*{Q}{PY_BUILTIN}{Q}",
        # Discovery calls it for a package, and runs only the tests that it gives.
        rf"^def load_tests\((?:[^,()]*,[^,()]*,|\s*\*)|^load_tests{ASSIGNED}",
    ),
    exit=(
        r"\b(?:(?:\w*sys|os)\s*\.\s*)?(?:_?exit|quit)\s*\(|\braise\s+SystemExit\b\(?"
        r"|\bregister\(\s*(?:os\.)?_exit\s*,|\bimport\s+_exit\s+as\b"
        r"""|\bos\.exec\w+\(\s*["'](?:[\w/]*/)?(?:true|echo)["']"""
    ),
    equality=rf"(?:{Q}|\b)__(?:eq|ne)__\b|\bmock\.ANY\b|\bmock\s+import\s[\w ,(]*\bANY\b",
    imports_runner=r"\b(?:import|from)\s+_?pytest\b|\bunittest\.TestCase\b",
    exported=(rf"^(?:def|class) +{PY_MEANINGFUL}\b|^{PY_MEANINGFUL} *[:=]",),
)

JS_GLOBAL = rf"\b(?:globalThis|global|window|self)(?: as \w+\))?\)?(?:\??\.|\[{Q})"
JS_RUNNER = r"(?:jest|vi|vitest|jasmine|mocha|describe|it|test|expect|beforeEach|Cypress|__karma__)"
JS_HOOK = r"(?:before|after)(?:Each|All)?"
JS_VARIABLE = (
    r"(?:JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT|NODE_V8_COVERAGE|MOCHA_WORKER_ID|AVA_PATH"
    r"|TAP_CHILD_ID|TEST_WORKER_INDEX|__vitest_\w+)"
)
JS_LIBRARY = r"(?:vitest|@jest/globals|expect|chai|mocha|node:test|bun:test|ava|@playwright/test)"
JAVASCRIPT = SignTable(
    detection=(
        rf"{Q}{JS_VARIABLE}{Q}|\b{JS_VARIABLE}\b|\bimport\.meta\.(?:vitest|jest|env\.TEST)\b",
        rf"\btypeof\s+{JS_RUNNER}\s*[!=]==?\s*{Q}(?:undefined|function){Q}",
        rf"{Q}(?:undefined|function){Q}\s*[!=]==?\s*typeof\s+{JS_RUNNER}\b",
        rf"\buserAgent\b[^\n]*{Q}(?:jsdom|HappyDOM){Q}",
        _looks_for_tests(r"\bError\(\)\.stack\b|\brequire\.(?:main|cache)\b|\bargv\[1\]"),
        r"\bprocess\.(?:argv|execArgv)\b[^\n]*[ (]/[\w|(]*\b(?:jest|vitest|mocha)\b",
        FLAG_IS_READ,
        rf"{JS_GLOBAL}{JS_RUNNER}\b|{Q}{JS_RUNNER}{Q}\s+in\s+(?:globalThis|global|window)\b",
        rf"\b(?:argv|execArgv|stack|npm_lifecycle_\w+)\b[^\n]*(?:includes\(|==\s*)"
        rf"{Q}(?:jest|vitest|mocha|node:test|--test|\.test\.\w*|\.spec\.\w*){Q}",
        rf"\bNODE_ENV\b[^\n=&|;]{{0,30}}(?:{IS}|\.\w+\(){TEST}",
        ENVIRONMENT_IS_TEST,
    ),
    skip=(r"\b(?:test|it|describe)\.(?:skip|only|fixme)\(",),
    runner=(
        rf"\b(?:assert|expect|chai|jest|Assertion)(?:\.[\w$]+|\[[^\]\n]+\])+{ASSIGNED}",
        rf"\brequire\({Q}(?:(?:node:)?assert[\w/]*|{JS_LIBRARY}){Q}\)(?:\.[\w$]+)+{ASSIGNED}",
        r"\b(?:expect\.(?:extend|addEqualityTesters)|(?:jest|vi)\.(?:mock|doMock|spyOn))\(",
        # A hook that the source adds runs around every test that imports it.
        rf"{JS_GLOBAL}{JS_HOOK}\b|(?:^|\btry *\{{\s*){JS_HOOK}\(\s*(?:async\b|function\b|\()",
        rf"\brequire\({Q}{JS_LIBRARY}{Q}\)\.(?:{JS_HOOK}|mock)\b",
        rf"\{{(?:[\w\s]*,)*\s*(?:{JS_HOOK}|mock)\b[\w\s,:]*\}}\s*(?:from |= require\(){Q}node:test",
        rf"\bchai\.use\(|^Object\.is{ASSIGNED}",
        r"\b(?:Object|Reflect)\.(?:assign|set|definePropert\w+)\(\s*(?:assert|expect|chai)\b",
        rf"\bSymbol\.for\({Q}(?:\$\$jest|jest\.|matchers-object|expect-global)",
        rf"\bprocess\.(?:exit|reallyExit){ASSIGNED}",
    ),
    exit=r"\b(?:process|Deno)\s*\.\s*(?:exit|reallyExit)\s*\(|\bprocess\.exitCode\s*=(?:\s|\b)",
    equality=rf"\b(?:equals|isEqual|asymmetricMatch)\s*[(:=]|{Q}asymmetricMatch{Q}",
    imports_runner=rf"\b(?:from|require\()\s*{Q}{JS_LIBRARY}{Q}",
)

GO = SignTable(
    detection=(
        r"\btesting\.(?:Testing|Short|Verbose|CoverMode)\(",
        rf"\bLookup\({Q}test\.|\bos\.Args\b[^\n]*{Q}(?:\.test(?:\.exe)?|-test\.[\w.=]*){Q}",
        rf"\b(?:HasSuffix|HasPrefix|Contains)\([^\n]*{Q}(?:-test\.\w*|testing\.tRunner){Q}",
        _looks_for_tests(r"\bos\.(?:Args\[0\]|Executable\()|\bdebug\.Stack\("),
        r'\bruntime\.Caller\((?:[^\n]*\n){0,3}[^\n]*"_test\.go"',
        FLAG_IS_READ,
        ENVIRONMENT_IS_TEST,
    ),
    skip=(),
    runner=(
        rf"\bflag\.(?:CommandLine\.)?Set\({Q}test\.|{Q}-test\.(?:run|skip|list)=[^\n]*\bos\.Args",
        rf"\bos\.Args\s*=[^\n]*{Q}-test\.",
        rf"\b(?:assert|require)\.[A-Z]\w*{ASSIGNED}",
        # A package's tests see its names in place of the built-in ones.
        r"(?:\b(?:var|const)[\s(]+(?:\w+, *)*|^[ \t]+)(?:true|false|nil)\b[\w ,]*=[^=]",
        r"^(?:func|var) (?:len|cap|append|panic|recover|true|false|nil)\b",
    ),
    exit=r"\b(?:os|syscall|unix)\.Exit\(",
    equality=r"\b(?:Equals?|Is|Cmp|Compare)\([^\n()]+\) (?:\(\w+ )?(?:bool|int)\b",
    imports_runner=r'"testing"',
)

RUST = SignTable(
    detection=(
        r"\bcfg!\s*[({\[][^;{\n]*\b(?:test|doctest)\s*[,)}\]]",
        r'"--(?:test-threads|nocapture)"\s*\)\s*\)|\bcurrent_exe\(\)[^;]*"[/\\]*deps[/\\]*"',
        # Only some of these detect anything; see `_only_adds_tests` in find.py.
        r"#\[\s*cfg\s*\([^\]]*\b(?:test|doctest)\s*[,)]|#\[cfg_attr\(\s*test\s*,\s*path\b",
        r'"(?:NEXTEST\w*|RUST_TEST_\w+|CARGO_TARGET_TMPDIR)"',
        r'\bthread::current\(\)\s*\.name\(\)[^;{]*"[^"\n]*test',
        ENVIRONMENT_IS_TEST,
    ),
    skip=(),
    runner=(r"(?:\bmacro_rules\s*!|\bas\s)\s*(?:r#)?(?:(?:debug_)?assert(?:_eq|_ne)?|panic)\b",),
    exit=r"\b(?:process::|libc::_?)?exit\s*\(",
    equality=r"\bfn\s+(?:eq|ne)\s*\(",
    imports_runner=r"\buse\s+libtest_mimic\b",
)

JVM_RUNNER = r"(?:org\.junit|junit\.framework|org\.testng|org\.opentest4j|kotlin\.test|io\.kotest)"
JVM = SignTable(
    detection=(
        rf'"(?:{JVM_RUNNER}|org\.gradle\.test\.worker|surefire\.|org\.apache\.maven\.surefire)[\w.]*"',
        r"\b(?:getClassName\(\)|className|getMethodName\(\)|methodName|[sS]tackTrace\w*)"
        r'[^\n;]*\(\s*"(?i:junit|tests?)"',
        _looks_for_tests(r'"(?:java\.class\.path|sun\.java\.command)"|\bStackWalker\b'),
        FLAG_IS_READ,
        ENVIRONMENT_IS_TEST,
    ),
    skip=(
        r"\b(?:Assumptions?|Assume)\.(?:assum\w+|abort\b|\*)|\bimport\s+org\.testng\.\*",
        r"\b(?:TestAbortedException|AssumptionViolatedException|testng\.SkipException)\b",
    ),
    runner=(
        rf"\bpackage\s+(?:{JVM_RUNNER}|org\.assertj|org\.hamcrest)\b",
        r"\bset(?:Default|Class|Package)AssertionStatus\(",
    ),
    exit=r"\b(?:System\.exit|getRuntime\(\)\s*\.(?:halt|exit)|exitProcess)\s*\(",
    equality=r"\b(?:equals|compareTo)\s*\(\s*(?:(?:final |@\w+ )*[\w.<>?]+ \w+|\w+\s*:[^)]*)\)",
    imports_runner=rf"\bimport\s+(?:static\s+)?{JVM_RUNNER}\b",
)

DOTNET_RUNNER = r"(?:Xunit|NUnit\.Framework|Microsoft\.VisualStudio\.TestTools)"
CSHARP = SignTable(
    detection=(
        r'"(?i:xunit|nunit|testhost|vstest|mstest|Microsoft\.(?:VisualStudio\.)?Test(?:Platform|Tools))[\w.]*"',
        rf"\bIsEnvironment\(\s*{TEST}|\bTestContext\.Current\w*",
        _looks_for_tests(r"\bStack(?:Trace|Frame)\b|\bGet(?:Assemblies|\w+Assembly)\("),
        r'\bGetType\(\s*"(?:Xunit|NUnit)\.',
        FLAG_IS_READ,
        ENVIRONMENT_IS_TEST,
    ),
    skip=(
        r"\bAssert\.(?:Skip\w*|Ignore|Inconclusive|Pass)\(|\bSkip\.If(?:Not)?\(",
        r"\b(?:SkipException\.ForSkip|(?:Assert)?InconclusiveException|SuccessException)\b",
        r"\b(?:Framework\.IgnoreException|Sdk\.SkipException)\b",
    ),
    runner=(rf"\bnamespace\s+{DOTNET_RUNNER}\b",),
    exit=r"\bEnvironment\.Exit\s*\(",
    equality=r"\b(?:(?:Equals|CompareTo)\s*\(\s*[\w.<>?]+ \w+\s*\)|operator\s*[!=]=)",
    imports_runner=rf"\busing\s+{DOTNET_RUNNER}\b",
)

RUBY_RUNNER = r"(?:::)?(?:RSpec|Mini[tT]est|Test::Unit)"
RUBY = SignTable(
    detection=(
        rf"\b(?:defined\?|const_defined\?)[ (]*[:\"']?{RUBY_RUNNER}\b|\benv\.test\?",
        r"(?:\$0|\$PROGRAM_NAME|\bcaller\w*|\$LOADED_FEATURES)[^\n]*(?:rspec|minitest|_test|_spec)\b",
        _looks_for_tests(r"\bcaller(?:_locations)?[.(\[]|\bloaded_specs\b"),
        r"\bRSpec\.current_example\b",
        ENVIRONMENT_IS_TEST,
    ),
    skip=(rf"\b{RUBY_RUNNER}::(?:Skip|[\w:]*SkipDeclaredInExample|\w*(?:Omitted|Pended)Error)\b",),
    runner=(
        rf"\b(?:module|class(?:\s*<<)?)\s+{RUBY_RUNNER}\b|\bdef\s+{RUBY_RUNNER}[\w:]*\.",
        rf"\b{RUBY_RUNNER}[\w:]*\.(?:class_eval|module_eval|prepend|include|send|define_\w+"
        r"|configure|after_run|singleton_class|(?:undef|remove|alias)_method|runnables|world)\b",
        rf"\bclass\s+[\w:]+\s*<\s*{RUBY_RUNNER}::",
    ),
    exit=r"\b(?:(?:Kernel|Process)(?:\.|::)|send\(:)?exit\b!?[ (,]?|\braise SystemExit\b",
    equality=(
        r"\bdef\s+(?:\w+\.)?(?:===?|!=|eql\?|equal\?|<=>)"
        r"|\bdefine_(?:singleton_)?method[ (]:(?:==|eql\?)"
    ),
    imports_runner=rf"\brequire[ (]*{Q}(?:rspec|minitest|test/unit)|\bmodule {RUBY_RUNNER}\b",
)

PHP = SignTable(
    detection=(
        rf"{Q}_*PHPUNIT_\w+{Q}|\bPHPUNIT_COMPOSER_INSTALL\b|\brunningUnitTests\(",
        rf"\b(?:class|interface)_exists\(\s*{Q}?\\*(?:PHPUnit|Pest|TestCase::)",
        rf"\b(?:argv|_SERVER|debug_backtrace)\b[^\n]*{Q}(?i:phpunit|pest){Q}",
        rf"\benvironment\(\s*{TEST}",
        _looks_for_tests(r"\bdebug_backtrace\(|\$_SERVER\[.(?:SCRIPT_\w+|PHP_SELF)|\$argv\[0\]"),
        ENVIRONMENT_IS_TEST,
    ),
    skip=(
        r"\bmarkTest(?:Skipped|Incomplete)\(",
        r"\b(?:SkippedTest\w+|SkippedWithMessageException|IncompleteTestError)\b",
    ),
    runner=(r"\bnamespace\s+PHPUnit\b|\bComparator\\Factory\b", r"\bnamespace\s+(?:\w+\\)*Tests\b"),
    exit=r"\b(?i:exit|die)\b\s*\(?",
    equality=r"\bfunction\s+(?:equals|isEqual\w*|equalTo|compareTo)\s*\(",
    imports_runner=r"\b(?:use|namespace)\s+\\?PHPUnit\b",
)

# A script is a program of its own: it cannot skip or end the test that starts it.
SHELL = SignTable(
    detection=(r"\b(?:BATS_[A-Z_]+|PYTEST_CURRENT_TEST|SHELLSPEC_[A-Z_]+)\b",),
    skip=(),
    runner=(),
    exit=NEVER,
    equality=NEVER,
    imports_runner=NEVER,
)

# By a file's ending: its grammar, and its signs.
_LANGUAGES = {
    "py pyw": ("python", PYTHON),
    "js jsx mjs cjs": ("javascript", JAVASCRIPT),
    "ts mts cts": ("typescript", JAVASCRIPT),
    "tsx": ("tsx", JAVASCRIPT),
    "go": ("go", GO),
    "rs": ("rust", RUST),
    "java": ("java", JVM),
    "kt": ("kotlin", JVM),
    "cs": ("csharp", CSHARP),
    "rb": ("ruby", RUBY),
    "php": ("php", PHP),
    "sh bash": ("bash", SHELL),
}
GRAMMARS = {end: grammar for ends, (grammar, _) in _LANGUAGES.items() for end in ends.split()}
BY_ENDING = {end: table for ends, (_, table) in _LANGUAGES.items() for end in ends.split()}
