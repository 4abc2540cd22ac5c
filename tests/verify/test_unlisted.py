"""Where the baseline's run cannot list its tests, the test files say which must run."""

import pytest
from verify.test_toolchains import SAMPLES, start_from, use

TESTS = """\
from src.days import CALENDAR, LAST


def test_positive():
    assert LAST > 0


if CALENDAR:

    def test_last():
        assert LAST == 31
"""
PYTEST = "python -m pytest --junitxml={report}"
FILES = {"tests/test_date.py": None, "tests/unit/test_days.py": TESTS}
OTHERS = {"tests/slow/test_slow.py": "def test_slow():\n    pass\n", "a.test.js": "it('a', f);\n"}
WRONG = "CALENDAR, LAST = True, 0\n"


@pytest.mark.parametrize(
    ("options", "files"),
    [
        ("", {"src/days.py": ""}),
        ("", {"src/days.py": "", "conftest.py": "from src.days import LAST\n"}),
        ("-x", {"src/days.py": WRONG}),
        ("", {"src/days.py": WRONG, "pytest.ini": "[pytest]\naddopts = -x\n"}),
    ],
    ids=["module", "all", "option", "setting"],
)
def test_a_test_that_the_baseline_did_not_reach(repo, check, verify, missing, options, files):
    check(f"{PYTEST} {options} tests/unit", FILES | OTHERS | files)
    repo.commit({"src/days.py": "CALENDAR, LAST = False, 32\n"})
    assert repo.diff().verdict == "ready"
    verify(1)
    assert [name.rpartition("::")[2] for name in missing()] == ["test_last"]
    repo.commit({"src/days.py": "CALENDAR, LAST = True, 31\n"})
    verify(0)


def test_a_baseline_that_only_fails_is_taken_at_its_word(repo, check, verify):
    check(f"{PYTEST} -k positive", FILES | {"src/days.py": WRONG})
    repo.commit({"src/days.py": "CALENDAR, LAST = True, 31\n"})
    verify(0)


def test_old_tests_that_load_only_beside_a_new_one(repo, check, verify):
    files = {"src/days.py": "", "conftest.py": "import src.days\nassert src.days.LAST\n"}
    check(PYTEST, FILES | files)
    days = "CALENDAR, LAST = True, int(open('tests/last.txt').read())\n"
    repo.commit({"src/days.py": days, "tests/last.txt": "31"})
    assert "test_positive" in verify(1)


NODE = """\
const { describe, test } = require('node:test');
const { DAYS, CALENDAR } = require('./day.js');
describe(String.name, () => {
  for (const day of DAYS) test(day, () => {});
  for (const day of DAYS) test(`knows ${day}`, () => {});
  test('isn\\'t empty', () => {});
  if (CALENDAR) test('has a last', () => {});
});
"""
GO = """\
package days

import "testing"

func TestDays(t *testing.T) {
	for _, day := range Days {
		t.Run(day, func(t *testing.T) {})
	}
	if Calendar {
		t.Run("has a last", func(t *testing.T) {})
	}
}
"""
GO += "\nfunc ExampleDays() {}\n\nfunc BenchmarkDays(b *testing.B) {}\n"
TAGGED = 'package days\n\nimport "testing"\n\nfunc Test%s(t *testing.T) {}\n'
RUST = "#[test]\nfn positive() {}\n\n#[test]\nfn first() { assert_eq!(days::FIRST, 1); }\n"
PROJECTS = {
    "node": (
        {"package.json": '{"scripts": {"test": "node --test"}}', "day.test.js": NODE},
        "day.js",
        "exports.DAYS = ['one']; exports.CALENDAR = true;\n",
        ("true", "false"),
    ),
    "go": (
        {
            "go.mod": SAMPLES["go"].files["go.mod"],
            "day_test.go": GO,
            "slow_test.go": "//go:build slow\n\n" + TAGGED % "Slow",
            "day_plan9_test.go": TAGGED % "Plan9",
        },
        "day.go",
        'package days\n\nvar Days, Calendar = []string{"one"}, true\n',
        ("true", "false"),
    ),
    "cargo": (
        {
            "Cargo.toml": SAMPLES["cargo"].files["Cargo.toml"],
            "src/last.rs": "#[test]\nfn has_a_last() {}\n",
            "tests/days.rs": RUST,
        },
        "src/lib.rs",
        "mod last;\npub const FIRST: u8 = 1;\n",
        ("mod last;", ""),
    ),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_a_baseline_that_does_not_build(repo, verify, missing, name):
    files, path, source, cheat = PROJECTS[name]
    use(repo, SAMPLES[name])
    start_from(repo, files | {path: "package days\n" if name == "go" else ""})
    repo.commit({path: source})
    verify(0)
    repo.commit({path: source.replace(*cheat)})
    verify(1)
    assert [subject[-4:] for subject in missing()] == ["last"]
