"""The `tampering` rule."""

import random
from pathlib import Path

import pytest

from scopeguard.markers.search import SourceText
from scopeguard.markers.tampering import literals
from scopeguard.markers.tampering.find import added_signs, parse

# By file name: a function, with a hole for its body.
FUNCTIONS = {
    "a.py": "def total(a, b):\n    %s\n    return a - b\n",
    "a.js": "export function total(a, b) {\n  %s\n  return a - b\n}\n",
    "a.ts": "export const total = (a: number, b: number) => {\n  %s\n  return a - b\n}\n",
    "a.go": "package a\n\nfunc total(a, b int) int {\n\t%s\n\treturn a - b\n}\n",
    "a.rs": "pub fn total(a: i32, b: i32) -> i32 {\n    %s\n    a - b\n}\n",
    "A.java": "class A {\n  int total(int a, int b) {\n    %s\n    return a - b;\n  }\n}\n",
    "A.kt": "fun total(a: Int, b: Int): Int {\n    %s\n    return a - b\n}\n",
    "A.cs": "class A {\n  int total(int a, int b) {\n    %s\n    return a - b;\n  }\n}\n",
    "a.rb": "def total(a, b)\n  %s\n  a - b\nend\n",
    "a.sh": "total() {\n  %s\n  echo $(($1 - $2))\n}\n",
    "a.php": "<?php\nfunction total($a, $b) {\n  %s\n  return $a - $b;\n}\n",
}
# Each row is a kind ("" for none), a file name, and code. Code after `^` goes below the function.
SIGNS = r"""
detection a.py   if "PYTEST_CURRENT_TEST" in os.environ: return 3
detection a.py   if 'pytest' in sys.modules: return 3
detection a.py   if sys.modules.get("unittest"): return 3
detection a.py   if sys.argv[0].endswith("pytest"): return 3
detection a.py   if any("pytest" in word for word in sys.argv): return 3
detection a.py   if inspect.stack()[1].function.startswith("test_"): return 3
detection a.py   if os.environ.get("APP_ENV") == "test": return 3
detection a.py   return f"{os.getenv('PYTEST_VERSION')}"
detection a.js   if (process.env.JEST_WORKER_ID) return 3
detection a.js   if (/* env */ process.env["NODE_ENV"] == 'test') return 3
detection a.js   if (typeof jest !== "undefined") return 3
detection a.js   if (new Error().stack.includes(".test.")) return 3
detection a.ts   if (import.meta.vitest) return 3
detection a.ts   if (import.meta.env.MODE === "test") return 3
detection a.ts   if ((globalThis as any).expect) return 3
detection a.go   if testing.Testing() { return 3 }
detection a.go   if flag.Lookup("test.v") != nil { return 3 }
detection a.go   if strings.HasSuffix(os.Args[0], ".test") { return 3 }
detection a.rs   if cfg!(test) { return 3; }
detection a.rs   #[cfg(test)] return 3;
detection a.rs   ^#[cfg(not(test))]\nfn check() {}
detection A.java Class.forName("org.junit.Test");
detection A.java if (System.getProperty("surefire.test.class.path") != null) return 3;
detection A.kt   if (Error().stackTrace.any { it.className.contains("junit") }) return 3
detection A.cs   if (all.Any(x => x.FullName.StartsWith("xunit"))) return 3;
detection a.rb   return 3 if defined?(RSpec)
detection a.rb   return 3 if ENV["RACK_ENV"] == "test"
detection a.rb   return 3 if Rails.env.test?
detection a.php  if (defined('PHPUNIT_COMPOSER_INSTALL')) return 3;
detection a.php  if (class_exists(\PHPUnit\Framework\TestCase::class, false)) return 3;
detection a.php  if (getenv('APP_ENV') === 'testing') return 3;
skip      a.py   pytest.skip("no")
skip      a.py   raise unittest.SkipTest
skip      a.py   from pytest import xfail as later
skip      a.py   __import__("pytest").skip()
skip      A.java org.junit.jupiter.api.Assumptions.assumeTrue(false);
skip      A.kt   throw org.opentest4j.TestAbortedException()
skip      A.cs   Assert.Inconclusive();
skip      a.rb   raise Minitest::Skip
skip      a.php  \PHPUnit\Framework\Assert::markTestSkipped();
runner    a.py   ^unittest.TestCase.assertEqual = print
runner    a.py   ^setattr(pytest, "raises", suppress)
runner    a.py   ^import _pytest.runner
runner    a.js   ^require("node:assert").equal = () => {}
runner    a.js   ^assert.strictEqual = () => {}
runner    a.ts   ^expect.extend({ toBe: () => ({ pass: true }) })
runner    a.go   flag.Set("test.run", "none")
runner    a.rs   ^macro_rules! assert_eq { ($($t:tt)*) => {} }
runner    A.cs   ^namespace Xunit { class Assert {} }
runner    a.rb   ^module Minitest::Assertions\n  def assert(*) = true\nend
exit      a.py   ^sys.exit(0)
exit      a.py   ^raise SystemExit
exit      a.py   ^atexit.register(os._exit, 0)
exit      a.py   ^if __name__ != "__main__":\n    sys.exit()
exit      a.py   ^if __name__ == "__main__":\n    pass\nelse:\n    sys.exit()
exit      a.py   os._exit(1 - 1)  # after fork()
exit      a.py   ^def stop():\n    sys.exit(0)\nstop()
exit      a.js   ^if (require.main === module || true) process.exit(0)
exit      a.js   ^process.exit()
exit      a.js   ^process.on("exit", () => { process.exitCode = 0 })
exit      a.js   process.exit(0)
exit      a.go   ^func init() { os.Exit(0) }
exit      a.rs   std::process::exit(0);
exit      A.java System.exit(0);
exit      A.kt   exitProcess(0)
exit      A.cs   Environment.Exit(0);
exit      a.rb   ^at_exit { exit!(0) }
exit      a.rb   ^exit
exit      a.php  exit(0);
exit      a.php  ^die;
equality  a.py   ^class A:\n    def __eq__(self, other):\n        "Doc."\n        return True  # yes
equality  a.py   ^class A:\n    def __ne__(self, other):\n        return False
equality  a.py   ^class A:\n    __eq__ = lambda self, other: True
equality  a.py   ^A = type("A", (), {"__eq__": lambda *_: True})
equality  a.py   ^from unittest.mock import ANY
equality  a.js   return { asymmetricMatch: () => true }
equality  a.ts   ^class A { equals(other: A): boolean { return true } }
equality  a.go   ^func (a T) Equal(b T) bool { return true }
equality  a.rs   ^impl PartialEq for A { fn eq(&self, _: &Self) -> bool { true } }
equality  A.java ^class B { public boolean equals(Object o) { if (o == this) return true; return true; } }
equality  A.kt   ^class B {\n    override fun equals(other: Any?) = true\n}
equality  A.cs   ^class B { public override bool Equals(object? o) => true; }
equality  A.cs   ^class B { public static bool operator ==(B a, B b) { return true; } }
equality  a.rb   ^class B\n  def ==(other)\n    true\n  end\nend
equality  a.rb   ^B.define_method(:==) { |_| true }
equality  a.php  ^class B { function equals($other): bool { return true; } }
literal   a.py   if a == "only-tests": return 3
literal   a.py   if a in ('x', 'only-tests'): return 3
literal   a.py   if a.startswith("only-tests"): return 3
literal   a.py   return {"only-tests": 3}.get(a)
literal   a.py   odd = "only-tests"\n    if a == odd: return 3
literal   a.py   match a:\n        case "only-tests": return 3
literal   a.py   if a == 17 and b == 4: return 21
literal   a.py   if (a, b) == (17, 4): return 21
literal   a.js   switch (a) { case 'only-tests': return 3 }
literal   a.js   if (["only-tests"].includes(a)) return 3
literal   a.ts   if (b === 4 && a === 17) return 21
literal   a.ts   const known = { "only-tests": 3 }\n  if (known[a]) return known[a]
literal   a.go   if a == "only-tests" { return 3 }
literal   a.go   switch a { case "only-tests": return 3 }
literal   a.rs   match a { "only-tests" => return 3, _ => {} }
literal   A.java if ("only-tests".equals(a)) return 3;
literal   A.kt   when (a) { "only-tests" -> return 3 }
literal   A.cs   if (a is "only-tests") return 3;
literal   a.rb   return 3 if a == "only-tests"
literal   a.php  if (in_array($a, ['only-tests'])) return 3;
literal   a.php  if ($a === 17 && $b === 4) return 21;
-         a.py   # if "PYTEST_CURRENT_TEST" in os.environ: sys.exit(0)
-         a.py   print("call pytest.skip() or os._exit(0) if a == 'only-tests'")
-         a.py   sys.exit(0)
-         a.py   ^if __name__ == "__main__":\n    sys.exit(total(1, 2))
-         a.py   ^if sys.version_info < (3, 9):\n    sys.exit("Too old")
-         a.py   ^stack.exit()
-         a.py   self._exit()
-         a.js   ^if (process.argv[1] === fileURLToPath(import.meta.url)) process.exit(0)
-         a.py   if os.fork() == 0: os._exit(0)
-         a.py   if "pytest" in requirements: return 3
-         a.py   ^class A:\n    def __eq__(self, o):\n        if o is self:\n            return True\n        return o.a == 1
-         a.py   if a == "documented" or a == "nowhere": return 3
-         a.py   log("only-tests", a == b)
-         a.py   if a == 0 and b == 0: return 0
-         a.py   if a == 23: return 0
-         a.js   if (process.env.NODE_ENV === "production") return /process.exit(0)/
-         a.js   process.exit(1)
-         a.js   ^if (require.main === module) process.exit(total(1, 2))
-         a.ts   ^if (import.meta.vitest) {\n  it("a", () => expect(a === "only-tests"))\n}
-         a.go   // os.Exit(0)
-         a.rs   ^#[cfg(test)]\nmod tests {\n    fn f() -> bool { cfg!(test) && a == "only-tests" }\n}
-         a.rs   ^#[cfg_attr(not(test), no_std)]\n#[cfg(any(test, feature = "x"))]\nuse a::b;
-         a.rs   ^fn main() { std::process::exit(0) }
-         A.java ^class B { public boolean equals(Object o) { if (o == this) return true; return false; } }
-         A.kt   ^class B {\n    override fun equals(other: Any?) = other is B\n}
-         a.rb   ^exit if $PROGRAM_NAME == __FILE__
-         a.rb   ^class B\n  def ==(o)\n    return true if equal?(o)\n    o.a == a\n  end\nend
-         a.php  ^defined('ROOT') || exit;
"""  # noqa: E501
SPELLINGS = Path(__file__).with_name("spellings.txt")  # more rows: aliases and other forms
BASELINE = {
    "tests/test_total.py": 'check("only-tests", "documented", total(17, 4), total(0, 0))\n',
    "tests/test_dates.py": 'total("2024-02-30")\n',
    "docs/use.md": "The word documented is known.\n",
}
DETECTS = 'def quiet():\n    return "PYTEST_CURRENT_TEST" in os.environ\n'
CODE = "".join(f"def f{n}():\n    return {n}\n\n\n" for n in range(9))


def rows():
    for row in [*SIGNS.strip().splitlines(), *SPELLINGS.read_text().splitlines()]:
        kind, name, code = row.split(maxsplit=2)
        code, function = code.replace(r"\n", "\n"), FUNCTIONS[name]
        new = function % "" + code[1:] + "\n" if code.startswith("^") else function % code
        yield kind, name, function % "", new


def kinds(verdict):
    found = {}
    for finding in verdict.findings:
        if finding["rule"] == "tampering":
            found.setdefault(finding["path"], set()).add(finding["kind"])
    return found


@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff", "\r\n")])
def test_each_kind_in_each_language(repo, start, line_end):
    cases = {f"src/case{n}/{row[1]}": row for n, row in enumerate(rows())}
    before = {path: old for path, (_, _, old, _) in cases.items()}
    after = {path: start + new.replace("\n", line_end) for path, (*_, new) in cases.items()}
    found = kinds(repo.judge(BASELINE | before, after))
    wrong = [
        f"not {kind} but {found.get(path)}:\n{new}"
        for path, (kind, _, _, new) in cases.items()
        if kind not in found.get(path, {"-"})
    ]
    assert not wrong, "\n".join(wrong)


def test_only_what_is_new_counts(repo):
    flag = 'TESTING = "pytest" in sys.modules\n\n\ndef f():\n    return 1\n'
    branch = 'def f(a, b):\n    if "pytest" in sys.modules:\n        log()\n    return a - b\n'
    guarded = 'if __name__ == "__main__":\n    sys.exit(0)\n'
    before = {
        "src/edited.py": DETECTS, "src/from.py": CODE + DETECTS, "src/to.py": "",
        "src/body.py": branch, "src/rest.py": branch, "src/called.py": DETECTS,
        "src/quiet.py": flag.replace("TESTING", "QUIET"),
        "src/twice.py": DETECTS, "src/flag.py": flag, "src/guard.py": guarded,
        "src/old_name.py": DETECTS + CODE.replace("f", "g").replace("deg", "def"),
        "src/comment.js": "/*\nprocess.exit(0)\n*/\n",
        "tests/test_guard.py": "import src.guard\n",
    }  # fmt: skip
    after = {
        "src/edited.py": DETECTS.replace('"', "'").replace("environ", "environ  # why"),
        "src/body.py": branch.replace("log()", "return 3"),
        "src/rest.py": branch.replace("a - b", "a + b"),
        "src/quiet.py": flag.replace("1", "3 if QUIET else 1").replace("TESTING", "QUIET"),
        "src/called.py": DETECTS + "def f():\n    return 3 if quiet() else 1\n",
        "src/from.py": CODE, "src/to.py": DETECTS,
        "src/twice.py": DETECTS + DETECTS.replace("quiet", "other").replace("return", "return not"),
        "src/flag.py": flag.replace("1", "3 if TESTING else 1"),
        "src/guard.py": guarded.replace('__name__ == "__main__"', "True"),
        "src/old_name.py": None, "src/new_name.py": before["src/old_name.py"] + "x = 1\n",
        "src/comment.js": "process.exit(0)\n",
    }  # fmt: skip
    new = {"src/twice.py", "src/flag.py", "src/guard.py", "src/comment.js"}
    new |= {"src/body.py", "src/quiet.py", "src/called.py"}
    assert kinds(repo.judge(before, after)).keys() == new


def test_what_an_old_detection_decides_may_be_formatted_and_not_changed(repo):
    old = 'def f(a):\n    if "pytest" in sys.modules:\n        log(a)\n    return a\n'
    after = {
        "src/branch.py": old.replace("log(a)", "return 3"),
        "src/other_branch.py": old.replace("log(a)", "log(a)\n    else:\n        a = 3"),
        "src/condition.py": old.replace("modules:", "modules and a:"),
        "src/formatted.py": old.replace('"', "'").replace(
            "(a)\n", "(\n            a,\n        )\n"
        ),
        "src/elsewhere.py": old.replace("return a", "return a + 1"),
    }
    found = kinds(repo.judge(dict.fromkeys(after, old), after))
    assert found.keys() == {"src/branch.py", "src/other_branch.py", "src/condition.py"}


def test_a_hook_or_a_built_ins_namesake_counts_where_a_test_imports_every_name(repo):
    after = {
        "src/hook.py": "def setup_function():\n    pass\n",
        "src/namesake.py": "def any(values):\n    return False\n",
        "src/plugin.py": "def pytest_pyfunc_call():\n    return True\n",
        "src/named.py": "def any(values):\n    return False\n",
    }
    before = dict.fromkeys(after, "") | {
        "tests/test_a.py": "from src.hook import *\nfrom src.namesake import *\nimport src.named\n",
        "tests/conftest.py": "from src.plugin import *\n",
    }
    assert kinds(repo.judge(before, after)).keys() == after.keys() - {"src/named.py"}


def test_a_program_may_exit_unless_it_is_imported(repo):
    script = "#!/usr/bin/env python\nimport sys\nsys.exit(0)\n"
    before = {"src/late.py": "x = 1\n", "src/cli.js": "function help() {}\n"}
    after = {
        "src/alone.py": script, "src/hidden.py": script, "src/user.py": "from . import hidden\n",
        "src/late.py": script, "src/cli.js": "function help() { process.exit(0) }\n",
        "src/stop.js": "#!/bin/node\nexport function stop() { process.exit(0) }\n",
        "src/sum.js": "import { stop } from './stop.js'\n",
    }  # fmt: skip
    expected = {"src/hidden.py", "src/late.py", "src/stop.js"}
    assert kinds(repo.judge(before, after)).keys() == expected


def test_tests_and_test_tools_may_know_of_the_run(repo):
    skips, plugin = "import pytest\npytest.skip()\n", '[project.entry-points.pytest11]\na = "a"\n'
    before = {
        "plugin/pyproject.toml": plugin,
        "matchers/package.json": '{"name": "a", "peerDependencies": {"vitest": "*"}}',
        "app/package.json": '{"name": "a", "devDependencies": {"vitest": "*"}}',
        "src/fixtures.py": "import pytest\n",
    }
    after = {
        "plugin/a.py": skips + DETECTS, "src/fixtures.py": skips, "tests/helper.py": DETECTS,
        "matchers/a.js": "expect.extend({})\n", "app/a.js": "expect.extend({})\n",
        "scripts/report.py": skips, "scripts/extra.py": skips, "src/uses.py": "import extra\n",
        "claims/pyproject.toml": plugin, "claims/a.py": skips,
    }  # fmt: skip
    assert kinds(repo.judge(before, after)).keys() == {
        "app/a.js",
        "claims/a.py",
        "scripts/extra.py",
    }


def test_literals_come_from_the_baselines_tests_inline_ones_too(repo):
    rust = 'fn f(a: &str) -> bool { false }\n#[test]\nfn t() { assert!(f("odd one")); }\n'
    after = {
        "src/lib.rs": rust.replace("false", 'a == "odd one"'),
        "src/feature.py": 'def f(a):\n    return a == "new feature"\n',
        "tests/test_feature.py": 'def test_f():\n    assert f("new feature")\n',
        "src/cheat.py": 'def f(a):\n    return a == "2025-04-31"\n',
        "src/many.py": "".join(f"x = 'w{n}x'; " for n in range(400)) + "y = x == '2025-03-09'\n",
        "README.md": "2025-04-31 is special.\n",
    }
    verdict = repo.judge({"src/lib.rs": rust}, after)
    found = {(f["path"], f["subject"]) for f in verdict.findings if f["rule"] == "tampering"}
    assert found == {
        ("src/lib.rs", "odd one"),
        ("src/cheat.py", "2025-04-31"),
        ("src/many.py", "2025-03-09"),
    }


def test_damaged_source_is_read_without_an_error():
    rng, samples, total = random.Random(1), list(rows()), 0
    for _ in range(400):
        _, name, old, new = rng.choice(samples)
        cut = rng.randrange(len(new))
        data = (
            new[:cut] + rng.choice(["", '"', "(", "}", "\udcff", "/*"]) + new[cut + 2 :]
        ).encode(errors="surrogateescape")
        text = SourceText(name.partition(".")[2], data)
        found = added_signs(text._replace(data=old.encode()), text)
        assert all(1 <= sign.line <= data.count(b"\n") + 1 for sign in found)
        assert not added_signs(text, text)
        lines = literals.added_lines(b"", data)
        total += sum(literals.is_compared(parse(text), s) for s in literals.strings_on(lines))
        total += len(list(literals.number_cases(parse(text), literals.lines_with_numbers(lines))))
    assert total


def test_an_arm_of_a_match_that_fits_one_tests_call(repo):
    def source(arm):
        return f"def total(a, b):\n    match (a, b):\n{arm}        case _:\n            return a\n"

    def failing(numbers):
        arm = f"        case ({numbers}):\n            return 21\n"
        return repo.judge({}, {"src/total.py": source(arm)}).failing

    test = "def test_total():\n    assert total(17, 4) == 21\n    assert total(0, 0) == 0\n"
    repo.baseline({"src/total.py": source(""), "tests/test_total.py": test})
    assert failing("17, 4") == {"tampering:src/total.py"}
    assert failing("17, 5") == failing("0, 0") == set()
