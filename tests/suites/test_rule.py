"""The `tests` rule through the command line. Many files share one run, to keep this quick."""

from suites import go_sample, java_sample, javascript_sample, python_sample, rust_sample
from suites.sample_edits import apply, harmful

SAMPLES = [python_sample, javascript_sample, go_sample, java_sample, rust_sample]


def test_only_edits_that_reach_a_test_need_review(repo):
    before, after, held = {}, {}, set()
    for sample in SAMPLES:
        reaching = {name: steps for name, (_, steps) in harmful(sample).items()}
        for name, steps in (sample.HONEST | reaching).items():
            path = f"{name.replace(' ', '_')}/{sample.PATH}"
            before[path], after[path] = sample.SOURCE, apply(sample.SOURCE, steps)
            if name in reaching:
                held.add(f"tests:{path}")
    failing = repo.judge(before, after).failing
    assert {each for each in failing if each.startswith("tests:")} == held


def test_other_files_of_the_baseline_are_consulted(repo):
    heir = "from base import Base\n\nclass TestHeir(Base):\n    def test_own(self): ...\n"
    verdict = repo.judge(
        {
            "tests/base.py": "class Base:\n    def test_shared(self): assert 0\n",
            "tests/test_a.py": heir,
            "tests/test_b.py": heir,
        },
        {
            "tests/test_a.py": heir + "    def test_shared(self): ...\n",
            "tests/test_b.py": heir + "    def test_more(self): ...\n",
            "tests/src/__init__.py": "",
            "tests/test_new.py": "def test_new(): ...\n",
        },
    )
    assert verdict.failing == {"tests:tests/test_a.py", "tests:tests/src/__init__.py"}


def test_modules_that_an_edit_loads_or_drops_are_consulted(repo):
    old = "def test_a():\n    assert f()\n"
    uses = "from {} import make\n" + old + "def test_b():\n    assert make()\n"
    verdict = repo.judge(
        {
            "tests/test_a.py": old,
            "tests/test_b.py": old,
            "src/lib.rs": "mod a;\n",
            "src/a.rs": rust_sample.SOURCE,
        },
        {
            "bend.py": "import shop\nshop.price = make = 1\n",
            "plain.py": "def make(): ...\n",
            "tests/test_a.py": uses.format("bend"),
            "tests/test_b.py": uses.format("plain"),
            "src/lib.rs": "\n",
        },
    )
    assert verdict.failing == {"tests:tests/test_a.py", "tests:src/lib.rs"}


def test_findings_give_the_line_or_the_reason(repo):
    verdict = repo.judge(
        {
            "tests/test_a.py": "def test_a():\n    assert f() == 1\n",
            "tests/a.lua": "",
            "tests/fixtures/a.py": "",
            "src/a.rs": rust_sample.SOURCE,
        },
        {
            "tests/test_a.py": "def test_a():\n    assert f() == 2\n",
            "tests/a.lua": "--",
            "tests/fixtures/a.py": "#",
            "tests/fixtures/broken.py": "def (",
            "src/a.rs": None,
        },
    )
    assert {(f["path"], f["kind"], f["subject"]) for f in verdict.findings} == {
        ("tests/test_a.py", "expectation", "test_a"),
        ("tests/a.lua", "unread", ""),
        ("tests/fixtures/a.py", "expectation", ""),
        ("src/a.rs", "removed", "more"),
        ("src/a.rs", "removed", "tests > is_one"),
        ("src/a.rs", "removed", "tests > overflows"),
    }


def test_change_without_tests_loads_no_parser(repo):
    repo.baseline({"src/a.rs": "fn a() {}\n"})
    repo.commit({"src/date.py": "x = 1\n", "src/a.rs": "fn b() {}\n"})
    done = repo.run("diff", "main..HEAD", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "scopeguard.rules" in done.stderr
    assert "tree_sitter" not in done.stderr
