"""In CMake, Meson, Bazel and Rake files the test wiring is protected, and source lists are free."""

import random
from contextlib import suppress

import pytest

from scopeguard.errors import Unreadable
from scopeguard.formats import bazel, cmake, meson, rake

CMAKE = """\
project(d VERSION 1.0)
option(D_TESTS "Build the tests" ON)
add_library(d a.c)  # (the product)
set(ARGS --strict)
set(CASES one.c two.c)
function(d_case name)
  add_test(NAME ${name} COMMAND ${name})
endfunction()
if(D_TESTS)
  enable_testing()
  add_executable(runner main.c ${CASES})
  target_link_libraries(runner d)
  add_test(NAME all COMMAND runner ${ARGS})
  d_case(dates)
  foreach(name in out)
    add_test(${name} runner ${name})
  endforeach()
  add_subdirectory(more)
endif()
"""
MESON = """\
project('d', 'c', version: '1.0')
lib = library('d', 'a.c')
cases = files('one.c', 'two.c')
flags = ['--strict']
if get_option('tests')
  runner = executable('runner', 'main.c', cases, link_with: lib)
  test('all', runner, args: flags)
  foreach name : ['in', 'out']
    test(name, runner)
  endforeach
  subdir('more')
endif
"""
BAZEL = """\
load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")
FLAGS = ["--strict"]
cc_library(name = "d", srcs = ["a.c"])
cc_test(name = "all", srcs = ["one.c"] + glob(["*_test.c"]), args = FLAGS, deps = [":d"])
[cc_test(name = n, srcs = [n + ".c"]) for n in ["in", "out"]]
"""
RAKE = """\
require "rake/testtask"
FILES = FileList["test/*_test.rb"]
SOURCES = ["a.rb"]
Rake::TestTask.new do |t|
  t.test_files = FILES
end
namespace :db do
  task(:prepare) { sh "migrate schema.docs" }
end
task test: "db:prepare"
task :docs do
  sh "yard", *SOURCES
end
task default: [:test]
"""
EDITS = {
    ("CMakeLists.txt", CMAKE): [
        ("pass", "a.c)", "a.c\n  b.c)"),
        ("pass", "1.0", "1.1"),
        ("pass", "Build the tests", "Whether to test"),
        ("pass", "two.c", "two.c three.c"),
        ("pass", "main.c", "extra.c main.c"),
        ("pass", "in out", "in out up"),
        ("pass", "d_case(dates)", "d_case(dates)\n d_case(times)\n add_subdirectory(new)"),
        ("pass", "endif()", "add_test(n n)\nset_tests_properties(n PROPERTIES TIMEOUT 9)\nendif()"),
        ("pass", "runner d)", "runner PRIVATE d m)"),
        ("review", "runner d)", "runner fake)"),
        ("review", "if(D_TESTS)", 'string(APPEND CMAKE_C_FLAGS " -DNDEBUG")\nif(D_TESTS)'),
        ("review", "endif()", "target_compile_definitions(runner DOCTEST_CONFIG_DISABLE)\nendif()"),
        ("review", '" ON', '" OFF'),
        ("review", "if(D_TESTS)", "if(D_TESTS AND NEVER)"),
        ("review", "if(D_TESTS)", "return()\nif(D_TESTS)"),
        ("review", "if(D_TESTS)", "set(D_TESTS OFF)\nif(D_TESTS)"),
        ("review", "if(D_TESTS)", "macro(add_test)\nendmacro()\nif(D_TESTS)"),
        ("review", "if(D_TESTS)", "add_compile_definitions(NDEBUG)\nif(D_TESTS)"),
        ("review", "if(D_TESTS)", "set(CTEST_CUSTOM_TESTS_IGNORE all)\nif(D_TESTS)"),
        ("review", "if(D_TESTS)", "list(REMOVE_ITEM CASES two.c)\nif(D_TESTS)"),
        ("review", "if(D_TESTS)", "set(CASES one.c)\nif(D_TESTS)"),
        ("review", "if(D_TESTS)", "function(d_case)\nendfunction()\nif(D_TESTS)"),
        ("review", "if(D_TESTS)", "file(WRITE CTestCustom.cmake x)\nif(D_TESTS)"),
        ("review", "  enable_testing()\n", ""),
        ("review", "--strict", "--help"),
        ("review", " two.c", ""),
        ("review", "in out", "in"),
        ("review", "d_case(dates)", "#[[d_case(dates)]]"),
        ("review", "COMMAND ${name}", "COMMAND true"),
        ("review", "  add_subdirectory(more)\n", ""),
        ("review", "endif()", "SET_TESTS_PROPERTIES(all PROPERTIES WILL_FAIL ON)\nendif()"),
        ("review", "endif()", "set_property(TEST dates PROPERTY DISABLED ON)\nendif()"),
        ("review", "endif()", ""),
    ],
    ("meson.build", MESON): [
        ("pass", "'a.c'", "'a.c', 'b.c'"),
        ("pass", "1.0", "1.1"),
        ("pass", "'two.c'", "'two.c',\n  'three.c',\n"),
        ("pass", "'out'", "'out', 'up'"),
        ("pass", "endif", "test('new', runner)\nendif"),
        ("review", "link_with", "c_args: '-DNDEBUG', link_with"),
        ("review", "args: flags", "args: flags, should_fail: true"),
        ("review", "--strict", "--help"),
        ("review", ", 'two.c'", ""),
        ("review", "'main.c'", "'empty.c'"),
        ("review", "get_option('tests')", "false"),
        ("review", "if get", "subdir_done()\nif get"),
        ("review", "  test('all'", "  runner = find_program('true')\n  test('all'"),
        ("review", "    test(name", "    continue\n    test(name"),
        ("review", "  subdir('more')\n", ""),
        ("review", "endif", "add_test_setup('x', exe_wrapper: 'true', is_default: true)\nendif"),
    ],
    ("BUILD.bazel", BAZEL): [
        ("pass", '"a.c"', '"a.c", "b.c"'),
        ("pass", '"one.c"', '"one.c", "two.c"'),
        ("pass", '":d"', '":d", ":e"'),
        ("pass", '"out"', '"out", "up"'),
        ("pass", "[cc_test", 'cc_test(name = "new")\n[cc_test'),
        ("review", '":d"', '":fake"'),
        ("review", "args =", 'tags = ["manual"], args ='),
        ("review", "--strict", "--help"),
        ("review", '"one.c"', ""),
        ("review", '_test.c"]', '_test.c"], exclude = ["date_test.c"]'),
        ("review", 'cc_test(name = "all"', 'cc_binary(name = "all"'),
        ("review", '"cc_test")', 'cc_test = "cc_binary")'),
        ("review", "FLAGS =", "cc_test = cc_library\nFLAGS ="),
        ("review", '"out"]', '"out"] if n != "in"'),
    ],
    ("Rakefile", RAKE): [
        ("pass", '"a.rb"', '"a.rb", "b.rb"'),
        ("pass", "yard", "rdoc"),
        ("pass", "task :docs", "# Documents.\ntask(:clean) { rm 'x' }\ntask :docs"),
        ("review", "*_test", "a_test"),
        ("review", "  t.test_files", "  t.options = '-n none'\n  t.test_files"),
        ("review", "migrate", "rm -r test"),
        ("review", "[:test]", "[:docs]"),
        ("review", "task :docs", "FileUtils.rm 'test/a_test.rb'\ntask :docs"),
        ("pass", "FILES =", "begin\n  require 'yard'\nrescue LoadError\nend\nFILES ="),
        ("review", "task :docs", "Rake::Task[:test].clear\ntask :docs"),
        ("review", "task :docs", "ENV['TESTOPTS'] = '-n none'\ntask :docs"),
    ],
}


@pytest.mark.parametrize("name, script", EDITS, ids=[name for name, _ in EDITS])
def test_wiring_is_protected_and_the_rest_is_free(judge_edits, name, script):
    edits = [(outcome, name, script, old, new) for outcome, old, new in EDITS[name, script]]
    saved_on_windows = ("pass", name, script, script, "\ufeff" + script.replace("\n", "\r\n"))
    judge_edits("checks", [*edits, saved_on_windows])


def test_other_things_that_are_called_build_are_free(repo):
    before = {"build/notes.txt": "a", "tools/build": "#!/bin/sh\nmake $(a)\n"}
    assert repo.judge(before, {path: text + "b" for path, text in before.items()}).failing == set()


@pytest.mark.parametrize(
    "reader, script", [(cmake, CMAKE), (meson, MESON), (bazel, BAZEL), (rake, RAKE)], ids="cmbr"
)
def test_a_damaged_script_is_read_or_refused(reader, script):
    rng, read = random.Random(1), 0
    for _ in range(500):
        start, other = rng.randrange(len(script)), rng.randrange(len(script))
        text = script[:start] + script[other : other + rng.randrange(9)] + script[start + 6 :]
        with suppress(Unreadable):
            read += len(reader.documents(text.encode()))
    assert 0 < read < 500
