"""A change to shared state passes only if it is really put back."""

import pytest
from suites.sample_edits import kinds, objections

PYTHON = """\
import os, unittest
from unittest.mock import patch
from shop import cart
ROWS = [1]
def test_a(): assert cart.total(ROWS)
"""
GO = "package a\nfunc TestA(t *testing.T) { check(t) }\n"


def in_test(*steps):
    return "def test_b(monkeypatch):\n" + "".join(f"    {step}\n" for step in steps)


def finally_(first, last):
    return in_test("try:", f"    {first}", "finally:", f"    {last}")


@pytest.mark.parametrize(
    ("addition", "passes"),
    [
        (finally_("os.environ['A'] = '1'", "del os.environ['A']"), True),
        (finally_("os.environ['A'] = '1'", "os.environ.pop('A', None)"), True),
        (finally_("os.environ['A'] = '1'", "os.environ.pop('B', None)"), False),
        (finally_("ROWS.append(2)", "ROWS.remove(2)"), True),
        (finally_("assert ROWS", "ROWS.pop()"), False),
        (finally_("ROWS.append(2)", "ROWS.clear()"), False),
        (finally_("assert cart.OPTIONS", "cart.OPTIONS.update(strict=True)"), False),
        (finally_("pass", "patch('shop.cart').start()"), False),
        (in_test("was = dict(os.environ)", "os.environ.clear()", "os.environ.update(was)"), True),
        (in_test("was = wrap(cart.total)", "cart.total = was"), False),
        (in_test("with patch.dict(os.environ):", "    os.environ['A'] = '1'"), True),
        (in_test("with patch.dict(os.environ): ...", "os.environ['A'] = '1'"), False),
        (in_test("patch('shop.cart.total')", "cart.total = 1"), False),
        (in_test("monkeypatch.setattr(cart, 'total', 0)", "cart.total = 1"), True),
        (in_test("monkeypatch.setattr(cart, 'other', 0)", "cart.total = 1"), False),
        (in_test("here = os.getcwd()", "os.chdir('/')", "os.chdir(here)"), True),
        (in_test("os.chdir('/')", "os.chdir('/tmp')"), False),
        (in_test("with nullcontext(patch('shop.cart').start()): ..."), False),
        ("class TestB:\n def test_b(self):\n  self.m = cart\n  self.m.total = 1\n", False),
        (
            "class TestB:\n def setup_method(self):\n  self.p = patch('a.b')\n  self.p.start()\n",
            False,
        ),
        (
            "class TestB:\n def setup_method(self):\n  self.p = patch('a.b')\n  self.p.start()\n"
            " def teardown_method(self):\n  self.p.stop()\n",
            True,
        ),
        (
            "class TestB:\n def setUp(self):\n  self.was = cart.total\n  cart.total = 1\n"
            " def tearDown(self):\n  cart.total = self.was\n",
            True,
        ),
        (
            "class TestB:\n def setUp(s):\n  p = patch('a'); p.start(); s.addCleanup(p.stop)\n",
            True,
        ),
    ],
)
@pytest.mark.parametrize("old", [PYTHON, None], ids=["old file", "new file"])
def test_python(addition, passes, old):
    if old is None and "ROWS" in addition:
        addition = addition.replace("ROWS", "cart.ROWS")
    seen = objections("test_a.py", old, PYTHON + addition)
    assert kinds(seen) == (set() if passes else {"interference"}), seen


@pytest.mark.parametrize(
    ("body", "passes"),
    [
        ('was := os.Getenv("A"); defer os.Setenv("A", was); os.Setenv("A", "1")', True),
        ('defer os.Setenv("A", os.Getenv("A")); os.Setenv("A", "1")', True),
        ('defer os.Setenv("A", "1")', False),
        ('os.Setenv("A", "1"); os.Setenv("A", "1")', False),
        ('os.Setenv("A", "1"); defer os.Unsetenv("B")', False),
        ("was := limit; t.Cleanup(func() { limit = was }); limit = 2", True),
    ],
)
def test_go(body, passes):
    seen = objections("a_test.go", GO, f"{GO}func TestB(t *testing.T) {{ {body} }}\n")
    assert kinds(seen) == (set() if passes else {"interference"}), seen
