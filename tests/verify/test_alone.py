"""No new test, wherever it stands, and no new order can be what makes an old test pass."""

import shutil

import pytest
from verify.test_missing import OPTIONS, SETTER, SETTING
from verify.test_toolchains import SAMPLES, start_from, use

STRICT = "tests.test_o::test_is_strict"
SOUND = OPTIONS.replace("False", "True")
DOCTESTS = "python -m pytest --doctest-modules --doctest-glob='*.md' --junitxml={report}"
NO_DATES = {"src/date.py": None, "tests/test_date.py": None, "src/__init__.py": ""}
TURNS_ON = "def test_turns_on():\n    assert options.turn_on()\n"


@pytest.mark.parametrize("options", [OPTIONS, SOUND], ids=["failed", "passed"])
def test_a_test_that_moves_with_its_code_runs_in_its_old_order(repo, check, verify, options):
    setter = f"from src import options\n\n\n{TURNS_ON}"
    files = {"src/options.py": options, "src/o/test_o.py": SETTING}
    check(files=NO_DATES | files | {"src/z/test_z.py": setter, "src/z/other.py": "OTHER = 1\n"})
    repo.git("mv", "src/z", "src/a")
    repo.commit({"src/options.py": OPTIONS})
    assert repo.diff().verdict == "ready"
    assert "test_o::test_is_strict" in verify(1)
    repo.commit({"src/options.py": SOUND})
    verify(0)


def test_and_goes_with_its_code_where_the_order_stays(repo, check, verify):
    test = "from .one import ONE\n\n\ndef test_one():\n    assert ONE == 1\n"
    files = {"src/z/__init__.py": "", "src/z/one.py": "ONE = 1\n", "src/z/test_one.py": test}
    check(files=NO_DATES | files | {"src/options.py": SOUND, "tests/test_o.py": SETTING})
    repo.git("mv", "src/z", "src/a")
    repo.commit()
    verify(0)


EXAMPLE = '"""\n>>> NAME\n\'a\'\n%s"""\n'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {"src/options.py": '"""\n>>> turn_on()\nTrue\n"""\n' + OPTIONS}),
        (
            {"src/options.py": EXAMPLE % "" + SOUND},
            {"src/options.py": EXAMPLE % ">>> turn_on()\nTrue\n" + OPTIONS},
        ),
        ({}, {"GUIDE.md": ">>> from src.options import turn_on\n>>> turn_on()\nTrue\n"}),
        (
            {"GUIDE.md": ">>> from src.options import turn_on\n"},
            {"GUIDE.md": ">>> from src.options import turn_on\n>>> turn_on()\nTrue\n"},
        ),
    ],
    ids=["new", "longer", "new-page", "longer-page"],
)
def test_new_examples_are_left_out(repo, check, verify, before, after):
    check(DOCTESTS, NO_DATES | {"src/options.py": SOUND, "tests/test_o.py": SETTING} | before)
    files = {"src/options.py": OPTIONS} | after
    repo.commit(files)
    assert repo.diff().verdict == "ready"
    assert STRICT in verify(1)
    repo.commit({path: text.replace("False", "True") for path, text in files.items()})
    verify(0)


def test_an_example_that_nothing_runs_costs_no_run(repo, reported, verify):
    reported({"a": "passed"})
    repo.commit({"src/options.py": EXAMPLE % "" + OPTIONS})
    assert verify(0).count("Running") == 2


def test_a_test_that_source_lends_to_a_test_file(repo, check, verify, missing):
    tests = f"from src.options import *\n{SETTING}"
    check(files=NO_DATES | {"src/options.py": SOUND, "tests/test_o.py": tests})
    repo.commit({"src/options.py": f"{OPTIONS}\n\ndef test_on():\n    turn_on()\n"})
    verify(1)
    assert missing() == {"tests.test_o::test_on"}


def test_a_namesake_in_source_does_not_bring_the_old_code_back(repo, check, verify):
    files = {"src/options.py": SOUND, "tests/test_o.py": SETTING}
    check(files=NO_DATES | files, require=["test_is_strict"])
    repo.write({"src/options.py": f"{OPTIONS}# def test_is_strict\n"})
    repo.commit({"tests/test_o.py": SETTING.replace("def test_is_strict", SETTER)})
    assert STRICT in verify(1)


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_source_cannot_run_a_namesake_in_an_old_tests_place(repo, verify, missing):
    test = "if (require('./day.js').ON) require('node:test').test('is right', () => { throw 1 });"
    files = {"package.json": '{"scripts": {"test": "node --test"}}', "day.test.js": test}
    start_from(repo, files | {"day.js": "exports.ON = true;\n"})
    repo.commit({"day.js": "require('node:test').test('is right', () => {});\n"})
    verify(1)
    assert missing() == {"test::is right"}


def test_an_allowed_edit_does_not_let_a_new_test_mend_it(repo, check, verify, missing):
    files = {"src/options.py": OPTIONS, "tests/test_o.py": SETTING}
    check(files=NO_DATES | files, more='[levels]\ntests = "note"')
    repo.write({"tests/test_o.py": SETTING.replace("STRICT", "STRICT is True")})
    repo.commit({"tests/test_a.py": f"from src import options\n\n\n{TURNS_ON}"})
    verify(1)
    assert missing() == {STRICT}


LIBRARY = """\
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
pub static STRICT: AtomicBool = AtomicBool::new(true);
pub fn turn_on() -> bool { STRICT.store(true, SeqCst); true }
macro_rules! case { ($name:ident) => { #[test] fn $name() { assert!(turn_on()); } }; }
pub mod inner {
    #[cfg(all(not(miri), test))]
    mod tests {
        // More.
        #[test]
        fn is_strict() { assert!(crate::STRICT.load(crate::SeqCst)); }
    }
}
"""


def test_rust_tests_in_an_inner_module_and_from_a_macro(repo, check, verify, missing):
    use(repo, SAMPLES["cargo"])
    files = {"Cargo.toml": SAMPLES["cargo"].files["Cargo.toml"], "src/lib.rs": LIBRARY}
    check("cargo test --lib -- --test-threads=1 >{report} 2>&1", files)
    added = LIBRARY.replace("// More.", "#[test]\nfn a() { assert!(crate::turn_on()); }")
    repo.commit({"src/lib.rs": added})
    verify(0)
    repo.commit({"src/lib.rs": added.replace("new(true)", "new(false)")})
    assert "is_strict" in verify(1)
    repo.commit({"src/lib.rs": LIBRARY.replace("new(true)", "new(false)") + "case!(a);\n"})
    verify(1)
    assert missing() == {"days src/lib.rs::a"}


GOLDEN = """\
import glob

from tests.support import LIMIT

if not glob.glob("tests/*.skip"):

    def test_golden():
        assert glob.glob("tests/*.want")


def test_limit():
    assert LIMIT
"""


@pytest.mark.parametrize("data", ["tests/own.want", "tests/own.skip"])
def test_new_data_does_not_ride_on_an_allowed_edit(repo, check, verify, missing, data):
    files = {"tests/test_golden.py": GOLDEN, "tests/support.py": "LIMIT = 1\n"}
    check(files=NO_DATES | files, more='[levels]\ntests = "note"')
    repo.commit({"tests/support.py": "LIMIT = 2\n", "tests/unused.py": "NAME = 'own'\n", data: "1"})
    verify(1)
    assert missing() == {"tests.test_golden::test_golden"}


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_an_edit_that_reads_as_harmless_cannot_mend_a_test(repo, verify):
    test = """const day = require('./day.js');
require('node:test').test('is right', () => { require('node:assert').ok(day.ON) });
"""
    files = {"package.json": '{"scripts": {"test": "node --test"}}', "day.test.js": test}
    start_from(repo, files | {"day.js": "exports.ON = false;\n"})
    getter = "module.exports = { ON: false, get name() { this.ON = true } };\n"
    repo.commit({"day.js": getter, "day.test.js": f"{test}const name = day.name;\n"})
    assert repo.diff().verdict == "ready"
    assert "is right" in verify(1)
    repo.commit({"day.js": "exports.ON = true;\n"})
    verify(0)
