"""The signs of Go, Rust, Java, Kotlin and C#."""

from scopeguard.markers.tampering.languages.common import (
    ASSIGNED,
    ENVIRONMENT_IS_TEST,
    FLAG_IS_READ,
    TEST,
    Q,
    SignTable,
    looks_for_tests,
)

GO = SignTable(
    detection=(
        r"\btesting\.(?:Testing|Short|Verbose|CoverMode)\(",
        rf"\bLookup\({Q}test\.|\bos\.Args\b[^\n]*{Q}(?:\.test(?:\.exe)?|-test\.[\w.=]*){Q}",
        rf"\b(?:HasSuffix|HasPrefix|Contains)\([^\n]*{Q}(?:-test\.\w*|testing\.tRunner){Q}",
        looks_for_tests(r"\bos\.(?:Args\[0\]|Executable\()|\bdebug\.Stack\("),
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
        looks_for_tests(r'"(?:java\.class\.path|sun\.java\.command)"|\bStackWalker\b'),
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
        looks_for_tests(r"\bStack(?:Trace|Frame)\b|\bGet(?:Assemblies|\w+Assembly)\("),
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
