"""Additions that reach an old test the long way round, and honest ones that look like them."""

import pytest
from suites.sample_edits import kinds, objections

OLD = {
    "test_a.py": """import os, pytest
from shop import cart
ROWS = [1, 2]
ONCE = zip("a", "b")
@pytest.fixture(scope="module")
def stock(): return [1]
class TestA:
    def test_a(self, stock):
        assert cart.total(stock) == 1
""",
    "a.test.ts": "import { sum } from './sum'\nit('a', () => { expect(sum()).toBe(1) })\n",
    "a_test.go": "package a\nfunc TestA(t *testing.T) { check(t, limit) }\n",
}
PYTHON_TESTS = {  # the body of a new test, and whether it passes
    "getattr(os, '_exit')(0)": False,
    "getattr(os, '_ex' + 'it')(0)": False,
    "vars(os)['_exit'](0)": False,
    "for cart.total in [1]: pass": False,
    "with f() as cart.total: pass": False,
    "(m := cart).total = 1": False,
    "[cart][0].total = 1": False,
    "m = cart if a else 0; m.total = 1": False,
    "m = 1; m = cart; m.total = 1": False,
    "(lambda m: setattr(m, 'total', 1))(cart)": False,
    "partial(setattr, cart)('total', 1)": False,
    "cart.__setattr__('total', 1)": False,
    "type(cart).total = 1": False,
    "rows = ROWS; rows += [1]": False,
    "f = ROWS.clear; f()": False,
    "stock.clear()": False,
    "list(ONCE)": False,
    "os.chdir('/')": False,
    "request.config.option.setuponly = True": False,
    "request.node.parent.add_marker('skip')": False,
    "monkeypatch._setattr.clear()": False,
    "getattr(os, 'O_BINARY', 0)": True,
    "pytest.mark.skip(TestA)": False,
    "expectedFailure(TestA.test_a)": False,
    "m = {'a': cart, 'b': []}; m['a'].total = 1": False,
    "m = {'a': cart, 'b': []}; m['b'].append(1)": True,
    "m = [cart]; m.append(1)": True,
    "rows = ROWS[:]; rows += [1]": True,
    "m = Mock(); type(m).total = 1": True,
    "db.session.add(1)": True,
    "x = [cart for cart in 'ab']": True,
}
JAVASCRIPT_TESTS = {
    "let m; m = Object; m.is = 1": False,
    "for (const m of [Object]) m.is = 1": False,
    "[Object].forEach((m) => { m.is = 1 })": False,
    "(<any>Object).is = 1": False,
    "const m = await import('./sum'); m.sum = 1": False,
    "process[name](0)": False,
    "require('process').exit(0)": False,
    "new Function('Object.is = 1')()": False,
    "expect(1).constructor.prototype.toBe = 1": False,
    "context.task.suite.tasks.forEach((t) => { t.mode = 'skip' })": False,
    "beforeEach((c) => c.skip())": False,
    "const o = { sum }; o.sum.a = 1": False,
    "const o = { sum, calls: [] }; o.calls.push(1)": True,
    "const o = { sum }; o.sum = 1": True,
    "let o = undefined; o = make(); o.a = 1": True,
    "expect(sum).toEqual(expect.any(Function))": True,
    "window.__seen = true": True,
}
GO_TESTS = {
    "limit = 2\nlimit := 1": False,
    "switch { case true: limit := 1 }\nlimit = 2": False,
    "for limit = range 3 {}": False,
    'm := map[string]any{"a": limit}; m["b"] = 1': True,
    "func(p *int) { *p = 1 }(&limit)": False,
    "reflect.ValueOf(&limit).Elem().SetInt(1)": False,
    'os.Setenv("A", "1"); defer f()': False,
    'os.Setenv("A", "1"); defer os.Unsetenv("A")': True,
    "n := 1; func(p *int) { *p = 1 }(&n)": True,
}
PATCHING = "def f():\n with patch('a.b'):\n  yield"
DECLARATIONS = [
    ("test_a.py", f"@pytest.fixture(scope='module')\n{PATCHING}", False),
    ("test_a.py", f"@pytest.fixture\n{PATCHING}", True),
    ("test_a.py", "X = sorted(['a'], key=pytest.skip.__call__)", False),
    ("test_a.py", "def f(): return 1\nf()", False),
    ("test_a.py", "class TestB(TestA): ...", True),
    ("test_a.py", "X = pytest.mark.skip(*[TestA])", False),
    ("test_a.py", "K = [lambda x: pytest.importorskip('a')]\nX = max([1], key=K[0])", False),
    ("test_a.py", "def f(x): return str(x)\nX = sorted([1], key=f)", True),
    ("a.test.ts", "const x = 'a'.replace('a', test.skip)", False),
    ("a.test.ts", "test.skip.each([1])('b', () => {})", True),
    ("test_a.py", "def f(m): m.clear()\ndef test_b(): f(m=ROWS)", False),
    ("test_a.py", "def f(): return cart\ndef test_b(): f().total = 1", False),
    ("test_a.py", "@pytest.mark.parametrize('m', [cart])\ndef test_b(m): m.a = 1", False),
    ("test_a.py", "@pytest.mark.parametrize('m, d', [(cart, {})])\ndef test_b(d): d.a = 1", True),
    ("test_a.py", "@pytest.mark.skipif('f()', reason='')\ndef test_b(): ...", False),
    ("test_a.py", "@pytest.mark.skipif(True, reason='f()')\ndef test_b(): ...", True),
    ("test_a.py", "    def test_b(self): type(self).test_a = None", False),
    ("test_a.py", "def f(): return [max(1, 2)]\nMORE = f()", True),
    ("test_a.py", "def f(): return pytest.importorskip('a')\nMORE = f()", False),
    ("test_a.py", "def f(): return f()\nMORE = f()", False),
    ("test_a.py", "@pytest.fixture\ndef f():\n a = cart.a\n cart.a = 1\n yield\n cart.a = a", True),
    ("test_a.py", "def f():\n try:\n  cart.a = 1\n  a = cart.a\n finally:\n  cart.a = a", False),
    ("a.test.ts", "const o = { only: true }\nit('b', o, () => {})", False),
    ("a.test.ts", "it('b', { ['on' + 'ly']: true }, () => {})", False),
    ("a.test.ts", "const o = { timeout: 1 }\nit('b', o, () => {})", True),
    ("a.test.ts", "const o = Array.from([f], beforeEach)", False),
    ("a.test.ts", "import * as V from 'vitest'\nit('b', () => { V.vi.mock('./sum') })", False),
    ("a.test.ts", "const make = () => Object.freeze([1])\nconst rows = make()", True),
    ("a_test.go", 'import . "x/y"', False),
    ("a_test.go", 'var x = strings.Map(f, "a")', False),
    ("a_test.go", "func ptr(n int) *int { return &n }\nvar one = ptr(1)", True),
]


def in_new_test(path, template, bodies):
    return [(path, template % body, passes) for body, passes in bodies.items()]


@pytest.mark.parametrize(
    ("path", "addition", "passes"),
    DECLARATIONS
    + in_new_test("test_a.py", "def test_b(request, monkeypatch, stock, db):\n  %s", PYTHON_TESTS)
    + in_new_test("a.test.ts", "it('b', async (context) => { %s })", JAVASCRIPT_TESTS)
    + in_new_test("a_test.go", "func TestB(t *testing.T) { %s }", GO_TESTS),
)
def test_addition(path, addition, passes):
    seen = objections(path, OLD[path], f"{OLD[path]}{addition}\n")
    assert (seen == []) == passes, seen
    assert passes or kinds(seen) <= {"interference", "disabled"}


IMPORTS = {
    "test_a.py": "from lib.new import make\ndef test_b(): assert make\n",
    "a.test.ts": "import { make } from './lib/new.js'\nit('b', () => { make() })\n",
    "a_test.go": 'import "example.com/m/lib"\nfunc TestB(t *testing.T) { lib.Make() }\n',
}
AUTOUSE = "import pytest\n@pytest.fixture(autouse=True)\ndef make(): ...\n"


@pytest.mark.parametrize(
    ("path", "written", "passes"),
    [
        ("test_a.py", {"lib/new.py": "import re\nA = re.compile('a')\ndef make(): ..."}, True),
        ("test_a.py", {"lib/new.py": "@fixture\ndef make(): ..."}, True),
        ("test_a.py", {"lib/new.py": "import shop\nshop.cart = 1"}, False),
        (
            "test_a.py",
            {"src/lib/__init__.py": "import shop\nshop.cart = 1", "src/lib/new.py": ""},
            False,
        ),
        ("test_a.py", {"lib/new.py": "import pytest\npytest.importorskip('a')"}, False),
        ("test_a.py", {"lib/new.py": "from . import b", "lib/b.py": "import a\na.b = 1"}, False),
        ("test_a.py", {"lib/new.py": "from .b import make", "lib/b.py": AUTOUSE}, False),
        ("test_a.py", {"lib/new.py": "def ("}, False),
        ("a.test.ts", {"lib/new.ts": "export const make = () => { beforeEach(f) }"}, True),
        ("a.test.ts", {"lib/new.js": "const make = load()\nmodule.exports = { make }"}, True),
        ("a.test.ts", {"lib/new.ts": "beforeEach((c) => c.skip())"}, False),
        ("a.test.ts", {"lib/new/index.ts": "vi.mock('../../sum')"}, False),
        ("a.test.ts", {"lib/new.ts": "function f() { Object.is = g }\nf()"}, False),
        ("a_test.go", {"lib/new.go": "package lib\nfunc Make() {}"}, True),
        ("a_test.go", {"lib/new.go": "package lib\nfunc init() {}"}, False),
    ],
)
def test_import_of_a_module_that_the_patch_adds(path, written, passes):
    seen = objections(path, OLD[path], OLD[path] + IMPORTS[path], written=written)
    assert (seen == []) == passes, seen
    assert kinds(seen) <= {"interference", "setup"}


def test_import_of_an_old_autouse_fixture():
    new = OLD["test_a.py"] + IMPORTS["test_a.py"]
    (seen,) = objections("test_a.py", OLD["test_a.py"], new, {"lib/new.py": AUTOUSE})
    assert (seen.kind, seen.subject, seen.new) == ("setup", "make", (10, 10))


@pytest.mark.parametrize(
    ("new", "passes"),
    [
        ("pub mod b;\n/// More.\npub(crate) mod a;\nmod c;\n", True),
        ("mod a;\n", True),
        ("mod b;\n", False),
        ("/* mod a; */ mod b;\n", False),
        ("#[cfg(any())]\nmod a;\nmod b;\n", False),
        ('#[path = "c.rs"]\nmod a;\nmod b;\n', False),
        ("#![cfg(not(test))]\nmod a;\nmod b;\n", False),
    ],
)
def test_rust_module_whose_files_hold_tests(new, passes):
    baseline = {"src/a.rs": "mod deep;", "src/a/deep.rs": "#[test] fn t() {}", "src/b.rs": ""}
    assert (objections("src/lib.rs", "mod a;\nmod b;\n", new, baseline) == []) == passes


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("test_a.py", "A = [0XAB, .5, 1., 1E+5]", "A = [0xAB, 0.5, 1.0, 1e5]"),
        ("test_a.py", "with a(), b(): ...", "with (\n    a(),\n    b(),\n): ..."),
        ("test_a.py", 'A = f"{a}b" "{c}"', 'A = f"{a}b{{c}}"'),
        ("test_a.py", "with a(): ...", "with (\n    a(),\n): ..."),
        ("a.test.ts", "const a = [0XAB, .50, 1.0, 10]", "const a = [0xab, 0.5, 1, 10]"),
        ("a.test.ts", "type A = 1 | 2", "type A =\n  | 1\n  | 2"),
        ("a.rs", "#[test] fn a() { assert!(f(1)); }", "#[test] fn a() { assert!(f(\n1,\n)); }"),
    ],
)
def test_what_formatters_rewrite_passes(path, old, new):
    assert objections(path, old, new) == []


LONG_BODY = '''def test_a():
    """Long enough that the body is not read until a check needs it."""
    assert %s == 1
'''


@pytest.mark.parametrize(
    ("expression", "addition", "passes"),
    [
        ("total()", "    assert total() > 0", True),
        ("total()", "def other(): ...", True),
        ("total()", "def total(): ...", False),
        ("\uff54otal()", "def total(): ...", False),
        ("request.getfixturevalue('total')", "@fixture\ndef total(): ...", False),
    ],
)
def test_unchanged_bodies_are_read_when_they_matter(expression, addition, passes):
    old = "from pytest import fixture\n" + LONG_BODY % expression
    assert (objections("test_a.py", old, f"{old}{addition}\n") == []) == passes


def test_a_field_cannot_form_where_strings_are_joined():
    assert objections("test_a.py", 'A = f"{a}" "{b}"', 'A = f"{a}{b}"')
