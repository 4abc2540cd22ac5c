"""The signs of JavaScript and TypeScript."""

from scopeguard.markers.tampering.languages.common import (
    ASSIGNED,
    ENVIRONMENT_IS_TEST,
    FLAG_IS_READ,
    IS,
    TEST,
    Q,
    SignTable,
    looks_for_tests,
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
        looks_for_tests(r"\bError\(\)\.stack\b|\brequire\.(?:main|cache)\b|\bargv\[1\]"),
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
