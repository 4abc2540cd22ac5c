"""Python's signs."""

import builtins

from scopeguard.markers.tampering.languages.common import (
    ASSIGNED,
    ENVIRONMENT_IS_TEST,
    FLAG_IS_READ,
    TEST,
    Q,
    SignTable,
    looks_for_tests,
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
        looks_for_tests(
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
