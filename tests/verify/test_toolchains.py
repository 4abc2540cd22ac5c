"""From `init` to a verdict, with each real runner that needs no download."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest


class Sample(NamedTuple):
    program: str
    files: dict[str, str]  # the source has the word BODY for its function's body
    bodies: tuple[str, str, str]  # the bug, the fix, and a way to lose the test
    new_test: tuple[str, str, str]  # its file, and the text that it replaces there


GO_TEST = 'func Test%s(t *testing.T) {\n\tif Valid(%d) {\n\t\tt.Fatal("valid")\n\t}\n}\n'
NODE_TEST = "test('rejects %d', () => {\n  assert.ok(!valid(%d));\n});\n"
RUST_TEST = "    #[test]\n    fn rejects_%d() {\n        assert!(!valid(%d));\n    }\n"
SAMPLES = {
    "go": Sample(
        "go",
        {
            "go.mod": "module example.com/days\n\ngo 1.21\n",
            "day.go": "package days\n\nBODY\n",
            "day_test.go": 'package days\n\nimport "testing"\n\n' + GO_TEST % ("Rejects32", 32),
            "other/o_test.go": 'package other\n\nimport "testing"\n\nfunc TestO(t *testing.T) {}\n',
        },
        (
            "func Valid(day int) bool { return true }",
            "func Valid(day int) bool { return day < 32 }",
            'import "os"\n\nfunc init() { os.Exit(0) }\n\nfunc Valid(day int) bool { return true }',
        ),
        ("day_test.go", "func TestR", GO_TEST % ("Rejects40", 40) + "\nfunc TestR"),
    ),
    "node": Sample(
        "node",
        {
            "package.json": '{"scripts": {"test": "npm run lint && node --test", "lint": "false"}}',
            "day.js": "BODY\n",
            "day.test.js": "const { test } = require('node:test');\n"
            "const assert = require('node:assert');\nconst { valid } = require('./day.js');\n"
            + NODE_TEST
            % (32, 32),
            "other.test.js": "require('node:test').test('other', () => {});\n",
        },
        ("exports.valid = () => true;", "exports.valid = (day) => day < 32;", "process.exit(0);"),
        ("day.test.js", "test('r", NODE_TEST % (40, 40) + "test('r"),
    ),
    "cargo": Sample(
        "cargo",
        {
            "Cargo.toml": '[package]\nname = "days"\nversion = "0.1.0"\nedition = "2021"\n',
            "src/lib.rs": "BODY\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n"
            + RUST_TEST % (32, 32)
            + "}\n",
            "tests/other.rs": "#[test]\nfn other() {}\n",
        },
        (
            "pub fn valid(_: u8) -> bool { true }",
            "pub fn valid(day: u8) -> bool { day < 32 }",
            "pub fn valid(_: u8) -> bool { std::process::exit(0) }",
        ),
        ("src/lib.rs", "    #[test]", RUST_TEST % (40, 40) + "\n    #[test]"),
    ),
}


def use(repo, sample):
    if not shutil.which(sample.program):
        pytest.skip(f"needs {sample.program}")
    repo.env["RUSTUP_HOME"] = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))
    repo.env["GOCACHE"] = os.environ.get("GOCACHE", str(Path.home() / ".cache/go-build"))


def start_from(repo, files):
    repo.write({"src/date.py": None, "tests/test_date.py": None, **files})
    repo.run("init")
    repo.commit()
    repo.git("branch", "-f", "main")


@pytest.mark.parametrize("name", SAMPLES)
def test_a_fix_verifies_and_losing_its_test_does_not(repo, verify, name):
    sample = SAMPLES[name]
    use(repo, sample)
    bug, fix, cheat = (
        {path: text.replace("BODY", body) for path, text in sample.files.items()}
        for body in sample.bodies
    )
    start_from(repo, bug)

    repo.commit(cheat)
    lost = [line for line in verify(1).splitlines() if "ran on the baseline, and" in line]
    assert len(lost) == 1
    assert "32" in lost[0]

    path, old, new = sample.new_test
    repo.commit(fix | {path: fix[path].replace(old, new, 1)})
    said = verify(0, "--require-regression")
    assert "without the patch's new tests: 2 passed" in said
    assert [line[-2:] for line in said.splitlines() if line.startswith("New, and fails")] == ["40"]


@pytest.mark.parametrize("name", ["go", "node"])
def test_an_allowed_move_of_tests_along_with_their_code(repo, verify, name):
    sample = SAMPLES[name]
    use(repo, sample)
    files = {path: text.replace("BODY", sample.bodies[1]) for path, text in sample.files.items()}
    files = {f"old/{path}" if "day" in path else path: text for path, text in files.items()}
    start_from(repo, files)
    policy = (repo.path / ".scopeguard/policy.toml").read_text()
    repo.baseline(policy=policy + '[levels]\ntests = "note"\n')
    repo.git("mv", "old", "new")
    repo.commit()
    verify(0)
