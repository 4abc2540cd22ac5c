"""The less usual ways to bind a name, to assign to shared state, or to change a meaning."""

import pytest
from suites.sample_edits import kinds, objections, observe

OLD = {
    "test_a.py": "import m\n%s\ndef test_a():\n    assert m.f()\n",
    "a.test.js": "%s\nit('a', () => { expect(f()).toBe(1) })\n",
    "a_test.go": "package a\n%s\nfunc TestA(t *T) { check(t) }\n",
    "a_test.rb": "describe A do\n%s\nit('a') { assert f }\nend\n",
    "ATest.php": "<?php\nclass ATest {\n%s\nfunction testA() { f(); }\n}\n",
    "ATests.cs": "class ATests {\n%s\n[Fact] void A() { F(); }\n}\n",
}


@pytest.mark.parametrize(
    ("path", "added", "shared"),
    [
        ("test_a.py", "def test_0():\n    with f() as (X): pass", "m.f"),
        ("test_a.py", "def test_0():\n    with f() as (a, X): pass", "m.f"),
        ("test_a.py", "def test_0():\n    with f() as (m, own):\n        X.n = 1", "os"),
        ("test_a.py", "def test_0():\n    [1 for a, X in f()]", "m.f"),
        ("test_a.py", "def test_0():\n    for [X] in f(): pass", "m.f"),
        ("test_a.py", "def test_0():\n    own = a = 1\n    del (a, X)", "m.f"),
        ("test_a.py", "class Box:\n    import X\n    a = own", "bend"),
        ("a.test.js", "if (1) { function X() {} }", "expect"),
        ("a_test.go", "func Test0(t *T) { own := 1; select { case X = <-c: } }", "Limit"),
        ("a_test.rb", "it('0') { for X in [1] do end }", "M.limit"),
        ("a_test.rb", "it('0') { begin; f; rescue => X; end }", "$limit"),
        ("ATest.php", "function test0() { foreach ([1] as X) {} }", "M::$limit"),
        ("ATests.cs", "[Fact] void Z() { int own, a; (X, a) = (1, 2); }", "M.Limit"),
    ],
)
def test_only_a_shared_target_needs_review(path, added, shared):
    old, new = OLD[path] % "", OLD[path] % added
    assert not objections(path, old, new.replace("X", "$own" if path.endswith(".php") else "own"))
    assert "interference" in kinds(objections(path, old, new.replace("X", shared)))


@pytest.mark.parametrize(
    "added",
    [
        "ROWS = [(m := a) for a in [1]]",
        "def helper(a=(m := 1)): ...",
        "@pytest.mark.parametrize('a', [m := 1])\ndef test_0(a): ...",
    ],
)
def test_no_expression_binds_a_name_as_a_file_loads(added):
    source = "import pytest\n" + OLD["test_a.py"]
    assert "interference" in kinds(objections("test_a.py", source % "", source % added))


@pytest.mark.parametrize(
    ("beside", "kind"),
    [
        ("def test_0():\n    assert ROWS", "moved"),
        ("a, len = 1, str", "removed"),
        ("a = len = str", "removed"),
        ("def test_0():\n    global m\n    m = Fake()", "removed"),
        ("def test_0():\n    ROWS.clear()", "removed"),
    ],
)
def test_what_stands_beside_a_moved_test_in_its_new_file(beside, kind):
    head, moving = "import m\nROWS = [1]\n", "def test_a():\n    assert len(ROWS) == m.f()\n"
    staying = head + "def test_b():\n    assert m.g(ROWS)\n"
    after = {"test_a.py": staying, "test_new.py": f"{head}{beside}\n{moving}"}
    assert kinds(observe({"test_a.py": staying + moving}, after)) == {kind}


@pytest.mark.parametrize(
    ("path", "source", "old", "new"),
    [
        ("test.bats", '@test "a" {\n  check\n}\n', "check", "check &"),
        ("test.bats", '@test "a" {\n  check\n}\n', "check", "check &\n  [ 1 ]"),
        ("ATest.kt", "class ATest {\n@Test fun a() {\nval n = f() - 1\n}\n}\n", " -", "\n -"),
        ("a_test.rb", "require 'a'\nit('a') { f }\n", "require", "require_relative"),
        ("a_test.rb", "# frozen_string_literal: true\nit('a') { f('') }\n", "true", "false"),
        ("a_test.rb", "\nit('a') { f('') }\n", "\nit", "# frozen_string_literal: true\nit"),
        ("a.test.js", "it('a', () => { expect((f()?.b).c).toBe() })\n", "(f()?.b)", "f()?.b"),
        (
            "a.test.js",
            "'use strict';\nit('a', () => { f().x = 1 })\n",
            "'use strict'",
            "('use strict')",
        ),
        ("ATest.php", "<?php\nuse function M\\f;\nit('a', fn () => f());\n", "function ", ""),
    ],
)
def test_a_sign_that_changes_the_meaning_is_no_formatting(path, source, old, new):
    assert not objections(path, source, source + "\n")
    assert objections(path, source, source.replace(old, new))
