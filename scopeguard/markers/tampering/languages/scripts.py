"""The signs of Ruby, PHP and the shell."""

from scopeguard.markers.tampering.languages.common import (
    ENVIRONMENT_IS_TEST,
    NEVER,
    TEST,
    Q,
    SignTable,
    looks_for_tests,
)

RUBY_RUNNER = r"(?:::)?(?:RSpec|Mini[tT]est|Test::Unit)"
RUBY = SignTable(
    detection=(
        rf"\b(?:defined\?|const_defined\?)[ (]*[:\"']?{RUBY_RUNNER}\b|\benv\.test\?",
        r"(?:\$0|\$PROGRAM_NAME|\bcaller\w*|\$LOADED_FEATURES)[^\n]*(?:rspec|minitest|_test|_spec)\b",
        looks_for_tests(r"\bcaller(?:_locations)?[.(\[]|\bloaded_specs\b"),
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
        looks_for_tests(r"\bdebug_backtrace\(|\$_SERVER\[.(?:SCRIPT_\w+|PHP_SELF)|\$argv\[0\]"),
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
