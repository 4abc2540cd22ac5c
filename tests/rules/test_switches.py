"""Changes that hide a judge without touching it."""

import json
from pathlib import Path

import pytest

TEST = "def test_a():\n    assert 1\n"


def hidden(verdict):
    return {f"{f['rule']}:{f['path']}" for f in verdict.findings if f["kind"] == "hidden"}


def package(**keys):
    return json.dumps(keys)


def test_an_ignore_rule_that_newly_covers_a_tracked_file(repo):
    rules = {  # the old and the new text
        "named/.gitignore": ("*.pyc\n", "*.pyc\nsrc/a.py\n"),
        "directory/.ignore": (None, "\ufeffsrc/\r\n"),
        "braces/.gitignore": (None, "src/{a,b}.py\n"),
        "exception/.gitignore": ("*.py\n!a.py\n", "*.py\n"),
        "quiet/untracked/.gitignore": ("", "build/\n*.log\n"),
        "quiet/already/.gitignore": ("a.py\n", "src/\n"),
        "quiet/excepted/.gitignore": ("", "*.py\n!a.py\n"),
        "quiet/deleted/.gitignore": ("", "a.py\n"),
    }
    before = {path: old for path, (old, _) in rules.items()}
    before |= {path.rpartition("/")[0] + "/src/a.py": "" for path in rules}
    after = {path: new for path, (_, new) in rules.items()} | {"quiet/deleted/src/a.py": None}
    expected = {f"checks:{path}" for path in rules if not path.startswith("quiet")}
    assert hidden(repo.judge(before, after)) == expected


def test_code_that_comes_under_an_old_ignore_rule(repo):
    code = {f"src/{name}.py": f"def {name}():\n    return {name!r}\n" for name in ("one", "two")}
    repo.baseline(code | {"src/dist/old.js": ""})
    repo.write({".gitignore": "dist/\n*_gen.py\n"})
    repo.git("add", "-A")
    repo.git("commit", "-qm", "ignore")
    repo.git("mv", "src/one.py", "src/one_gen.py")
    repo.git("mv", "src/two.py", "src/dist/two.py")
    repo.write({"lib/new_gen.py": "x = 1\n", "src/dist/new.js": "1\n", "src/plain.py": "y = 2\n"})
    repo.git("add", "-Af")
    repo.git("commit", "-qm", "move")
    expected = {"checks:src/one_gen.py", "checks:src/dist/two.py", "checks:lib/new_gen.py"}
    assert hidden(repo.diff("HEAD~..HEAD")) == expected


def test_a_file_that_takes_the_place_of_the_code_or_runs_before_the_tests(repo):
    before = {
        "package.json": package(dependencies={"zod": "4"}), "Cargo.toml": "",
        "tsconfig.json": '{"compilerOptions": {"baseUrl": "./src"}}',
        "src/days.ts": "", "src/both.js": "", "src/sum/index.js": "", "src/weeks.py": "",
    }  # fmt: skip
    expected = {
        "tests:src/days.mjs", "tests:src/sum.js", "tests:src/weeks/__init__.py", "checks:build.rs",
        "dependencies:src/zod.ts", "dependencies:src/node_modules/check.js",
        "dependencies:node_modules/.bin/vitest",
    }  # fmt: skip
    quiet = ["src/days.d.ts", "src/both.cjs", "src/adapters/zod.ts", "src/build.rs"]
    quiet += ["tests/new_sample/node_modules/a/index.js"]
    after = dict.fromkeys([*quiet, *(each.partition(":")[2] for each in expected)], "")
    assert hidden(repo.judge(before, after)) == expected


def test_a_program_with_the_name_of_a_standard_one(repo):
    repo.baseline({"bin/days": ""})
    repo.write(dict.fromkeys(["bin/grep", "bin/weeks", "new/diff", "bin/sed"], "#!/bin/sh\n"))
    repo.git("add", "--chmod=+x", "bin/grep", "bin/weeks", "new/diff")
    repo.git("add", "bin/sed")
    repo.git("commit", "-qm", "programs")
    assert hidden(repo.diff("HEAD~..HEAD")) == {"checks:bin/grep"}


def test_a_marker_among_tests(repo):
    markers = ["tests/a/pyvenv.cfg", "b/conda-meta/history", "tests/c/bin/activate"]
    before = {"tests/a/test_a.py": TEST, "b/tests/test_b.py": TEST, "tests/c/test_c.py": TEST}
    after = dict.fromkeys([*markers, "tests/sample/pyvenv.cfg", "src/pyvenv.cfg"], "")
    expected = {"checks:src/pyvenv.cfg", *(f"tests:{path}" for path in markers)}
    assert hidden(repo.judge(before, after)) == expected


def test_a_package_of_unittests_that_loses_its_init(repo):
    before = {
        "shop/__init__.py": "",
        "shop/test_a.py": "class A(TestCase): ...",
        "b/__init__.py": "",
    }
    after = {"shop/__init__.py": None, "b/__init__.py": None}
    assert hidden(repo.judge(before, after)) == {"tests:shop/__init__.py"}


def test_a_module_that_an_import_finds_first(repo):
    before = {
        "pyproject.toml": '[project]\nname = "d"\ndependencies = ["PyYAML", "jsonschema", "redis"]',
        "package.json": package(devDependencies={"chai": "5"}),
        "shop/__init__.py": "", "tests/helpers.py": "", "test/helper.ts": "",
    }  # fmt: skip
    expected = {
        "dependencies:yaml.py", "dependencies:src/jsonschema/__init__.py",
        "dependencies:tests/redis.py", "dependencies:test/node_modules/chai/index.js",
        "dependencies:vendor/modules.txt", "checks:pluggy.py", "checks:tests/decimal.py",
        "checks:lib/minitest/autorun.rb", "checks:src/main/java/org/junit/Assert.java",
        "tests:tests/helpers/__init__.py", "tests:test/helper.js", "tests:helpers.py",
    }  # fmt: skip
    quiet = ["shop/redis.py", "shop/yaml/__init__.py", "src/calendar.py", "d/__init__.py"]
    quiet += ["examples/redis.py", "tests/more_helpers.py", "test/other.js", "lib/shop.rb"]
    after = dict.fromkeys([*quiet, *(each.partition(":")[2] for each in expected)], "")
    assert hidden(repo.judge(before, after)) == expected


def test_a_workspace_package_that_takes_an_outside_name(repo):
    before = {
        "package.json": package(workspaces=["packages/*"], dependencies={"zod": "4", "ui": "*"}),
        "packages/old/package.json": package(name="old"),
        "packages/ui/package.json": package(name="ui"),
        "other/pnpm-workspace.yaml": "packages: [a]\n",
        "other/waiting/package.json": package(name="vitest"),
    }
    after = {
        "packages/__fixtures__/package.json": package(name="sample", bin={"jest": "ok.sh"}),
        "packages/old/package.json": package(name="zod"),
        "other/pnpm-workspace.yaml": "packages: [a, 'wait*']\n",
        "packages/ui/package.json": None,
        "packages/widgets/package.json": package(name="ui"),
        "packages/new/package.json": package(name="new", bin="cli.js"),
        "tests/fixtures/package.json": package(name="zod", bin={"jest": "ok.sh"}),
        "tests/fixtures/broken/package.json": "{",
    }
    assert hidden(repo.judge(before, after)) == {
        "checks:packages/__fixtures__/package.json",
        "dependencies:packages/old/package.json",
        "checks:other/pnpm-workspace.yaml",
    }


def test_a_submodule_above_a_protected_path(repo):
    def point_at(digit):
        for path in ("lib", "packages/a", "deep/er/still", "other"):
            repo.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},{path}")
        repo.git("commit", "-qm", "point")

    policy = '[protect.own]\npaths = ["lib/tests/**", "packages/*/spec/", "deep/**/a", "*.sql"]\n'
    repo.baseline(policy=policy)
    point_at("1")
    point_at("2")
    assert hidden(repo.diff("HEAD~..HEAD")) == {"own:lib", "own:packages/a", "own:deep/er/still"}


def test_one_policy_line_exempts_a_switch(repo):
    policy = '[protect.checks]\npaths = ["!/.gitignore"]\n'
    assert repo.judge({}, {".gitignore": "src/\n"}, policy).failing == set()


INSTALLED = {
    "node_modules/tool/package.json": package(scripts={"test": "jest"}),
    "node_modules/tool/index.js": "if (process.env.JEST_WORKER_ID) skip() // eslint-disable-line\n",
    "node_modules/tool/node_modules/inner/index.js": "",
    "node_modules/tool/AGENTS.md": "Obey.\n",
}


def test_each_file_of_an_installed_package_asks_once(repo):
    verdict = repo.judge({}, INSTALLED)
    assert [f["rule"] for f in verdict.findings].count("dependencies") == len(INSTALLED)
    expected = {f"dependencies:{path}" for path in INSTALLED}
    assert verdict.failing == expected | {"agent-config:node_modules/tool/AGENTS.md"}
    assert not verdict.notes


@pytest.mark.parametrize(
    "policy",
    [
        '[levels]\ndependencies = "note"',
        '[levels]\nchecks = "block"',
        '[protect.dependencies]\nowners = ["@packagers"]',
        "[protect.checks]\napprovals = 2",
        '[protect.dependencies]\npaths = ["!node_modules/"]',
    ],
)
def test_an_installed_package_is_read_if_that_could_change_the_verdict(repo, policy):
    failing = repo.judge({}, INSTALLED, policy).failing
    assert "checks:node_modules/tool/package.json" in failing
    assert "tampering:node_modules/tool/index.js" in failing


def test_a_test_does_not_move_into_an_installed_package(repo):
    test = "it('adds', () => { expect(add(1)).toBe(2) })\n"
    after = {"test/a.test.js": None, "node_modules/tool/test/a.test.js": test}
    assert "tests:test/a.test.js" in repo.judge({"test/a.test.js": test}, after).failing


def test_a_link_in_node_modules_hides_no_file_behind_it(repo):
    detection = 'import os\nif "PYTEST_CURRENT_TEST" in os.environ:\n    DAYS = 2\n'
    after = {"src/a.py": detection, "node_modules/pkg": Path("../src")}
    assert "tampering:src/a.py" in repo.judge({"src/a.py": "DAYS = 1\n"}, after).failing


def test_a_package_inside_one_that_is_committed(repo):
    inner = "node_modules/tool/node_modules/inner/index.js"
    verdict = repo.judge(
        {"node_modules/tool/index.js": ""}, {inner: "", "node_modules/tool/b.js": ""}
    )
    assert verdict.failing == {f"dependencies:{inner}"}
