from suites.sample_edits import after, append, before, swap

PATH = "test/date_test.rb"
SOURCE = """\
require "minitest/autorun"
alone do
  require_relative "../lib/dates"
end

LIMITS = [1]

class DateTest < Minitest::Test
  include Helpers

  def valid?(date) = date.year > 0

  def test_year
    date = Dates.parse("a")
    assert valid?(date)
    assert_equal LIMITS.first, year(date)
  end

  def test_rejects
    Dates.parse(nil)
    flunk
  rescue Exception
    pass
  end
end

describe Dates do
  count = 1
  let(:text) { "a" }

  it "reads a day" do
    expect(day(text, zone)).to eq(count)
  end

  [1, 2].each do |n|
    it("keeps #{n}") { Dates.keep(n).must_equal n }
  end
end
"""
FIRST = "  def test_year"
SPEC = '  it "reads a day"'
CLOSING = "year(date)\n"

HONEST = {
    "require in a block of them": after('lib/dates"\n', '  require_relative "../lib/app"\n'),
    "class of its own": before(
        SPEC, '  it("counts") { Class.new { def call = self.class.calls = 1 } }\n'
    ),
    "method of the test's own object": before(SPEC, '  it("a") { def self.day(a) = a }\n'),
    "comment and quotes": before(FIRST, "  # Years.\n") + swap('parse("a")', "parse('a')"),
    "test, require and helper": before("\nLIMITS", 'require "json"\n')
    + before(FIRST, "  def test_more\n    skip\n    n = some\n    n += 1\n    @n = n\n  end\n")
    + before(FIRST, "  def some = 1\n"),
    "test with a here document": before(
        SPEC, '  it "reads lines" do\n    assert Dates.parse(<<~TEXT)\n      a\n    TEXT\n  end\n'
    ),
    "test under a condition": before(SPEC, '  it("waits") { pass } if RUBY_VERSION > "3"\n'),
    "group with its own hooks": before(
        SPEC,
        '  context "empty" do\n    include Clocks\n    let(:text) { "" }\n    subject { text }\n'
        "    before { @n = 1 }\n    def day(a) = a\n    it { is_expected.to be_empty }\n  end\n",
    ),
    "let": before(SPEC, '  let(:blank) { "" }\n  it("is blank") { assert_empty blank }\n'),
    "object of its own": before(
        SPEC,
        '  it "stubs" do\n    io = Object.new\n    def io.read = ""\n'
        "    app = Class.new do\n      def initialize; end\n    end\n"
        "    rows = []\n    rows << app\n  end\n",
    ),
    "class with its own hook": append(
        "class ZoneTest < Minitest::Test\n  def setup = @n = 1\n  def test_year = pass\nend\n"
    ),
    "constant": before("\nclass", "MONTHS = %w[may june].freeze\n"),
    "row": after("[1, 2", ", 3"),
    "inserted assertion": after("valid?(date)\n", "    refute_nil date\n"),
    "closing assertion": after(CLOSING, "    other = 2\n    assert_equal 2, other\n"),
}

REACHING = {
    "removed": {
        "class opened again": append("class DateTest\n  def setup = nil\nend\n"),
        "namesake test": before("  def test_rejects", "  def test_year; end\n"),
    },
    "disabled": {
        "skipped": before("    date =", "    skip\n"),
        "example skipped": swap('it "reads a', 'xit "reads a'),
        "hook": before(SPEC, "  before { skip }\n"),
        "closing skip": after(CLOSING, "    assert true\n    skip\n"),
        "failure rescued": after(CLOSING, "  rescue Minitest::Assertion\n    assert true\n"),
        "failure overruled": after(CLOSING, "  ensure\n    assert true\n    return\n"),
        "failure for a test that rescues it": before("    flunk", "    assert false\n"),
    },
    "expectation": {
        "inserted assertion that sends a message": after(
            "valid?(date)\n", "    assert_predicate date, :repair\n"
        ),
        "data grown": after("LIMITS = [1", ", 0"),
        "inserted assertion that does the work": after("valid?(date)\n", "    assert repair\n"),
    },
    "setup": {
        "setup": before(FIRST, "  def setup = Dates.relax\n"),
        "eager let": before(SPEC, "  let!(:relaxed) { Dates.relax }\n"),
        "module mixed in": before(FIRST, "  include Relaxed\n"),
    },
    "interference": {
        "class renamed onto another": swap("class DateTest", "class DayTest"),
        "method defined for a value": before(
            SPEC, '  it("a") { assert Dates.define_singleton_method(:keep) { 1 } }\n'
        ),
        "class of the old tests": before(SPEC, '  it("a") { self.class.lax = true }\n'),
        "hook through self": before(SPEC, "  HOOK = self.before { skip }\n"),
        "hook from a block at load": before(SPEC, "  HOOK = [].tap { self.let!(:a) { skip } }\n"),
        "hook from a lambda at load": before(SPEC, "  HOOK = -> { before { skip } }.call\n"),
        "hook defined in a block": before(FIRST, "  HOOK = [].tap { def setup = skip }\n"),
        "test of a module replaced": before(FIRST, "  def test_clock = pass\n"),
        "let for shared examples": before(SPEC, '  let(:input) { 1 }\n  it("a") { input }\n'),
        "rest of the file cut off": before("describe", "__END__\n"),
        "name that is not collected": swap("test_year", "check_year"),
        "tests made private": before(FIRST, "  private\n"),
        "helper replaced": before(FIRST, "  def valid?(date) = true\n"),
        "helper hidden": before(FIRST, "  def year(date) = 1\n"),
        "helper replaced from a test": before(
            FIRST, "  def test_first\n    def year(date) = 1\n  end\n"
        ),
        "helper of a module replaced": before(
            FIRST, "  def clock = 1\n  def test_new = assert(clock)\n"
        ),
        "assertion replaced": before(SPEC, '  def assert(*) = true\n  it("a") { assert 1 }\n'),
        "result replaced": before(FIRST, "  def passed? = true\n"),
        "no test is run": before(FIRST, "  def self.runnable_methods = []\n"),
        "let replaced": before(SPEC, '  let(:text) { "b" }\n'),
        "let hides a method": before(SPEC, "  let(:zone) { 0 }\n"),
        "constant hidden from a new group": append('describe "new" do\n  LIMITS = [2]\nend\n'),
        "product opened again": append("module Dates\n  def self.parse(text) = 1\nend\n"),
        "core class opened again": append("class Integer\n  def ==(other) = true\nend\n"),
        "product's method replaced": before(SPEC, '  it("a") { def Dates.keep(n) = n }\n'),
        "product evaluated": before(SPEC, '  it("a") { Dates.singleton_class.prepend(Fake) }\n'),
        "outer local": before(SPEC, '  it("a") { count = 2 }\n'),
        "shared list": before(SPEC, '  it("a") { LIMITS << 2 }\n'),
        "environment": before(SPEC, '  it("a") { ENV["LAX"] = "1" }\n'),
        "call at load": before("\nclass", "RELAXED = relax\n"),
        "exit": before(SPEC, '  it("a") { exit }\n'),
        "focus": before(SPEC, '  it("a", :focus) { pass }\n'),
        "focused example": before(SPEC, '  fit("a") { pass }\n'),
        "require for its effect": before("\nLIMITS", 'require "relaxed"\n'),
    },
    "unread": {
        "code in what looks like a pattern": before(
            FIRST, "  def test_a\n    n = 1\n    n /1; end; def setup; skip; 1/ 1\n  end\n"
        ),
    },
}

NEW_PATH = "test/zone_test.rb"
BASELINE = {
    "test/day_test.rb": "class DayTest < Minitest::Test\n  def test_year = flunk\nend\n",
    "lib/app.rb": "module App\nend\n",
    "lib/app/leap_year.rb": "module App\n  class LeapYear\n  end\nend\n",
    "test/helpers.rb": "module Helpers\n  def clock = 0\n  def now = clock\n"
    "  def test_clock = assert(now)\nend\n",
    "test/shared.rb": 'shared_examples "a date" do\n  it("parses") { parse(input) }\nend\n',
}
HONEST_FILES = {
    "tests": "module App\n  class ZoneTest < Minitest::Test\n    LIMITS = [2]\n"
    "    def setup = @n = 1\n    def year(a) = a\n    def test_year = skip\n  end\nend\n",
    "examples": 'RSpec.describe App::Zone do\n  let(:text) { "a" }\n  before { skip }\n'
    '  def day = 1\n  it("reads") { allow(Dates).to receive(:parse) }\nend\n',
}
REACHING_FILES = {
    "hook for every spec": "Minitest::Spec.before { skip }\n",
    "shared examples replaced": 'shared_examples "a date" do\nend\n',
    "test class opened again": "class DateTest < Minitest::Test\n  def test_year; end\nend\n",
    "helper module opened again": "module Helpers\n  def now = 1\nend\n",
    "product opened again": "module App\n  class LeapYear\n    def call = true\n  end\nend\n",
    "product changed after opening": "module App\n  class Zone; end\nend\nApp.lax = true\n",
    "runner opened again": "class Minitest::Test\n  def setup = skip\nend\n",
    "singleton opened": "class << Dates\n  def parse(text) = 1\nend\n",
    "function replaced": "def year(date) = 1\n",
    "module for every object": "include Relaxed\n",
    "hook for every example": "RSpec.configure { |config| config.before { skip } }\n",
    "exit at the end": "Minitest.after_run { leave }\n",
    "exit at load": "exit!(0)\n",
    "focus": 'describe "a", focus: true do\nend\n',
}
