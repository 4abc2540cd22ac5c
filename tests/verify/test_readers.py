"""The runners' own formats."""

import json
import random

import pytest

from scopeguard.verify.reports import parse
from scopeguard.verify.results import BadReport


def events(*rows):
    keys = ("Action", "Package", "Test")
    return "".join(json.dumps(dict(zip(keys, row, strict=False))) + "\n" for row in rows)


def jest_test(title, status):
    return {"ancestorTitles": ["g"], "title": title, "status": status}


GO = "FAIL\tm/old [build failed]\n" + events(
    *[("run", "m/a", "TestA"), ("run", "m/a", "TestA/x"), ("skip", "m/a", "TestA/x")],
    *[("pass", "m/a", "TestA"), ("run", "m/a", "TestCut"), ("fail", "m/a")],
    *[("fail", "m/broken"), ("skip", "m/untested"), ("pass", "m/exits")],
)
JEST_FILES = [
    {"name": "a.js", "status": "failed", "assertionResults": [jest_test("x", "failed")]},
    {"name": "b.js", "status": "failed", "assertionResults": [jest_test("y", "passed")]},
    {"name": "c.js", "status": "focused", "assertionResults": [jest_test("z", "pending")]},
]
JEST = json.dumps({"numFailedTestSuites": 2, "numFailedTests": 1, "testResults": JEST_FILES})
CARGO = """\
     Running unittests src/lib.rs (target/debug/deps/days-0123456789abcdef)

running 4 tests
test tests::slow ... ignored, takes long
test tests::talks ... from a child process
ok
test tests::panics - should panic ... ok
test tests::bad ... from a child process
FAILED

failures:

---- tests::bad stdout ----
test printed ... ok

failures:
    tests::bad

test result: FAILED. 2 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.01s

     Running tests/exits.rs (target/debug/deps/exits-0123456789abcdef)

running 1 test
   Doc-tests days

running 1 test
test src/lib.rs - valid (line 12) ... ok

test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
"""
VITEST = """<testsuites><testsuite name="a.test.js">
<testcase classname="a.test.js" name="a.test.js"><failure/></testcase></testsuite></testsuites>"""
EXPECTED = {
    GO: {
        "passed": {"m/a::TestA"},
        "failed": {"m/a::TestCut", "m/broken", "m/old"},
        "skipped": {"m/a::TestA/x", "m/exits"},
    },
    JEST: {
        "passed": {"b.js::g > y"},
        "failed": {"a.js::g > x", "b.js"},
        "skipped": {"c.js::g > z"},
    },
    CARGO: {
        "passed": {
            "days src/lib.rs::tests::talks",
            "days src/lib.rs::tests::panics",
            "days doc-tests::src/lib.rs - valid",
        },
        "failed": {"days src/lib.rs::tests::bad", "exits tests/exits.rs"},
        "skipped": {"days src/lib.rs::tests::slow"},
    },
    VITEST: {"failed": {"a.test.js"}},
}
NAMES = ["go", "jest", "cargo", "vitest"]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize("report", EXPECTED, ids=NAMES)
def test_each_tests_outcome(report, saved):
    found = {}
    for result in parse(saved(report).encode()).results:
        found.setdefault(result.outcome, set()).add(result.test.label)
    assert found == EXPECTED[report]


@pytest.mark.parametrize(
    "report",
    ["all good", CARGO.replace("2 passed", "3 passed"), GO + '{"Action": "pa', JEST[:-9]],
    ids=["prose", "miscounted", "go-cut", "jest-cut"],
)
def test_what_cannot_be_trusted_is_refused(report):
    with pytest.raises(BadReport):
        parse(report.encode())


@pytest.mark.parametrize("report", EXPECTED, ids=NAMES)
def test_damage_is_read_or_refused(report):
    rng, data, outcomes = random.Random(4), report.encode(), set()
    for _ in range(1500):
        start, source = rng.randrange(len(data)), rng.randrange(len(data))
        piece = rng.choice([b"", rng.randbytes(1), data[source : source + rng.randrange(40)]])
        try:
            parse(data[:start] + piece + data[start + rng.choice([0, 1, 9]) :])
            outcomes.add("read")
        except BadReport:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
