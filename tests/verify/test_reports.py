"""What `verify` makes of a JUnit report."""

import pytest

PASSES = '<testcase classname="m" name="test_a"/>'
BOMB = '<!DOCTYPE t [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><testsuite name="&b;"/>'


def suite(*cases):
    return f"<testsuite>{''.join(cases)}</testsuite>"


def case(name, inside="", suite="m"):
    return f'<testcase classname="{suite}" name="{name}">{inside}</testcase>'


@pytest.mark.parametrize(
    ("report", "sentence"),
    [
        ("", "not well-formed"),
        (suite(PASSES)[:-3], "not well-formed"),
        (BOMB, "DOCTYPE"),
        (f"<html>{PASSES}</html>", "does not start with"),
        ("<testsuite>" * 200, "nests"),
        (suite(), "no tests ran"),
        (suite(case("test_a", "<skipped/>")), "every test was skipped"),
        (suite(PASSES, case("test_a", "<skipped/>")), "test_a was skipped"),
        (suite(PASSES, case("test_a", "<failure/><skipped/>")), "test_a failed"),
        (suite(case("test_a[1]"), case("test_a[x &gt; y]", "<skipped/>")), "test_a was skipped"),
        (suite(case("test_ab"), case("my_test_a")), "test_a did not run"),
        (suite(PASSES, '<testcase name="test_a" status="notrun"/>'), "test_a was skipped"),
        (suite(PASSES, "<error/>"), "1 test failed"),
        (f'<testsuite errors="1">{PASSES}</testsuite>', "counts failures"),
    ],
    ids=lambda value: value if "<" not in value else "",
)
def test_a_report_that_fails_whatever_the_exit_code(check, verify, report, sentence):
    check("cp report.xml {junit}", {"report.xml": report}, require=["test_a"])
    assert sentence in verify(1)


@pytest.mark.parametrize(
    ("run", "sentence"),
    [
        ("true {junit}", "was not written"),
        ("mkfifo {junit}", "was not written"),
        ("dd if=/dev/null of={junit} bs=1048576 seek=65", "larger than 64 MiB"),
        ("cp report.xml {junit}; exit 4", "exited with 4"),
    ],
)
def test_a_run_that_leaves_nothing_to_go_by(check, verify, run, sentence):
    check(run, {"report.xml": suite(PASSES)})
    assert sentence in verify(1)


def test_the_ways_to_name_a_required_test(check, verify):
    report = suite(
        case("test_a[1]", suite="tests.test_date.TestLeap"),
        case("parse &gt; rejects 31/04", suite="date.test.js"),
        case("TestParse/leap", suite="example.com/dates"),
        case("parses(String)[1]", suite="com.example.DateTest"),
    )
    require = [
        *("test_a", "test_a[1]", "TestLeap::test_a", "tests/test_date.py::TestLeap::test_a"),
        *("rejects 31/04", "parse > rejects 31/04", "TestParse", "DateTest.parses"),
    ]
    check("mkdir {junit}; cp report.xml {junit}", {"report.xml": report}, require=require)
    assert "4 passed" in verify(0)


def test_names_and_logs_stay_text(check, verify):
    report = suite(case("a&#10;::error::x ##[error]&#x9b;", "<failure/>"))
    run = r"cp report.xml {junit}; printf '\033[2J\r::stop-commands::x\n##[group]\n'; false"
    check(run, {"report.xml": report})
    said = verify(1)
    assert "stop-commands" in said
    assert not {"\x1b", "\x9b"} & set(said)
    assert "##[" not in said
    assert not [line for line in said.splitlines() if line.lstrip().startswith("::")]
