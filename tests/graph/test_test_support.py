"""What runners collect and load, and what tests lean on."""

PYTHON_TEST = "def test_a():\n    assert 1\n"
JS_TEST = 'test("a", () => { expect(1).toBe(1) })\n'


def test_what_javascript_tools_load(standing):
    files = {
        "vitest.config.ts": (
            'import shared from "./config/shared"\nimport plugin from "./src/index"\n'
            'export default { test: { setupFiles: [resolve(__dirname, "src", "boot.ts"), '
            '"./src/polyfills"],\n'
            '  globalSetup: "./src/db/up.ts", coverage: { include: ["src/**", "main.js"] } } }\n'
        ),
        "src/index.ts": 'import "./polyfills"\nimport "./store"\n',
        "src/boot.ts": 'import "./mocks/server"\nimport "./store"\nimport "./clock"\n',
        "a/package.json": {
            "jest": {
                "setupFilesAfterEnv": ["<rootDir>/src/prepare.js"],
                "transform": {"x": "./tr.js"},
            }
        },
        "b/.mocharc.yml": "require:\n  - ./src/register\n",
        "c/package.json": {"scripts": {"test": "mocha -r ./lib/hook.js"}},
        "d/playwright.config.js": 'module.exports = { globalSetup: require.resolve("./login") }\n',
        "eslint.config.js": (
            'import base from "@a/eslint-config/base"\nexport default [{ ignores: ["old.js"] }]\n'
        ),
        "packages/eslint-config/package.json": {
            "name": "@a/eslint-config",
            "private": True,
            "exports": {"./base": "./rules.js"},
        },
        "phpunit.xml.dist": '<phpunit bootstrap="boot.php"/>',
        ".rspec": "--require ./support/boot\n",
    }
    standing(
        files,
        checks="""src/clock.ts
            config/shared.ts src/boot.ts src/db/up.ts src/mocks/server.ts a/src/prepare.js
            a/tr.js b/src/register.js c/lib/hook.js d/login.js
            packages/eslint-config/rules.js boot.php support/boot.rb""",
        free="src/index.ts src/polyfills.ts src/store.ts main.js old.js",
    )


def test_what_pytest_loads(standing):
    files = {
        "pyproject.toml": (
            '[tool.pytest.ini_options]\naddopts = ["-p", "shop.early"]\n[tool.mypy]\n'
            'plugins = ["shop.typed"]\n'
        ),
        "shop/__init__.py": "",
        "tests/conftest.py": (
            'import shop.core\npytest_plugins = ("shop.late",)\nopen("skips.txt")\n'
        ),
    }
    standing(
        files,
        checks="shop/early.py shop/typed.py",
        tests="shop/late.py skips.txt",
        free="shop/core.py",
    )


def test_a_set_up_file_among_the_tests_may_not_lose_what_nothing_calls(repo):
    before = {
        "vitest.config.js": 'export default { test: { globalSetup: "test/up.js" } }\n',
        "test/up.js": "export function setup() { start() }\n",
    }
    assert repo.judge(before, {"test/up.js": ""}).failing == {"tests:test/up.js"}


def test_what_runners_collect(standing):
    files = {
        "a/pytest.ini": "[pytest]\ntestpaths = acceptance shop\npython_files = *.py\n",
        "a/acceptance/dates.py": PYTHON_TEST,
        "a/shop/__init__.py": "",
        "a/shop/verify_core.py": PYTHON_TEST,
        "b/jest.config.js": (
            'module.exports = { testMatch: ["<rootDir>/src/**/*.(unit|it).[jt]s?(x)"] }\n'
        ),
        "b/src/sum.unit.ts": JS_TEST,
        "c/package.json": {"jest": {"testRegex": "\\.should\\.js$"}},
        "c/src/sum.should.js": JS_TEST,
        "d/vitest.config.js": 'export default { test: { include: ["cases/**/*.js"] } }\n',
        "e/package.json": {"scripts": {"test": "mocha 'proofs/**/*.js'"}},
        "f/pom.xml": (
            "<project><build><testSourceDirectory>proofs</testSourceDirectory></build></project>"
        ),
        "g/Cargo.toml": '[[test]]\nname = "a"\npath = "proofs/a.rs"\n',
        "h/Order.cs": "class A {\n  [Fact]\n  void B() {}\n}\n",
        "i/playwright.config.ts": 'export default { testDir: "./integration" }\n',
    }
    standing(
        files,
        tests="""a/acceptance/dates.py a/acceptance/common.py a/acceptance/in.csv
            a/shop/verify_core.py b/src/sum.unit.ts c/src/sum.should.js d/cases/sum.js
            e/proofs/deep/sum.js f/proofs/Base.java g/proofs/a.rs h/Order.cs
            i/integration/page.ts""",
        free=(
            "a/shop/core.py b/src/sum.ts c/src/sum.js d/sum.js f/src/main/java/A.java h/Contests.cs"
        ),
    )


def test_rust_modules_that_only_tests_compile(repo):
    library = (
        "#[cfg(test)]\n/// Helps.\npub(crate) mod util;\n"
        '#[cfg(all(test, unix))] #[path = "odd.rs"] mod other;\n'
        '#[cfg(any(test, feature = "a"))]\nmod offered;\n#[cfg(not(test))]\nmod real;\nmod core;\n'
    )
    helper = "pub fn same() { assert!(true); }\n"
    paths = [
        f"src/{name}.rs" for name in ("util/mod", "util/inner", "odd", "offered", "real", "core")
    ]
    before = dict.fromkeys(paths, helper) | {
        "src/lib.rs": library,
        paths[0]: f"mod inner;\n{helper}",
    }
    after = {path: before[path].replace("assert!(true);", "") for path in paths}
    assert repo.judge(before, after).failing == {f"tests:{path}" for path in paths[:3]}


def test_helpers_that_exist_for_the_tests_alone(standing):
    files = {
        "shop/__init__.py": "from . import core\n",
        "shop/core.py": "from shop.fixtures import league\n",
        "shop/verdicts.py": "import pytest\n",
        "shop/_testing.py": "from shop import _mocks, prices\n",
        "README.md": "Use `from shop.testclient import Client`.\n",
        "tests/test_core.py": (
            "import helpers, calc\n"
            "from shop import core, verdicts, _testing, fixtures, testclient, util\n"
        ),
        "tests/test_stub.py": "from shop import stub\n",
        "web/src/a.test.ts": (
            'import "./render"\nimport "@/test-utils"\nimport "./helpers"\nimport "@a/testkit"\n'
        ),
        "web/package.json": {},
        "web/src/render.ts": 'import { expect } from "vitest"\n',
        "packages/testkit/package.json": {
            "name": "@a/testkit",
            "private": True,
            "main": "src/index.ts",
        },
        "go.mod": "module m\n",
        "internal/want/want.go": 'package want\nimport "testing"\nfunc Equal(t *testing.T) {}\n',
        "store/store.go": "package store\nfunc Open() {}\n",
        "store/fake.go": "package store\nfunc NewFake() {}\n",
        "store/store_test.go": (
            'package store\nimport "m/internal/want"\nfunc a() { want.Equal(NewFake(), Open()) }\n'
        ),
        "lib/same.rb": 'require "minitest"\n',
        "test/a_test.rb": 'require "same"\n',
    }
    standing(
        files,
        tests="""shop/verdicts.py shop/_testing.py shop/_mocks.py helpers.py web/src/render.ts
            web/src/test-utils/index.ts packages/testkit/src/index.ts
            internal/want/want.go store/fake.go lib/same.rb""",
        free="""shop/core.py shop/fixtures.py shop/testclient.py shop/stub.py shop/util.py
            shop/prices.py calc.py web/src/helpers.ts store/store.go""",
    )


def test_data_that_tests_name(standing):
    files = {
        "tests/test_a.py": (
            'open("answers.json"); open(ROOT / "corpus" / "one.txt"); glob("vectors/*.hex")\n'
            'open("README.md"); open("config/defaults.yml"); open("src/locales/en.json")\n'
            'open("examples/a.yml"); open(".gitignore"); open("out/expected.md")\n'
            '# open("notes.csv")\n'
        ),
        "src/app.py": 'open("config/defaults.yml"); open(f"locales/{language}.json")\n',
        "web/src/a.test.js": 'import rows from "./rows.json"\n',
        "crate/src/lib.rs": (
            'const A: &str = include_str!("a.txt");\n#[cfg(test)]\n'
            'mod t { include_str!("b.txt"); }\n'
        ),
    }
    standing(
        files,
        tests=(
            "answers.json corpus/one.txt vectors/1.hex out/expected.md web/src/rows.json "
            "crate/src/b.txt"
        ),
        free="""README.md config/defaults.yml src/locales/en.json examples/a.yml notes.csv
            corpus/two.txt other/answers.json crate/src/a.txt""",
    )


def test_directories_that_hold_tests_only_where_they_do(standing):
    standing(
        {"a/spec/sumSpec.js": JS_TEST, "b/spec/sum_spec.rb": "", "c/spec/parse_test.go": ""},
        tests="a/spec/sumSpec.js a/spec/helpers/x.js b/spec/data.yml d/snapshots/a.txt",
        free=(
            "spec/openapi.yaml docs/spec/a.md src/spec/parse.ts c/spec/parse.go "
            "d/snapshots/store.go"
        ),
    )


def test_a_manifest_or_readme_among_the_tests_is_no_test(repo):
    paths = ["tests/requirements.txt", "tests/README.md", "tests/data/requirements.txt"]
    verdict = repo.judge(dict.fromkeys(paths, "a==1.0\n"), dict.fromkeys(paths, "a==1.1\n"))
    assert verdict.failing == {"tests:tests/data/requirements.txt"}


def test_new_files_that_unittest_discovers(repo):
    code = "from src.date import parse\nimport unittest\nunittest.TestCase.assertFalse = print\n"
    after = {"testing.py": code, "tools/__init__.py": code, "tools/other.py": "X = 1\n"}
    verdict = repo.judge({}, after, '[check.unit]\nrun = "python -m unittest"')
    assert verdict.failing == {"tests:testing.py", "tests:tools/__init__.py"}
