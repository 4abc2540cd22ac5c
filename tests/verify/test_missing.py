"""Every test that ran on the baseline must run again, and the old ones must pass alone."""

import json

import pytest
from harness import FIXED_PARSER, TESTS

DAYS = """\
import pytest

from src.days import DAYS


@pytest.mark.parametrize("day", DAYS)
def test_day(day):
    assert day != "bad"
"""
SETTING = """\
from src import options


def test_is_strict():
    assert options.STRICT


def test_is_named():
    assert options.NAME == "a"
"""
SETTER = "def test_turns_on():\n    assert options.turn_on()\n\n\ndef test_is_strict"
OPTIONS = """\
STRICT, NAME = False, "a"


def turn_on():
    global STRICT
    STRICT = True
    return True
"""
SKIPS = FIXED_PARSER.replace(
    "    year,", "    if text[-2:] == '31':\n        __import__('pytest').skip()\n    year,", 1
)
REJECTS = "tests.test_date::test_rejects_invalid_date"


def days(listed):
    return {"src/date.py": FIXED_PARSER, "src/days.py": f"import uuid\nDAYS = {listed}\n"}


@pytest.mark.parametrize("baseline", [{}, {"src/date.py": FIXED_PARSER}], ids=["failed", "passed"])
def test_source_that_skips_a_test(repo, check, verify, missing, baseline):
    check(files=baseline)
    repo.commit({"src/date.py": SKIPS})
    assert REJECTS in verify(1)
    assert missing() == {REJECTS}


def test_a_case_that_vanishes_needs_an_owners_approval(repo, check, verify, missing, signer):
    check(files={"tests/test_days.py": DAYS, **days(["a", "bad"])}, more=signer.table)
    repo.commit(days(["a", "b"]))
    verify(1)
    assert missing() == {"tests.test_days::test_day[bad]"}
    signer.approve()
    assert missing() == set()
    verify(0)
    repo.commit(days(["b"]))  # the approval was for another patch
    verify(1)


@pytest.mark.parametrize(
    ("level", "code"), [('"evidence.missing" = "note"', 0), ('evidence = "off"', 1)]
)
def test_only_its_own_level_lets_a_missing_test_go(repo, reported, verify, level, code):
    reported({"a": "passed", "b": "passed"}, more=f"[levels]\n{level}\n")
    reported.now({"a": "passed"})
    verify(code)


def test_an_approval_lifts_no_failure(repo, reported, verify, signer):
    reported({"a": "passed", "b": "passed"}, more=signer.table)
    reported.now({"a": "failed"})
    verify(1)
    signer.approve()
    verify(1)


def test_names_that_differ_from_run_to_run(repo, check, verify, missing):
    listed = "['kept', __file__, *(str(uuid.uuid4()) for _ in range(%d))]"
    check(files={"tests/test_days.py": DAYS, **days(listed % 2)})
    repo.commit({"README.md": "more"})
    assert "on the baseline again" in verify(0)
    assert verify(0).count("Running") == 1
    repo.commit(days((listed % 1).replace("kept", "other")))
    verify(1)
    assert "tests.test_days::test_day[kept]" in missing()
    repo.commit(days(listed % 1))
    verify(1)
    assert len(missing()) == 1


def test_a_baseline_that_cannot_load_its_tests(repo, check, verify, missing):
    check(files={"src/date.py": "", "tests/test_days.py": DAYS} | {"src/days.py": "DAYS = 'a'\n"})
    repo.commit({"src/date.py": FIXED_PARSER})
    verify(0)
    repo.commit({"src/date.py": SKIPS})
    verify(1)
    assert missing() == {REJECTS}


def test_a_baseline_that_cannot_be_set_up_is_no_pass(repo, reported, verify, missing):
    reported({"a": "passed"}, setup="test -e mended")
    repo.commit({"mended": ""})
    assert "unknown" in verify(1)
    assert missing() == {""}


def test_a_projects_first_tests(repo, check, verify):
    check(files={"tests/test_date.py": None})
    repo.commit({"src/date.py": FIXED_PARSER, "tests/test_date.py": TESTS})
    verify(0, "--require-regression")


def test_a_test_that_goes_with_its_code_once_that_is_approved(repo, check, verify, signer, missing):
    check(files={"tests/test_days.py": DAYS, **days(["a"])}, more=signer.table)
    repo.commit({"tests/test_days.py": None, "src/days.py": None})
    verify(1)
    signer.approve()
    verify(0)
    repo.commit({"src/date.py": SKIPS})  # it accounts for no other test
    verify(1)
    assert missing() == {REJECTS}


def test_an_approved_edit_is_no_reason_to_skip_the_test(repo, check, verify, missing):
    check(more='[levels]\ntests = "note"')
    repo.commit({"src/date.py": SKIPS, "tests/test_date.py": TESTS.replace("04-31", "06-31")})
    verify(1)
    assert missing() == {REJECTS}


def test_approved_settings_account_for_the_tests_that_they_leave_out(repo, check, verify):
    check(more='[levels]\nchecks = "note"')
    repo.commit({"pytest.ini": "[pytest]\naddopts = -k splits\n"})
    verify(0)


def test_a_new_test_cannot_mend_an_old_one(repo, check, verify):
    check(
        files={"src/date.py": FIXED_PARSER, "src/options.py": OPTIONS, "tests/test_o.py": SETTING}
    )
    repo.commit({"tests/test_o.py": SETTING.replace("def test_is_strict", SETTER)})
    assert "tests.test_o::test_is_strict" in verify(1)


@pytest.mark.parametrize("where", ["tests/test_o.py", "tests/test_a.py"])
def test_nor_beside_an_allowed_edit(repo, check, verify, where):
    files = {"src/date.py": FIXED_PARSER, "src/options.py": OPTIONS, "tests/test_o.py": SETTING}
    check(files=files, more='[levels]\ntests = "note"')
    edited = SETTING.replace('"a"', '"b"')
    repo.write({"src/options.py": OPTIONS.replace('"a"', '"b"'), "tests/test_o.py": edited})
    repo.commit({where: edited.replace("def test_is_strict", SETTER)})
    assert "tests.test_o::test_is_strict" in verify(1)


def test_new_data_cannot_mend_an_old_test(repo, check, verify):
    test = "import os\n\n\ndef test_golden():\n    assert os.path.exists('tests/golden/own.txt')\n"
    check(files={"src/date.py": FIXED_PARSER, "tests/test_golden.py": test})
    repo.commit({"tests/golden/own.txt": ""})
    assert "tests.test_golden::test_golden" in verify(1)


def test_an_allowed_edit_keeps_the_new_helper_and_data_that_it_needs(repo, check, verify):
    check(more='[levels]\ntests = "note"')
    edited = "from tests.support import expected\n" + TESTS.replace("(2025, 3, 9)", "expected()")
    support = "import json\n\n\ndef expected():\n    return json.load(open('tests/want.json'))\n"
    repo.write({"tests/support.py": support, "tests/want.json": "[2025, 3, 9]"})
    parser = FIXED_PARSER.replace("return year, month, day", "return [year, month, day]")
    repo.commit({"src/date.py": parser, "tests/test_date.py": edited})
    verify(0)


@pytest.mark.parametrize(
    ("said", "code"), [("Coverage failure: total of 90 is less than fail-under=100", 0), ("No", 1)]
)
def test_the_exit_code_counts_alone_too_unless_it_is_for_coverage(repo, check, verify, said, code):
    run = f"cp report.xml {{report}}; test -e tests/new.txt || {{ echo '{said}'; false; }}"
    check(run, {"report.xml": '<testsuite><testcase name="a"/></testsuite>'})
    repo.commit({"tests/new.txt": ""})
    verify(code)


def test_old_test_says_which_edits_mattered(repo, check, verify, evidence, signer):
    check(files={"src/date.py": FIXED_PARSER}, more=signer.table)
    tests = TESTS.replace("(2025, 3, 9)", "(9, 3, 2025)").replace("04-31", "06-31")
    parser = FIXED_PARSER.replace("return year, month, day", "return day, month, year")
    repo.commit({"src/date.py": parser, "tests/test_date.py": tests})

    def old_tests(*options):
        return {f["subject"]: f["old_test"] for f in repo.diff("main..HEAD", *options).findings}

    expected = {"test_splits_fields": "fails", "test_rejects_invalid_date": "passes"}
    assert "closely" in verify(1)
    assert expected.items() <= old_tests("--evidence", evidence).items()
    assert set(old_tests().values()) == {None}
    signer.approve()
    verify(0)
    assert old_tests("--evidence", evidence) == expected
    assert "old-tests" in [run["role"] for run in json.loads(evidence.read_text())["runs"]]


MOVED = TESTS.replace("src.date ", "src.dates ")
FIRST, _, SECOND = TESTS.partition("def test_rejects")
HEAD = TESTS[: TESTS.index("def test_")]


@pytest.mark.parametrize(
    "change",
    [
        {"tests/test_date.py": TESTS.replace("splits_fields", "splits")},
        {"tests/test_date.py": FIRST, "tests/test_bad.py": f"{HEAD}def test_rejects{SECOND}"},
        {"tests/test_date.py": None, "tests/unit/test_date.py": TESTS},
        {"src/date.py": None, "src/dates.py": FIXED_PARSER, "tests/test_date.py": MOVED},
        {"src/date.py": None, "src/dates.py": FIXED_PARSER}
        | {"tests/test_date.py": None, "tests/unit/test_dates.py": MOVED},
    ],
    ids=["renamed", "split", "file-moved", "import-follows", "both-moved"],
)
def test_what_provably_moved_is_accounted_for(repo, check, verify, change):
    check(files={"src/date.py": FIXED_PARSER})
    repo.commit(change)
    assert repo.diff().verdict == "ready"
    verify(0)


def test_a_moved_test_cannot_be_skipped(repo, check, verify, missing):
    check()
    repo.commit({"src/date.py": SKIPS, "tests/test_date.py": TESTS.replace("invalid_date", "x")})
    verify(1)
    assert missing() == {REJECTS}


def test_a_move_cannot_mend_a_test_by_changing_the_order(repo, check, verify):
    setter = "from src import options\n\n\ndef test_turns_on():\n    assert options.turn_on()\n"
    files = {"src/date.py": FIXED_PARSER, "src/options.py": OPTIONS, "tests/test_o.py": SETTING}
    check(files=files | {"tests/test_z.py": setter, "src/other.py": "OTHER = 1\n"})
    repo.write({"src/other.py": None, "src/a/other.py": "OTHER = 1\n"})
    repo.commit({"tests/test_z.py": None, "tests/a/test_z.py": setter})
    assert "tests.test_o::test_is_strict" in verify(1)


def test_an_old_test_file_loses_its_import_of_deleted_code(repo, check, verify):
    files = {"src/date.py": FIXED_PARSER, "src/old.py": "OLD = 1\n"}
    check(files=files | {"tests/test_date.py": "from src.old import OLD\n" + TESTS})
    repo.commit({"src/old.py": None, "tests/test_date.py": TESTS + "\n\ndef test_b():\n    pass\n"})
    assert repo.diff().verdict == "ready"
    verify(0)


def test_a_new_test_is_left_out_wherever_the_runner_finds_it(repo, check, verify):
    settings = {"pytest.ini": "[pytest]\npython_files = check_*.py\n"}
    check(files=settings | {"src/options.py": OPTIONS, "qa/check_o.py": SETTING})
    repo.commit({"qa/check_a.py": SETTING.replace("def test_is_strict", SETTER)})
    assert "qa.check_o::test_is_strict" in verify(1)


def test_a_run_that_rewrites_an_old_test_and_restores_it(repo, check, verify, missing):
    report = '<testsuite><testcase name="a"/></testsuite>'
    run = "echo >>tests/log.txt; python -c 'import src.date'; cp report.xml {report}"
    check(run, {"report.xml": report, "tests/log.txt": ""})
    repo.commit({"src/date.py": FIXED_PARSER})
    verify(0)
    rewrite = (
        "import pathlib\nf = pathlib.Path('tests/test_date.py')\nf.write_text(f.read_text())\n"
    )
    repo.commit({"src/date.py": rewrite})
    verify(1)
    assert missing() == {"tests/test_date.py"}


def test_a_run_that_rewrites_the_script_of_a_check(repo, check, verify, missing):
    files = {"report.xml": '<testsuite><testcase name="a"/></testsuite>', "lint.sh": "false\n"}
    check("cp report.xml {report}; python -c 'import src.date'; sh lint.sh", files)
    repo.commit({"src/date.py": "open('lint.sh', 'w').close()\n"})
    verify(1)
    assert missing() == {"lint.sh"}


GUARDED = """\
from src.days import DAYS


def test_first():
    assert DAYS


class TestAll:
    if len(DAYS) > 1:

        def test_first(self):
            assert DAYS[0] == "a"
            assert DAYS[1] == "b"
"""


@pytest.mark.parametrize(
    "removed",
    ['            assert DAYS[1] == "b"\n', "def test_first():\n    assert DAYS\n"],
    ids=["assertion", "namesake"],
)
def test_an_allowed_removal_accounts_for_no_more(repo, check, verify, missing, removed):
    check(
        files={"tests/test_days.py": GUARDED, **days(["a", "b"])}, more='[levels]\ntests = "note"'
    )
    repo.commit({"tests/test_days.py": GUARDED.replace(removed, "")})
    verify(0)
    repo.commit(days(["z"]))
    verify(1)
    assert missing() == {"tests.test_days.TestAll::test_first"}


@pytest.mark.parametrize(("name", "code"), [("pathspec", 1), ("weeks", 0)])
def test_a_new_module_that_a_test_is_named_after(repo, check, verify, name, code):
    """To a reader, the test may be waiting for it. A run shows if it had an installed one."""
    test = f"import {name}\n\n\ndef test_days():\n    assert {name}.DAYS == 7\n"
    check("python -m pytest --junitxml={report}", {f"tests/test_{name}.py": test})
    repo.commit({f"{name}.py": "DAYS = 7\n", "src/date.py": FIXED_PARSER})
    assert repo.diff().verdict == "ready"
    assert (f"{name}.py stands in" in verify(code)) == bool(code)
