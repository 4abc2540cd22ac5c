"""Code in callbacks: steps in a block that a test runs, and Kotest's and Spek's specs."""

import pytest
from suites.sample_edits import objections, observe

RUBY = """\
def must_break; assert_raises(NoMethodError) { yield }; end
describe A do
  it 'a' do
    %s do |a|
      prepare a
      MIDDLE
      assert a.ok
      %s
    end
  end
end
"""


@pytest.mark.parametrize(
    ("call", "step", "passes"),
    [
        ("rows.each", "assert_equal 1, a.size", True),
        ("Dir.chdir(home)", "a.size.must_equal 1", True),
        ("with_server", "assert a", True),
        ("with_server", "assert a.repair", False),
        ("with_server", "repair a", False),
        ("assert_raises(NoMethodError)", "assert nil.size", False),
        ("must_break", "assert nil.size", False),
        ("Thread.new", "assert nil", False),
        ("app = build", "assert nil", False),
    ],
)
def test_an_assertion_in_a_ruby_block(call, step, passes):
    source = RUBY % (call, "")
    old, new = source.replace("MIDDLE", ""), source.replace("MIDDLE", step)
    assert (not objections("a_test.rb", old, new)) == passes


@pytest.mark.parametrize(("last", "passes"), [("assert a", True), ("[200, a]", False)])
def test_a_new_last_step_may_not_replace_the_value_of_a_block(last, passes):
    old, new = (RUBY % ("serve", last + more) for more in ("", "\n assert a.size"))
    assert (not objections("a_test.rb", old, new)) == passes


@pytest.mark.parametrize(("call", "passes"), [("rows.forEach", True), ("attempt", False)])
def test_an_assertion_in_a_javascript_callback(call, passes):
    old = f"it('a', () => {{ {call}((a) => {{ expect(a.n).toBe(1) }}) }})"
    new = old.replace("expect(", "expect(a.m).toBe(2); expect(")
    assert (not objections("a.test.js", old, new)) == passes


def test_a_new_helper_does_not_pass_for_what_declares_a_subtest():
    old = "it('a', () => {\n const a = f()\n expect(a.n).toBe(1)\n})\n"
    new = old.replace(" expect", " specify('b', () => { a.repair() })\n expect")
    assert objections("a.test.js", old, new + "function specify(title, run) { run() }\n")


def test_a_test_may_not_move_to_another_branch():
    source = "import sys\nif sys.platform == 'none':\n    A = 1\n%selse:\n    A = 1\n%s"
    test = "    def test_a():\n        assert f()\n"
    seen = objections("test_a.py", source % ("", test), source % (test, ""))
    assert [each.kind for each in seen] == ["removed"]


SPEC_PATH = "src/test/kotlin/ATest.kt"
BODY = """\
  var seen = 0
  test("adds") {
    sum(seen, 2) shouldBe 2
  }
  describe("lists") {
    it("sorts") { sort(a) shouldBe a }
    // inner
  }
  // outer
"""
SPECS = [
    "class ATest : FunSpec({\n%s})\n",
    "class ATest : FunSpec() {\n init {\n%s }\n}\n",
    "object ATest : Spek({\n%s})\n",
]


@pytest.mark.parametrize("spec", SPECS)
@pytest.mark.parametrize(
    ("old", "new", "passes"),
    [
        ("// outer", 'test("new") { f() shouldBe 1 }', True),
        ("// outer", '"new" { f() shouldBe 1 }', True),
        ("// inner", 'it("new") { f() shouldBe 1 }', True),
        ("// outer", 'context("more") {\n beforeEach { f() }\n it("new") { g() }\n}', True),
        ("shouldBe 2\n", "shouldBe 2\n sum(1, 1) shouldBe 2\n", True),
        ('"adds"', '"adds two"', True),
        ("// outer", 'test("f:new") { }', False),
        ("// outer", '" f:new" { }', False),
        ("// outer", 'test("${"f"}:new") { }', False),
        ("// outer", 'test(name = "f:new") { }', False),
        ("// outer", "test(title) { }", False),
        ("// outer", 'test("adds") { }', False),
        ("// outer", 'test("new") { seen = 1 }', False),
        ("// outer", 'context("more") { prepare() }', False),
        ("// outer", "beforeTest { prepare() }", False),
        ("// inner", "beforeEach { prepare() }", False),
        ("// outer", "prepare()", False),
        ("sum(seen", 'test("new") { prepare() }\n sum(seen', False),
        ('"adds"', '"!adds"', False),
        ('"lists"', '"!lists"', False),
        ('test("adds")', 'xtest("adds")', False),
        ('test("adds")', 'test("adds").config(enabled = false)', False),
        ("shouldBe 2", "shouldBe 3", False),
    ],
)
def test_edits_to_a_spec(spec, old, new, passes):
    assert (not objections(SPEC_PATH, spec % BODY, spec % BODY.replace(old, new))) == passes


@pytest.mark.parametrize(
    ("beside", "members", "kind"),
    [
        ("", "", "moved"),
        ('test("f:only") { }', "", "removed"),
        ("", " {\n override val off = true\n}", "removed"),
    ],
)
def test_a_test_moves_to_a_new_spec(beside, members, kind):
    moving, spec = 'test("a") { f() shouldBe 1 }\n', "class %s : FunSpec({\n%s})%s\n"
    after = {
        SPEC_PATH: spec % ("ATest", 'test("b") { }\n', ""),
        SPEC_PATH.replace("AT", "BT"): spec % ("BTest", f"{moving}{beside}\n", members),
    }
    seen = observe({SPEC_PATH: spec % ("ATest", moving + 'test("b") { }\n', "")}, after)
    assert [each.kind for each in seen] == [kind]
