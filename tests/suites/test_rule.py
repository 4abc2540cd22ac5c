"""The `tests` rule through the command line. Many files share one run, to keep this quick."""

from suites import go_sample, java_sample, javascript_sample, python_sample, rust_sample
from suites.sample_edits import apply, harmful, observe

from scopeguard.suites.review import MANY_DELETED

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
    assert {path for path, _, _ in summary(verdict)} == {"tests/test_a.py", "tests/src/__init__.py"}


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


def test_very_many_deleted_files_are_read_only_if_their_tests_may_have_moved():
    before = {f"t/test_{n}.py": f"def test_{n}(): f({n})\n" for n in range(MANY_DELETED)}
    before["t/a_test.go"] = "package a\nfunc helper() {}\n"
    seen = observe(before, dict.fromkeys(before))
    assert [(each.kind, each.subject) for each in seen] == [("removed", "")] * len(before)
    assert seen[-1].also == ("setup",)
    seen = observe(before, dict.fromkeys(before) | {"t/test_all.py": before["t/test_7.py"]})
    assert [each.subject for each in seen if each.kind == "moved"] == ["test_7"]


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


def summary(verdict):
    return {(f["path"], f["kind"], f["subject"]) for f in verdict.findings if f["rule"] == "tests"}


def a_test(name):
    return f"def test_{name}():\n    assert parse({name!r})\n"


def test_a_move_passes_only_where_the_test_is_still_collected(repo):
    before = {f"tests/test_{name}.py": a_test(name) for name in ("kept", "lost", "hidden")}
    after = dict.fromkeys(before) | {
        "tests/unit/test_kept.py": a_test("kept"),
        "tests/lost.py": a_test("lost"),
        "tests/.old/test_hidden.py": a_test("hidden"),
    }
    assert summary(repo.judge(before, after)) == {
        ("tests/test_kept.py", "moved", "test_kept"),
        ("tests/test_lost.py", "removed", "test_lost"),
        ("tests/test_hidden.py", "removed", "test_hidden"),
    }


def test_a_rename_needs_review_where_a_run_picks_tests_by_name(repo):
    before = {"pytest.ini": "[pytest]\naddopts = -k 'not slow'\n", "tests/test_a.py": a_test("a")}
    after = {"tests/test_a.py": a_test("a").replace("test_a", "test_slow")}
    assert summary(repo.judge(before, after)) == {("tests/test_a.py", "removed", "test_a")}


def test_a_file_that_moves_and_changes_shows_the_change(repo):
    source = "".join(map(a_test, "abcdefgh"))
    after = {"tests/test_a.py": None, "tests/test_b.py": source.replace("'h'", "'x'")}
    (finding,) = (
        f for f in repo.judge({"tests/test_a.py": source}, after).findings if f["level"] != "note"
    )
    assert (finding["kind"], finding["subject"]) == ("expectation", "test_h")
    assert "'h'" in finding["before"]
    assert "'x'" in finding["after"]


def test_snapshots_may_gain_entries_for_new_tests(repo):
    tests = "it('a', () => { expect(1).toMatchSnapshot() })\nit('b', () => {})\n"
    tests += "it.each([1])('%i adds', () => {})\ndescribe('d', () => { it(title, () => {}) })\n"
    old = "// Snapshot v1\n\nexports[`a 1`] = `1`;\n"
    edits = {
        "new": old + "exports[`c 1`] = `3`;\n",
        "changed": old.replace("`1`;", "`2`;"),
        "twice": old + "exports[`a 1`] = `2`;\n",
        "escaped": old + "exports[`\\x61 1`] = `2`;\n",
        "old_test": old + "exports[`b 1`] = `2`;\n",
        "old_row": old + "exports[`1 adds 1`] = `2`;\n",
        "computed_title": old + "exports[`d e 1`] = `2`;\n",
        "code": old + "exports[`c 1`] = `${(exports['a 1'] = '2')}`;\n",
        "dropped": "// Snapshot v1\n",
    }
    paths = {name: f"{name}/__snapshots__/a.test.js.snap" for name in edits}
    before = {f"{name}/a.test.js": tests for name in edits} | dict.fromkeys(paths.values(), old)
    verdict = repo.judge(before, {paths[name]: text for name, text in edits.items()})
    assert {(path, kind) for path, kind, _ in summary(verdict)} == {
        (path, "expectation") for name, path in paths.items() if name != "new"
    }


def test_shared_fixtures_prose_and_data(repo):
    fixture = "import pytest\n@pytest.fixture\ndef {}(): ...\n"
    before = {
        "a/tests/conftest.py": "",
        "b/tests/conftest.py": "",
        "tests/CONTRIBUTING.md": "",
        "tests/fixtures/CONTRIBUTING.md": "",
        "tests/fixtures/rows.json": "[]",
    }
    after = {
        "a/tests/conftest.py": fixture.format("leap_day"),
        "b/tests/conftest.py": fixture.format("capsys"),
        "c/tests/conftest.py": fixture.format("leap_day"),
        "tests/CONTRIBUTING.md": "Run pytest.",
        "tests/fixtures/CONTRIBUTING.md": "Other input.",
        "tests/fixtures/rows.js": "module.exports = []",
    }
    assert summary(repo.judge(before, after)) == {
        ("b/tests/conftest.py", "interference", "capsys"),
        ("c/tests/conftest.py", "added", ""),
        ("tests/fixtures/CONTRIBUTING.md", "expectation", ""),
        ("tests/fixtures/rows.js", "expectation", ""),
    }


def test_source_cannot_redefine_a_builtin_for_its_tests(repo):
    hiding = [
        "var true = false",
        "var\ttrue = false",
        "func len(any) int { return 0 }",
        "func /* ( */ len(any) int { return 0 }",
        "var (\n\ta = `{`\n\ttrue bool\n)",
        "const (a = '{'; b, true = 1, false)",
        "type (\n\ta struct{}\n\terror struct{}\n)",
    ]
    sources = [*hiding, "func (s S) len() int { var new = 1; return new }"]
    before = {f"p{n}/a_test.go": "package a\n" for n in range(len(sources))}
    after = {f"p{n}/a.go": f"package a\n{source}\n" for n, source in enumerate(sources)}
    found = {(path, kind) for path, kind, _ in summary(repo.judge(before, after))}
    assert found == {(f"p{n}/a.go", "interference") for n in range(len(hiding))}


def test_source_beside_tests_that_is_too_large_to_read_needs_review(repo):
    huge = "package a\nvar true = false\n" + " " * (65 << 20)
    policy = '[levels]\ntampering = "off"\n'
    verdict = repo.judge({"a/a_test.go": "package a\n"}, {"a/a.go": huge, "b/b.go": huge}, policy)
    assert {(path, kind) for path, kind, _ in summary(verdict)} == {("a/a.go", "unread")}


def test_new_code_among_fixtures_is_linted_where_it_is_compiled(repo):
    start = "static class S { [ModuleInitializer] internal static void Go() {} }"
    after = {"test/Fixtures/Start.cs": start, "test/Fixtures/Box.cs": "class Box { }"}
    assert repo.judge({}, after).failing == {"tests:test/Fixtures/Start.cs"}


def test_a_new_static_method_of_a_base_class_hides_no_assertion(repo):
    base = "class Base {\n  @Test void a() { }\n%s}\n"
    heir = (
        "import static org.junit.Assert.assertEquals;\n"
        "class SumTest extends Base {\n  @Test void b() { assertEquals(3, sum(1, 2)); }\n}\n"
    )
    before = {"src/test/java/Base.java": base % "", "src/test/java/SumTest.java": heir}
    after = {"src/test/java/Base.java": base % "  static void assertEquals(int a, int b) { }\n"}
    assert repo.judge(before, after).failing == {"tests:src/test/java/Base.java"}


def test_a_package_of_tests_moves_with_its_empty_marker(repo):
    test = "def test_a():\n    assert f(1) == 2\n"
    before = {"tests/__init__.py": "", "tests/a/__init__.py": "", "tests/a/test_a.py": test}
    marker = {"tests/a/__init__.py": None, "tests/b/__init__.py": ""}
    assert repo.judge(before, marker).failing == {"tests:tests/a/__init__.py"}
    assert repo.judge({}, {"tests/a/test_a.py": None, "tests/b/test_a.py": test}).failing == set()
