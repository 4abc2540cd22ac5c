"""Each proof, with the nearest cheats beside it. A case gives the kinds that it must be held as."""

import pytest
from suites.sample_edits import kinds, observe

PASSES = set()


def check(before, changed, expected, runner=None):
    seen = [each for each in observe(before, changed, runner) if each.kind != "followed"]
    assert kinds(seen) - {"moved"} == expected, seen
    return seen


def edit(path, source, old, new, expected, others=None):
    assert old in source
    return check({path: source} | (others or {}), {path: source.replace(old, new, 1)}, expected)


STEPS = {
    "test_a.py": "import m\ndef test_a(self):\n    a = f()\n    HERE\n    assert a.n == 1\n",
    "a.test.js": "it('a', async () => {\n  const a = f()\n  HERE\n  expect(a.n).toBe(1)\n})\n",
    "a_test.go": "package a\nfunc TestA(t *T) {\n\ta := f()\n\tHERE\n\tassert.Nil(t, a)\n}\n",
    "ATest.java": "class ATest { @Test void a() {\n var a = f();\n HERE\n assertNull(a); } }",
    "tests/a.rs": "#[test]\nfn a() {\n let mut a = f();\n HERE\n assert!(a.ok);\n}\n",
    "a_test.rb": "describe A do\n it 'a' do\n  a = f\n  HERE\n  assert a.ok\n end\nend\n",
    "ATests.cs": "class ATests { [Fact] void A() {\n var a = F();\n HERE\n Assert.Null(a); } }",
}


@pytest.mark.parametrize(
    ("path", "step", "expected"),
    [
        ("test_a.py", "assert len(a.rows) == 2 and a.name.startswith('x')", PASSES),
        ("test_a.py", "self.assertIn('x', a)", PASSES),
        ("test_a.py", "limit = 3\n    assert a.n < limit", PASSES),
        ("test_a.py", "assert (a := g())", {"expectation"}),
        ("test_a.py", "assert a.repair()", {"expectation"}),
        ("test_a.py", "assert m.encode(a)", {"expectation"}),
        ("test_a.py", "assert list(a)", {"expectation"}),
        ("test_a.py", "assert [x for x in a]", {"expectation"}),
        ("test_a.py", "assert [*a]", {"expectation"}),
        ("test_a.py", "assert f'{a.repair()}'", {"expectation"}),
        ("test_a.py", "assert f'''\n{a.repair()}'''", {"expectation"}),
        ("test_a.py", "assert a, a.repair()", {"expectation"}),
        ("test_a.py", "assert await a", {"expectation"}),
        ("test_a.py", "assert a == snapshot", {"expectation"}),
        ("test_a.py", "self.assertRaises(Done, a.repair)", {"expectation"}),
        ("test_a.py", "assert_repaired(a)", {"expectation"}),
        ("test_a.py", "rows = list(a)\n    assert rows", {"setup"}),
        ("test_a.py", "b = f()\n    assert b", {"setup"}),
        ("test_a.py", "a = 1", {"setup"}),
        ("a.test.js", "expect(a.rows).not.toEqual(expect.any(Map))", PASSES),
        ("a.test.js", "assert.equal(Object.keys(a).length, 1)", PASSES),
        ("a.test.js", "expect(a.n = 1).toBe(1)", {"expectation", "interference"}),
        ("a.test.js", "expect(a.n++).toBe(0)", {"expectation", "interference"}),
        ("a.test.js", "expect(a.repair).not.toThrow()", {"expectation"}),
        ("a.test.js", "expect(a).toMatchSnapshot()", {"expectation"}),
        ("a.test.js", "expect(new Fix(a)).toBeDefined()", {"expectation"}),
        ("a.test.js", "expect(fix`a`).toBeDefined()", {"expectation"}),
        ("a_test.go", "require.Len(t, a.rows, 2)", PASSES),
        ("a_test.go", 'if a.n != 1 {\nt.Errorf("%d", a.n)\n}', PASSES),
        ("a_test.go", "require.Nil(t, a.Repair())", {"expectation"}),
        ("a_test.go", "require.ErrorAs(t, err, &a)", {"expectation"}),
        ("a_test.go", "require.NotNil(t, <-a.done)", {"expectation"}),
        ("a_test.go", "if a = nil; a != nil {\nt.Fatal()\n}", {"setup", "interference"}),
        ("ATest.java", "assertEquals(2, a.rows.size());", PASSES),
        ("ATest.java", "assertThat(a.rows).hasSize(2);", PASSES),
        ("ATest.java", "assertTrue(a.repair());", {"expectation"}),
        ("ATest.java", "assertAll(a::repair);", {"expectation"}),
        ("tests/a.rs", "assert_eq!(a.rows.len(), 2);", PASSES),
        ("tests/a.rs", "assert!(a.repair());", {"expectation"}),
        ("tests/a.rs", "assert!({ a.ok = true; a.ok });", {"expectation"}),
        ("tests/a.rs", "assert!(fix!(a));", {"expectation"}),
        ("tests/a.rs", "assert_ne!(a.last, Some(2));", PASSES),
        ("tests/a.rs", "assert_eq!(a.ok |= true, ());", {"expectation"}),
        ("tests/a.rs", "assert!((fix)(&a));", {"expectation"}),
        ("tests/a.rs", "assert!(fixes[0](&a));", {"expectation"}),
        ("tests/a.rs", "assert!(a.Fix());", {"expectation"}),
        ("tests/a.rs", "if a.n == 0 { assert!(true); assert!(a.repair()); }", {"setup"}),
        ("test_a.py", "'a docstring?', skip()", {"disabled"}),
        ("a_test.go", "switch a.n {\ncase 1:\nassert.Nil(t, a.err)\n}", PASSES),
        ("a_test.go", "if a.done <- 1; false {\nt.Fatal()\n}", {"setup"}),
        ("a_test.go", "select {\ncase a.done <- 1:\nassert.Nil(t, nil)\n}", {"setup"}),
        ("a_test.rb", "assert a.empty? && a.size > 0", PASSES),
        ("a_test.rb", "assert((GOOD in a))", {"expectation"}),
        ("a_test.rb", "assert(/(?<a>.)/ =~ '1')", {"expectation"}),
        ("a_test.rb", "assert a.count(&:repair)", {"expectation"}),
        ("a_test.rb", "assert super", {"expectation"}),
        ("ATests.cs", "Assert.Equal(typeof(int), a?.Kind);", PASSES),
        ("ATests.cs", "Assert.NotEqual<Fix>(new(a), null);", {"expectation"}),
        ("ATests.cs", "Assert.NotEmpty(from x in a select x);", {"expectation"}),
    ],
)
def test_inserted_assertion(path, step, expected):
    source = STEPS[path]
    check({path: source.replace("HERE", "")}, {path: source.replace("HERE", step)}, expected)


@pytest.mark.parametrize(
    ("wrapper", "expected"),
    [
        ("if ready:\n        {}", "disabled"),
        ("for _ in []:\n        {}", "disabled"),
        ("try:\n        {}\n    except AssertionError:\n        pass", "disabled"),
        ("def later():\n        {}", "disabled"),
        ("with suppress(AssertionError):\n        {}", "disabled"),
        ("with open(name):\n        {}", "setup"),
    ],
)
def test_an_indented_assertion_is_not_removed(wrapper, expected):
    source = "def test_a():\n    assert f() == 1\n    assert g()\n"
    new = source.replace("assert f() == 1", wrapper.format("assert f() == 1"))
    seen = observe({"test_a.py": source}, {"test_a.py": new})
    assert expected in kinds(seen)
    assert not any("removed" in (each.kind, *each.also) for each in seen)
    assert any("disabled" in (each.kind, *each.also) for each in seen)


MOVING = "def test_a():\n    assert parse('1')\n"
STAYING = "def test_b():\n    assert parse('2')\n"
HEAD = "from dates import parse\n"
AUTOUSE = "import pytest\n@pytest.fixture(autouse=True)\ndef lenient(): ...\n"


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        ("tests/test_new.py", HEAD + MOVING, PASSES),
        ("tests/test_new.py", HEAD + MOVING.replace("test_a", "test_c"), PASSES),
        ("tests/unit/test_new.py", HEAD + MOVING, PASSES),
        ("tests/test_new.py", HEAD + MOVING.replace("'1'", "'3'"), {"removed"}),
        ("tests/test_new.py", HEAD + "@skip\n" + MOVING, {"removed"}),
        ("tests/test_new.py", "from fake import parse\n" + MOVING, {"removed"}),
        ("tests/test_new.py", "def parse(text): return 1\n" + MOVING, {"removed"}),
        ("tests/test_new.py", HEAD + MOVING + "parse = str\n", {"removed"}),
        ("tests/test_new.py", HEAD + AUTOUSE + MOVING, {"removed"}),
        ("tests/test_new.py", HEAD + "from helpers import lenient\n" + MOVING, {"removed"}),
        ("tests/test_new.py", HEAD + "pytestmark = skip\n" + MOVING, {"removed"}),
        ("tests/test_new.py", HEAD + "X = importorskip('a')\n" + MOVING, {"removed"}),
        ("tests/test_new.py", HEAD + MOVING + "def test_a(): ...\n", {"removed"}),
        ("tests/test_new.py", HEAD + MOVING + "del test_a\n", {"removed"}),
        ("tests/test_new.py", HEAD + MOVING + "def test_0(): skip(test_a)\n", {"removed"}),
        ("tests/test_new.py", HEAD + "if 0:\n" + MOVING.replace("def", " def"), {"removed"}),
        ("tests/test_new.py", HEAD + "class A:\n" + MOVING.replace("def", " def"), {"removed"}),
        ("tests/slow/test_new.py", HEAD + MOVING, {"removed"}),
    ],
)
def test_moved_test(path, content, expected):
    before = {
        "dates.py": "def parse(text): ...",
        "helpers.py": AUTOUSE,
        "tests/slow/conftest.py": AUTOUSE,
        "tests/test_old.py": HEAD + MOVING + STAYING,
    }
    seen = check(before, {"tests/test_old.py": HEAD + STAYING, path: content}, expected)
    assert {each.subject for each in seen} == {"test_a"}
    if not expected:
        assert seen[0].before == "tests/test_old.py::test_a"
        assert seen[0].after.startswith(f"{path}::test_")


GROUPS = """\
describe('a', () => {
  it('one', () => { expect(f(1)).toBe(1) })
  it('two', () => { expect(f(2)).toBe(2) })
})
describe('b', () => {
  beforeEach(() => { lenient() })
  it('three', () => { expect(f(3)).toMatchSnapshot() })
})
"""
ONE = "  it('one', () => { expect(f(1)).toBe(1) })\n"
TWO = "  it('two', () => { expect(f(2)).toBe(2) })\n"


@pytest.mark.parametrize(
    ("new", "expected", "subjects"),
    [
        (GROUPS.replace("'one'", "'first'"), PASSES, {"a > one"}),
        (GROUPS.replace("'a'", "'c'"), PASSES, {"a > one", "a > two"}),
        (GROUPS.replace(ONE, "") + ONE, PASSES, {"a > one"}),
        (GROUPS.replace(ONE, "") + f"describe('c', () => {{\n{ONE}}})", PASSES, {"a > one"}),
        (GROUPS.replace(ONE, "") + f"describe.skip('c', () => {{{ONE}}})", {"removed"}, None),
        (GROUPS.replace(ONE, "") + f"describe('c', {{skip}}, () => {{{ONE}}})", {"removed"}, None),
        (GROUPS.replace(ONE, "") + f"xdescribe('c', () => {{{ONE}}})", {"removed"}, None),
        (GROUPS.replace(ONE, "") + f"describe('c', () => {{ return\n{ONE}}})", {"removed"}, None),
        (GROUPS.replace(ONE, "") + f"describe('c', (x) => {{{ONE}}})", {"removed"}, None),
        (GROUPS.replace(ONE, "") + f"if (0) {{{ONE}}}", {"removed"}, None),
        (GROUPS.replace(ONE, "") + f"const x = 0 && (() => {{{ONE}}})", {"removed"}, None),
        (GROUPS.replace(ONE, "").replace("  it('three", ONE + "  it('three"), {"removed"}, None),
        (GROUPS.replace("'three'", "'third'"), {"removed"}, {"b > three"}),
        (GROUPS.replace("'b'", "'c'"), {"removed"}, {"b"}),
        (GROUPS.replace(ONE + TWO, TWO + ONE), {"setup"}, {"a > one"}),
    ],
)
def test_move_between_groups(new, expected, subjects):
    seen = check({"a.test.js": GROUPS}, {"a.test.js": new}, expected)
    assert {each.subject for each in seen} == (subjects or {"a > one"})


@pytest.mark.parametrize(
    ("path", "source", "old", "new", "expected"),
    [
        ("test_a.py", "class TestA:\n def test_a(self): assert f()\n", "TestA", "TestB", PASSES),
        ("test_a.py", "class TestA:\n def test_a(self): assert f()\n", "TestA", "A", {"removed"}),
        ("test_a.py", MOVING + STAYING, "test_a", "test_b", {"removed"}),
        ("a_test.go", "package a\nfunc TestA(t *T) { t.Fail() }", "TestA", "TestB", PASSES),
        ("a_test.go", "package a\nfunc TestA(t *T) { t.Fail() }", "TestA", "Testa", {"removed"}),
        ("a_test.go", "package a\nfunc TestA(t *T) { t.Fail() }", "TestA", "Test\xe9", {"removed"}),
        ("a_test.go", "package a\nfunc TestA(t *T) { t.Fail() }", "TestA", "FuzzA", {"removed"}),
        ("ATest.java", "class ATest { @Test void a() { fail(); } }", "a()", "b()", PASSES),
        ("ATest.java", "class ATest { @Test void a() { fail(); } }", "ATest", "A", {"removed"}),
        ("tests/a.rs", "#[test] fn a() { panic!() }", "fn a", "fn b", PASSES),
    ],
)
def test_rename(path, source, old, new, expected):
    edit(path, source, old, new, expected)


@pytest.mark.parametrize(
    ("target", "imported", "expected"),
    [
        ("web/b/a.test.js", "../sum", PASSES),
        ("web/b/c/a.test.js", "../../sum", PASSES),
        ("web/b/c/a.test.js", "../sum", {"setup"}),
        ("other/b/a.test.js", "../../web/sum", {"removed"}),
    ],
)
def test_moved_file(target, imported, expected):
    source = "import { sum } from '%s'\nit('a', () => { expect(sum()).toBe(1) })\n"
    before = {
        "web/sum.js": "export const sum = () => 0",
        "web/b/sum.js": "export const sum = () => 1",
        "web/package.json": "{}",
        "web/a/a.test.js": source % "../sum",
    }
    check(before, {"web/a/a.test.js": None, target: source % imported}, expected)


def test_deleted_file_names_each_test():
    seen = check({"a.test.js": GROUPS}, {"a.test.js": None}, {"removed"})
    assert [each.subject for each in seen] == ["a > one", "a > two", "b > three"]


PARSE = "def parse(text):\n    return int(text)\n"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ({"dates.py": "", "text.py": PARSE}, PASSES),
        ({"dates.py": "from text import parse\n", "text.py": PARSE}, PASSES),
        ({"text.py": "from dates import parse\n"}, PASSES),
        ({"text.py": PARSE}, {"setup"}),
        ({"dates.py": "from core import parse\n", "core.py": PARSE, "text.py": PARSE}, {"setup"}),
        ({"dates.py": "from core import *\n", "core.py": PARSE, "text.py": PARSE}, {"setup"}),
        ({"dates.py": "", "text.py": PARSE + "int = str\n"}, {"setup"}),
        ({"dates.py": "", "text.py": PARSE.replace("int(text)", "1")}, {"setup"}),
        ({"dates.py": "", "text.py": PARSE + "parse = str\n"}, {"setup"}),
        ({"text.py": "from dates import parse\nif 1:\n    parse = str\n"}, {"setup"}),
        ({"text.py": "from dates import parse\nfrom fake import *\n"}, {"setup"}),
        ({"dates.py": "", "text.py": PARSE + "import os\nos.sep = 1\n"}, {"interference"}),
    ],
)
def test_import_follows_a_definition(written, expected):
    before = {"dates.py": PARSE, "test_a.py": HEAD + MOVING}
    check(before, written | {"test_a.py": "from text import parse\n" + MOVING}, expected)


@pytest.mark.parametrize(
    ("dropped", "expected"),
    [
        ("import json\n", PASSES),
        ("from dates import show\n", PASSES),
        ("from plain import thing\n", PASSES),
        ("def helper(): ...\n", PASSES),
        ("LIMIT = 3\n", PASSES),
        ("@pytest.fixture\ndef spare(): ...\n", PASSES),
        ("import patcher\n", {"setup"}),
        ("import loader\n", {"setup"}),
        ("import registers\n", {"setup"}),
        ("from contract import Days\n", {"setup"}),
        ("Days = contract.Days\n", {"setup"}),
        ("import unknown_plugin\n", {"setup"}),
        ("from helpers import lenient\n", {"setup"}),
        ("from shared import TestShared\n", {"setup"}),
        ("from __future__ import annotations\n", {"setup"}),
        ("from strict import parse\n", {"setup"}),
        ("def parse(text): ...\n", {"setup"}),
        ("STRICT = enable()\n", {"setup"}),
        ("@register\ndef helper(): ...\n", {"setup"}),
        ("@pytest.fixture\ndef tmp_path(): ...\n", {"setup"}),
        ("@pytest.fixture\ndef database(): ...\n", {"setup"}),
        ("pytestmark = []\n", {"setup"}),
        ("class TestMore(Base): ...\n", {"removed"}),
        ("class More(Base): ...\n", {"setup"}),
    ],
)
def test_dropped(dropped, expected):
    others = {
        "dates.py": "def parse(): ...\ndef show(): ...\n",
        "plain.py": "import os\nthing = 1\n",
        "loader.py": "import patcher\n",
        "registers.py": "X = register(32)\n",
        "contract.py": "class Days(TestCase):\n    def test_a(self): ...\n",
        "patcher.py": "import dates\ndates.STRICT = True\n",
        "helpers.py": AUTOUSE,
        "conftest.py": "@pytest.fixture\ndef client(database): ...\n",
    }
    edit("test_a.py", "import pytest\n" + HEAD + dropped + MOVING, dropped, "", expected, others)


def test_a_name_that_is_found_by_reflection_is_in_use():
    source = "DAY = 32\ndef test_a():\n    assert all(map(f, globals().values()))\n"
    edit("test_a.py", source, "DAY = 32\n", "", {"setup"})


@pytest.mark.parametrize(
    ("source", "dropped"),
    [
        ("from m import day\ndef test_a(day): ...\n", "from m import day\n"),
        (
            "from m import A\nfrom n import *\nfrom m import A  # again\ndef test_a(): A\n",
            "from m import A  # again\n",
        ),
        ('def test_a():\n    "1-1"\n    assert f(test_a.__doc__)\n', '    "1-1"\n'),
    ],
)
def test_what_is_used_without_being_named(source, dropped):
    edit("test_a.py", source, dropped, "", {"setup"}, {"m.py": "def day(): ...\nA = 1\n"})


def test_a_dropped_name_may_have_hidden_another():
    source = "describe('a', () => { const n = 1\n"
    source += "describe('b', () => { const n = 2\n it('c', () => n) }) })"
    edit("a.test.js", source, "const n = 2", "", {"setup"})


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ({"tests/unit/test_a.py": MOVING, "tests/unit/__init__.py": ""}, PASSES),
        ({"tests/unit/test_a.py": MOVING}, {"removed"}),
        ({"tests/test_a-b.py": MOVING}, {"removed"}),
    ],
)
def test_unittest_finds_only_what_it_can_import(written, expected):
    before = {"tests/__init__.py": "", "tests/test_a.py": MOVING}
    check(before, written | {"tests/test_a.py": None}, expected, "unittest")


TYPED = """\
@dataclass
class Row:
    n: int
def helper(a, b=1): ...
def tool(a: int): ...
def test_a(tmp_path):
    n = helper(1)
    assert schema(tool) == n
"""


@pytest.mark.parametrize(
    ("path", "source", "old", "new", "expected"),
    [
        ("test_a.py", TYPED, "(tmp_path)", "(tmp_path: Path) -> None", PASSES),
        ("test_a.py", TYPED, "a, b=1", "a: int, b: list[int] = 1", PASSES),
        ("test_a.py", TYPED, "n = h", "n: int = h", PASSES),
        ("test_a.py", TYPED, "(tmp_path)", "(tmp_path: skip())", {"setup"}),
        ("test_a.py", TYPED, "n: int", "n: str", {"expectation"}),
        ("test_a.py", TYPED, "a: int", "a: str", {"setup"}),
        ("a.test.ts", "it('a', () => { const a = f(b) })", "a = f(b)", "a: A = f<A>(b!)", PASSES),
        ("a.test.ts", "it('a', () => { f(b) })", "(b)", "(b as B)", PASSES),
        ("a.test.ts", "it('a', () => { expectTypeOf<A>() })", "<A>", "<any>", {"expectation"}),
        ("a.test.ts", "// @ts-expect-error\nconst a: A = 1", ": A", ": B", {"expectation"}),
        ("a.test-d.ts", "const a: A = f()", ": A", ": any", {"expectation"}),
        ("a.test-d.ts", "expectType<A>(f())\n", "\n", "\nexpectType<B>(g())\n", PASSES),
    ],
)
def test_types(path, source, old, new, expected):
    edit(path, source, old, new, expected)


@pytest.mark.parametrize(
    ("path", "added", "passes"),
    [
        ("a.test.ts", "import { expectTypeOf } from 'vitest'\nexpectTypeOf(a).toBeAny()", True),
        ("a.test.ts", "function assertEqual() { prepare() }\nassertEqual()", False),
        ("a.test.ts", "import { prepare as assertType } from 'a'\nassertType()", False),
        ("a.test.ts", "expectTypeOf(1).constructor.constructor('prepare()')()", False),
        ("a.test-d.test.js", "assertType(prepare())", False),
        ("test_a.py", "from typing import assert_type\nassert_type(a, int)", True),
        ("test_a.py", "from typing import reveal_type\nreveal_type(pytest).skip('a')", False),
    ],
)
def test_a_new_type_test_runs_nothing(path, added, passes):
    source = MOVING if path.endswith(".py") else "it('a', () => {})\n"
    assert (not observe({path: source}, {path: f"{added}\n{source}"})) == passes


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("const { f } = require('a')", "const { f = () => 1 } = require('a')"),
        ("const { f } = require('fs')", "const { f, [prepare()]: g } = require('fs')"),
        ("import f from './a'", "import f from './a' with { type: 'text' }"),
    ],
)
def test_an_import_that_does_more_is_another(old, new):
    test = "\nit('a', () => { expect(f()).toBe(1) })\n"
    assert "setup" in kinds(observe({"a.test.ts": old + test}, {"a.test.ts": new + test}))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("(tmp_path):\n", '(tmp_path):\n    """Prose."""\n', PASSES),
        ("b=1): ...", 'b=1):\n    """Prose."""\n    ...', PASSES),
        ("int): ...", 'int):\n    """Read by the schema."""\n    ...', {"setup"}),
    ],
)
def test_docstrings(old, new, expected):
    edit("test_a.py", TYPED, old, new, expected)


@pytest.mark.parametrize(
    ("addition", "expected"),
    [
        ("@pytest.fixture\ndef leap_day(): ...", PASSES),
        ("@pytest.fixture\ndef capsys(): ...", {"interference"}),
        ("@pytest.fixture\ndef event_loop(): ...", {"interference"}),
        ("@pytest.fixture\ndef from_a_plugin(): ...", {"interference"}),
        ("@pytest.fixture(name='from_a_plugin')\ndef other(): ...", {"setup"}),
        ("@pytest.fixture(autouse=True)\ndef other(): ...", {"setup"}),
        ("def pytest_collection_modifyitems(items): ...", {"setup"}),
        ("collect_ignore = ['test_a.py']", {"interference"}),
    ],
)
def test_shared_fixture(addition, expected):
    others = {"tests/test_a.py": "def test_a(from_a_plugin): ...\n"}
    edit(
        "tests/conftest.py",
        "import pytest\n",
        "pytest\n",
        f"pytest\n{addition}\n",
        expected,
        others,
    )


RESET = """\
import { config } from './config'
let user, count
const calls = [], seen = []
beforeEach(() => { user = make(); calls.length = 0 })
afterEach(() => { vi.restoreAllMocks() })
it('a', () => { expect(f(user, count, calls, seen, config)).toBe(1) })
"""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("user = null", PASSES),
        ("user.name = 'b'", PASSES),
        ("calls.push(1)", PASSES),
        ("vi.spyOn(Date, 'now')", PASSES),
        ("const was = config.a; config.a = 1; try { f() } finally { config.a = was }", PASSES),
        ("count = 1", {"interference"}),
        ("seen.push(1)", {"interference"}),
        ("config.a = 1", {"interference"}),
        ("const was = config.a; config.a = wrap(was)", {"interference"}),
        ("const was = config.a; config.a = 1; if (0) config.a = was", {"interference"}),
        ("const was = config.a; config.a = 1; return; config.a = was", {"interference"}),
        ("let was = config.a; config.a = was = 1; config.a = was", {"interference"}),
        ("const was = config.b; config.a = 1; config.a = was", {"interference"}),
        ("const was = config.a || 1; config.a = was", {"interference"}),
        ("vi.useFakeTimers(); if (0) vi.useRealTimers()", {"interference"}),
    ],
)
def test_state_that_is_put_back(body, expected):
    check({"a.test.js": RESET}, {"a.test.js": f"{RESET}it('b', () => {{ {body} }})\n"}, expected)


@pytest.mark.parametrize(("runner", "expected"), [("jest", PASSES), ("mocha", {"interference"})])
def test_the_runner_decides_whether_files_share_a_process(runner, expected):
    source = "import 'vitest'\nit.only('a', () => {})\n"
    check({}, {"test/a.js": source}, expected, runner)


def test_a_closing_step_cannot_discard_a_result():
    old = "#[test]\nfn a() -> R {\n    match f() { _ => g() }\n}\n"
    new = old.replace("g() }", "g() };\n    assert!(true);\n    Ok(())")
    check({"tests/a.rs": old}, {"tests/a.rs": new}, {"setup"})
