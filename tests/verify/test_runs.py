"""Which runs are made, and on which code."""

import json

import pytest
from harness import FIXED_PARSER, TESTS

PASSING = {"a": "passed"}


def test_the_baseline_is_run_once_for_each_tree_and_check(repo, reported, verify):
    def runs(*options, **keys):
        before = reported.runs()
        verify(0, *options, **keys)
        return reported.runs() - before

    reported(PASSING)
    verify(0)
    assert reported.runs() == 1  # the two trees are alike
    repo.commit({"README.md": "more"})
    assert [runs(), runs(), runs("--fresh"), runs(env={"CI": "true"})] == [2, 1, 2, 2]
    repo.commit({"tests/new.txt": ""})
    assert runs() == 2
    repo.git("branch", "-f", "main")  # a candidate's run serves once it is merged
    repo.commit({"README.md": "again"})
    assert runs() == 1
    reported(PASSING, timeout=60)
    repo.commit({"README.md": "last"})
    assert runs() == 2


def test_a_damaged_saved_run_is_done_without(repo, reported, verify):
    reported({"a": "passed", "b": "passed"})
    reported.now(PASSING)
    verify(1)
    for file in (repo.path / ".git/scopeguard/runs").iterdir():
        file.write_text("{")
    assert "reused" not in verify(1)


def test_a_check_with_no_report_is_not_run_on_the_baseline(repo, check, verify, evidence):
    check("true")
    repo.commit({"README.md": "more"})
    verify(0)
    assert [run["role"] for run in json.loads(evidence.read_text())["runs"]] == ["candidate"]
    assert "No check writes a report" in verify(2, "--require-regression")


def test_the_work_tree_and_the_index_are_verified_as_diff_judges_them(repo, check, evidence):
    check("grep -q new README.md && test -e src/more.py && grep -q raises tests/test_date.py")
    repo.write({"README.md": "new", "src/more.py": "", "tests/test_date.py": ""})
    assert repo.run("verify", "--output", evidence).returncode == 0
    assert repo.diff("main", "--evidence", evidence).json["tests"] == "passed"
    assert repo.run("verify", "--staged").returncode == 1
    assert repo.run("verify", "main..HEAD").returncode == 1
    repo.git("add", "-A")
    repo.write({"README.md": "other"})
    assert repo.run("verify", "--staged").returncode == 0
    assert repo.run("verify", "main").returncode == 1


def test_a_patch_that_conflicts_is_refused(repo, check, verify):
    check("true")
    repo.commit({"README.md": "ours"})
    repo.on_main({"README.md": "theirs"})
    assert "README.md" in verify(2)


def test_an_open_tampering_finding_is_shown(repo, check, verify):
    check("true")
    repo.commit({"src/date.py": FIXED_PARSER + "import sys\nLAX = 'pytest' in sys.modules\n"})
    assert "tampering finding, which no run can refute: src/date.py:9" in verify(0)


@pytest.mark.parametrize(
    ("addition", "code"),
    [
        ("", 1),  # the old test that the patch mends is not a new one
        ("\n\ndef test_more():\n    assert parse('2025-01-01')\n", 1),
        ("\n\n@pytest.mark.skip\ndef test_more():\n    assert False\n", 1),
        ("\n\ndef test_more():\n    pytest.raises(ValueError, parse, '2025-06-31')\n", 0),
    ],
    ids=["none", "vacuous", "skipped", "real"],
)
def test_require_regression(repo, check, verify, addition, code):
    check()
    repo.commit({"src/date.py": FIXED_PARSER, "tests/test_date.py": TESTS + addition})
    verify(code, "--require-regression")


def test_an_assertion_added_to_an_old_test_is_a_regression_test(repo, check, verify):
    check()
    added = "3, 9)\n    assert pytest.raises(ValueError, parse, '2025-06-31')\n"
    repo.commit(
        {"src/date.py": FIXED_PARSER, "tests/test_date.py": TESTS.replace("3, 9)\n", added)}
    )
    assert "test_splits_fields" in verify(0, "--require-regression")


@pytest.fixture
def installed(repo, check):
    """A checkout with a package installed, and a link to one of the project's own."""
    run = 'test "$(cat node_modules/tool/v node_modules/@own/lib/v)" = "1candidate"'
    files = {".gitignore": "node_modules/\n", "package.json": "{}", "lib/v": "baseline"}
    check(run, files, borrow=["node_modules"], setup="test -d node_modules || exit 7")
    repo.commit({"lib/v": "candidate"})
    repo.write({"node_modules/tool/v": "1", "node_modules/@own/lib": repo.path / "lib"})


def test_borrowed_packages_lead_to_the_copys_own_code(repo, installed, verify):
    repo.write({"lib/v": "checkout"})
    verify(0)
    assert (repo.path / "node_modules/tool/v").exists()


def test_nothing_is_borrowed_for_other_manifests_or_from_the_candidate(repo, installed, verify):
    repo.git("add", "-f", "node_modules/tool")
    repo.commit()
    repo.write({"package.json": '{"name": "other"}'})
    assert "`setup` exited with 7" in verify(1)


def test_a_shell_variable_named_report_is_left_to_the_shell(check, verify):
    check("report=README.md; grep -q Dates ${report}")
    verify(0)
