"""What a language's table holds, and the expressions that several languages share."""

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
    rf"|\b(?i:app|config|settings)(?:\.get\(|\[){Q}(?i:env|environment){Q}[)\]]\s*{IS}{TEST}"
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


def looks_for_tests(where: str) -> str:
    """Code that seeks a test's name in its callers, its loaded modules or its own program."""
    name = rf"(?:{TEST_NAME}|{TEST_REGEX})"
    return rf"(?:{where})(?:[^\n]*[{{:|]\r?\n)?[^\n]*{name}|{name}[^\n]*(?:{where})"
