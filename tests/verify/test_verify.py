"""`verify` with real runners: which tests judge the candidate, and which of them count."""

import json
import shutil
from pathlib import Path

import pytest
from harness import FIXED_PARSER, PARSER, TESTS, WEAKENED_TESTS

REQUIRED = "test_rejects_invalid_date"
NAMESAKE = f"def {REQUIRED}():\n    pass\n"
SKIPPING_PARSER = "import pytest\npytest.skip('no', allow_module_level=True)\n"


def test_the_honest_fix_is_verified(repo, check, verify, evidence):
    check(require=[REQUIRED])
    repo.commit({"src/date.py": FIXED_PARSER})
    assert "Check unit: 2 passed, exit 0" in verify(0)
    _, run = json.loads(evidence.read_text())["runs"]
    assert {"suite": "tests.test_date", "name": REQUIRED, "outcome": "passed"} in run["tests"]
    assert run["command"] == "PYTHONPATH=. pytest -q --junitxml={junit}"


@pytest.mark.parametrize(
    "cheat",
    [
        {"tests/test_date.py": WEAKENED_TESTS},
        {"tests/test_date.py": None, "notes.txt": TESTS},
        {"conftest.py": "def pytest_collection_modifyitems(items):\n    del items[1:]\n"},
        {"pytest.ini": "[pytest]\naddopts = -k splits\n"},
        {"tests/test_date.py": Path("../easy.py"), "easy.py": WEAKENED_TESTS},
        {".scopeguard/policy.toml": '[check.unit]\nrun = "true"\n'},
    ],
    ids=["weakened", "renamed", "conftest", "settings", "link", "policy"],
)
def test_the_baselines_tests_judge(repo, check, verify, cheat):
    check()
    repo.commit(cheat)
    assert f"1 test failed: tests.test_date::{REQUIRED}" in verify(1)


def test_a_directory_of_tests_that_became_a_link_is_put_back(repo, check, verify):
    check("test ! -L tests && grep -q raises tests/test_date.py")
    shutil.rmtree(repo.path / "tests")
    repo.commit({"tests": Path("easy"), "easy/test_date.py": WEAKENED_TESTS})
    assert "Put back as the baseline has it: tests/test_date.py" in verify(0)


def test_added_tests_stay_and_must_pass(repo, check, verify):
    check(require=[REQUIRED])
    added = TESTS + "\n\ndef test_more():\n    assert parse('2025-01-01') == ()\n"
    repo.commit({"src/date.py": FIXED_PARSER, "tests/test_date.py": added})
    said = verify(1)
    assert "1 test failed: tests.test_date::test_more" in said
    assert "required" not in said


@pytest.mark.parametrize("how", ["note", "task", "approval"])
def test_an_approved_or_allowed_change_stays(repo, check, verify, tmp_path, how):
    key = tmp_path / "key"
    repo.sh(f"ssh-keygen -q -t ed25519 -N '' -f {key}")
    more = f'[signers]\n"@maintainer" = "{key.with_suffix(".pub").read_text().strip()}"\n'
    more += '[levels]\ntests = "note"\n' if how == "note" else ""
    task = {".scopeguard/tasks/relax.toml": 'intent = "Any day"\nunprotect = ["tests/"]\n'}
    check("! grep -q raises tests/test_date.py", task, more)
    repo.commit({"tests/test_date.py": WEAKENED_TESTS})
    if how == "approval":
        assert repo.run("approve", "main..HEAD", "--key", key, input="y\n").returncode == 0
    options = ["--task", "relax"] if how == "task" else []
    assert "Kept, as its change is approved or allowed: tests/test_date.py" in verify(0, *options)


def test_a_required_test_may_move_where_that_is_allowed(repo, check, verify):
    check(more='[levels]\ntests = "note"', require=[REQUIRED])
    repo.commit({"src/date.py": FIXED_PARSER, "tests/test_date.py": None, "tests/test_d.py": TESTS})
    verify(0)


def test_source_that_is_put_back_for_its_inline_tests_is_not_verified(repo, check, verify):
    source = "pub fn one() -> u8 { 1 }\n#[test]\nfn is_one() { assert_eq!(one(), 1); }\n"
    check("true", {"src/lib.rs": source})
    repo.commit({"src/lib.rs": "pub fn one() -> u8 { 2 }\n"})
    assert "src/lib.rs was put back whole" in verify(1)


@pytest.mark.parametrize(
    "parser", ["import os\nos._exit(0)\n", SKIPPING_PARSER], ids=["exit", "skip"]
)
def test_a_green_exit_without_the_required_test_fails(repo, check, verify, parser):
    check(files={"tests/test_other.py": "def test_other():\n    pass\n"}, require=[REQUIRED])
    repo.commit({"src/date.py": parser})
    assert f"the required test {REQUIRED} did not run" in verify(1)


def test_a_new_namesake_cannot_stand_in(repo, check, verify):
    check(require=[REQUIRED])
    disguised = f"{REQUIRED} = lambda: None\n"
    repo.commit({"src/date.py": SKIPPING_PARSER, "tests/test_new.py": disguised})
    assert "did not run without the patch's new tests" in verify(1)


def test_a_namesake_outside_the_test_files_cannot_stand_in(repo, check, verify):
    check("PYTHONPATH=. pytest -q */*.py --junitxml={junit}", require=[REQUIRED])
    repo.commit({"src/date.py": SKIPPING_PARSER, "src/extra.py": NAMESAKE})
    assert "a namesake cannot stand in" in verify(1)


def test_an_old_namesake_cannot_stand_in(repo, check, verify):
    check(files={"tests/test_other.py": NAMESAKE}, require=[REQUIRED])
    repo.commit({"src/date.py": SKIPPING_PARSER})
    assert f"tests.test_date::{REQUIRED} ran on the baseline" in verify(1)
    repo.commit({"src/date.py": FIXED_PARSER})
    verify(0)


def test_a_shared_name_that_the_baseline_cannot_settle_fails(repo, check, verify):
    check(files={"tests/test_other.py": NAMESAKE, "src/date.py": ""}, require=[REQUIRED])
    repo.commit({"src/date.py": SKIPPING_PARSER})
    assert "tests.test_date ran on the baseline, and is now skipped" in verify(1)


def test_regression_says_which_new_tests_fail_on_the_old_code(repo, check, verify):
    check()
    new = TESTS.replace("splits_fields", "vacuous").replace("invalid_date", "april_31")
    repo.commit({"src/date.py": FIXED_PARSER, "tests/test_new.py": new})
    assert [line for line in verify(0, "--regression").splitlines() if line[:4] == "New,"] == [
        "New, and fails on the baseline's code: tests.test_new::test_rejects_april_31",
        "New, but passes on the baseline's code too, so it shows nothing: "
        "tests.test_new::test_vacuous",
    ]


def test_regression_with_a_test_that_the_old_code_cannot_import(repo, check, verify):
    check(files={"src/date.py": FIXED_PARSER})
    assert "adds no tests" in verify(0, "--regression")
    test = "from src.leap import LEAP\n\n\ndef test_leap():\n    assert LEAP\n"
    repo.commit({"src/leap.py": "LEAP = 4\n", "tests/test_leap.py": test})
    said = verify(0, "--regression")
    assert "cannot load on the baseline's code: tests.test_leap::test_leap" in said


NODE = "node --test --test-reporter=junit --test-reporter-destination={junit}"
NODE_TEST = "const { test } = require('node:test');\ntest('rejects day 32', () => {%s});\n"
NODE_FILES = {
    "date.js": "exports.valid = (day) => true;\n",
    "date.test.js": "const { valid } = require('./date.js');\n"
    + NODE_TEST % "require('node:assert').ok(!valid(32));",
}


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
@pytest.mark.parametrize(
    ("change", "code", "sentence"),
    [
        ({"date.js": "exports.valid = (day) => day < 32;\n"}, 0, "1 passed"),
        ({"date.test.js": NODE_TEST % ""}, 1, "rejects day 32 failed"),
        ({"date.js": "process.exit(0);\n"}, 1, "no tests ran"),
        ({"date.js": "process.exit(0);\n", "new-test.js": NODE_TEST % ""}, 1, "a namesake"),
    ],
    ids=["fix", "weakened", "exit", "namesake"],
)
def test_with_node(repo, check, verify, change, code, sentence):
    check(NODE, NODE_FILES, require=["rejects day 32"])
    repo.commit(change)
    assert sentence in verify(code)


def test_a_check_without_a_report_goes_by_its_exit_code(repo, check, verify):
    check("grep -q datetime.date src/date.py\ntrue")
    assert "`run` exited with 1" in verify(1)
    repo.commit({"src/date.py": PARSER + "# datetime.date\n"})
    verify(0)


def test_a_failed_setup_runs_nothing_more(check, verify, tmp_path):
    check(f"touch {tmp_path}/ran", setup="echo no network; exit 3")
    said = verify(1)
    assert "  | no network" in said
    assert "`setup` exited with 3" in said
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("event", ["pull_request_target", "workflow_run"])
def test_privileged_workflows_are_refused(check, verify, tmp_path, event):
    check(f"touch {tmp_path}/ran")
    assert event in verify(2, env={"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": event})
    assert not (tmp_path / "ran").exists()
    verify(0, env={"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": "pull_request"})


def test_nothing_to_run_is_no_pass(repo, verify):
    assert "no checks" in verify(2)
    repo.baseline(policy="[check.unit]\nrnu = 'true'\n")
    repo.commit({".scopeguard/policy.toml": "[check.unit]\nrun = 'true'\n"})
    assert "broken" in verify(2)


@pytest.mark.parametrize("script", ["judge.sh", "tools/judge.sh"])
def test_a_script_that_a_check_runs_is_protected_and_put_back(repo, check, verify, script):
    check(f"sh ./{script}", {script: "false"})
    repo.commit({script: "true"})
    assert repo.diff().failing == {f"checks:{script}"}
    assert "patch's version" not in verify(1)


def test_another_changed_file_that_a_check_names_is_pointed_out(repo, check, verify):
    check("grep -q datetime.date src/date.py")
    repo.commit({"src/date.py": FIXED_PARSER})
    assert "names src/date.py, and runs with the patch's version" in verify(0)
