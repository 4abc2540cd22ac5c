"""The built-in `checks` group."""

import json
import tomllib

from scopeguard.policy.source import shipped

PYPROJECT = """\
[project]
name = "dates"
version = "1.0"
[tool.pytest.ini_options]
addopts = "-q"
[tool.coverage.report]
fail_under = 90
[tool.pdm.scripts]
unit = { cmd = "pytest", env = { A = "1" } }
serve = "flask run"
"""
SETUP = "[metadata]\nversion = 1\n[tool:pytest]\naddopts = -q\n[mypy]\nstrict = True\n"
TSCONFIG = '{\n// Ours.\n"compilerOptions": {"strict": true, "outDir": "dist",},\n}'
PACKAGE = """{"version": "1.0.0", "config": {"bail": 1}, "scripts": {
"test": "npm run prepare-data && run-s suite:*",
"prepare-data": "node data.js",
"suite:a": "node a.js $npm_package_config_bail",
"browsers": "playwright test",
"release": "npm test && npm publish",
"build": "tsc -b",
"dev": "vite"}}"""
MAKEFILE = """\
VERSION = 1.0
RUNNER := pytest $(OPTIONS)
OPTIONS = -q
SUITES = one
.PHONY: test docs
all: build test
test: data $(addprefix run-,$(SUITES)) $(wildcard src/*.py)
\t$(RUNNER) tests
\t$(MAKE) extra
run-one:
\t./one
data:
\t./generate
extra:
\t./extra
style:
\truff check .
build:
\t./build $(VERSION)
docs:
\tsphinx-build docs out
\tpip install pytest; echo "Now run pytest"; ls .tox
"""
POM = """\
<project xmlns="urn:example"><version>1.0</version>
<properties><quick>false</quick><java>17</java></properties>
<modules><module>core</module></modules>
<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.1</version>
<configuration><skipTests>${quick}</skipTests></configuration></plugin></plugins></build>
<profiles><profile><id>fast</id><properties><maven.test.skip>true</maven.test.skip></properties>
</profile></profiles></project>"""
GRADLE = """\
version = '1.0'
def lenient = false
dependencies { testImplementation 'org.example:test:1.0' }
test {
    useJUnitPlatform()
    ignoreFailures = lenient
}
"""
VITE = "export default { server: { port: 1 }, groups: [{ test: /a/ }] }"


def test_whole_files(repo):
    guarded = [
        "pytest.ini", "lib/.coveragerc", "pytest.py", "pytest/__main__.py", "src/sitecustomize.py",
        "x-1.dist-info/entry_points.txt", "web/vitest.config.ts", "vite.config.js",
        ".cargo/config.toml", ".mvn/maven.config", ".simplecov", "mypy-baseline.txt",
        ".basedpyright/baseline.json", "app/detekt-baseline.xml", "app/lint-baseline.xml",
        ".secrets.baseline", ".trivyignore", "osv-scanner.toml", "deny.toml", ".cargo/audit.toml",
        ".snyk", ".github/zizmor.yml", ".github/codeql/config.yml", ".markdownlint.json",
        ".yamllint", ".shellcheckrc", ".credo.exs", "analysis_options.yaml", "stryker.conf.mjs",
        "knip.json", ".babelrc", ".bazelrc",
    ]  # fmt: skip
    free = ["src/a/pytest.py", "src/a/coverage.py", "docs/ruff.md", "tests/fixtures/app/pytest.ini"]
    free += [".github/workflows/zizmor.yml", ".github/workflows/codecov.yml"]
    failing = repo.judge({}, dict.fromkeys(guarded + free, "")).failing
    assert {name for name in failing if name.startswith("checks:")} == {
        f"checks:{path}" for path in guarded
    }


def test_settings_in_shared_files(judge_edits):
    edits = [
        ("pass", "pyproject.toml", PYPROJECT, '"1.0"', '"1.1"'),
        ("pass", "pyproject.toml", PYPROJECT, "flask run", "flask run --debug"),
        ("review: tool.pytest.ini_options.addopts", "pyproject.toml", PYPROJECT, "-q", "-k x"),
        ("review", "pyproject.toml", PYPROJECT, "90", "9"),
        ("review", "pyproject.toml", PYPROJECT, 'A = "1"', 'A = "2"'),
        ("review", "pyproject.toml", PYPROJECT, "serve", '_.env.PYTEST_ADDOPTS = "--co"\nserve'),
        ("review", "pyproject.toml", '[tool.poe.tasks]\nall = ["test", "docs"]', '"test", ', ""),
        ("review", "Pipfile", '[scripts]\nunit = "pytest"\n', "pytest", "true"),
        ("review", "pyproject.toml", None, "", "[tool.pytest]\n"),
        ("review", "pyproject.toml", None, "", '[project.entry-points.pytest11]\na = "b"\n'),
        ("pass", "setup.cfg", SETUP, "version = 1", "version = 2"),
        ("review", "setup.cfg", SETUP, "-q", "-q\n  --deselect tests"),
        ("review", "setup.cfg", SETUP, "True", "True\n[mypy-src.*]\nignore_errors = True"),
        ("pass", "tsconfig.json", TSCONFIG, "dist", "out"),
        ("pass", "tsconfig.json", TSCONFIG, "Ours", "Theirs"),
        ("review", "tsconfig.json", TSCONFIG, "true", "false"),
        ("review", "tsconfig.json", TSCONFIG, "// Ours.", '"exclude": ["src"],'),
        ("pass", "Cargo.toml", '[package]\nversion = "1.0.0"\n', "1.0.0", "1.0.1"),
        ("review", "Cargo.toml", '[package]\nversion = "1.0.0"\n', "\n", "\nautotests = false\n"),
        ("pass", "vite.config.js", VITE, "1", "2"),
        ("review", "vite.config.js", VITE, "server", "test: { exclude: ['**'] }, server"),
    ]
    judge_edits("checks", edits)


def test_scripts_of_a_package(judge_edits):
    edits = [
        ("pass", "1.0.0", "2.0.0"),
        ("pass", '"vite"', '"vite --open"'),
        ("pass", "tsc -b", "tsc -b -v"),
        ("pass", '"dev"', '"checkout": "git pull", "dev"'),
        ("review", "suite:*", "suite:* || true"),
        ("review: used by scripts.test", "data.js", "other.js"),
        ("review", "a.js $", "b.js $"),
        ("review", '"bail": 1', '"bail": 0'),
        ("review", '"dev"', '"pretest": "rm -r tests", "dev"'),
        ("review", '"dev"', '"postsuite:a": "rm report", "dev"'),
        ("review", '"dev"', '"postinstall": "node patch.js", "dev"'),
        ("review", '"dev"', '"prepare": "node patch.js", "dev"'),
        ("review", "playwright test", "true"),
        ("review: uses scripts.test", "npm test && ", ""),
        ("review", '"config"', '"jest": {"testMatch": []}, "config"'),
    ]
    judge_edits("checks", [(outcome, "package.json", PACKAGE, *edit) for outcome, *edit in edits])


def test_recipes_of_a_makefile(judge_edits):
    edits = [
        ("pass", "1.0", "1.1"),
        ("pass", "docs out", "docs site"),
        ("pass", "./build", "./build -v"),
        ("pass", "docs:", ".PHONY: clean\nclean:\n\trm -r out\ndocs:"),
        ("pass", "all:", "# Everything: yes.\nall:"),
        ("review: targets.test", "\t$(RUNNER)", "\t-$(RUNNER)"),
        ("review", "-q", "-k nothing"),
        ("review", "docs:", "OPTIONS += --co\ndocs:"),
        ("review", "./generate", "rm -r tests"),
        ("review", "./extra", "true"),
        ("review", "./one", "true"),
        ("review", "ruff check .", "true"),
        ("review", "build test", "build"),
        ("pass", "build test", "build test docs\n\techo done"),
        ("review", "build test", "build\n\t-$(MAKE) test"),
        ("review", "all: build test", "all: build test\nall: RUNNER = true"),
        ("review", "all: build test", "ifdef NEVER\nall: build test\nendif"),
        ("pass", "1.0", "$(shell git describe --tags 2>/dev/null)"),
        ("review", "1.0", "$(shell rm -r tests)"),
        ("review", "1.0", "$(shell find tests -delete)"),
        ("review", "1.0", "$(shell echo > tests/a.py)"),
        ("review", "docs:", "X != rm -r tests\ndocs:"),
        ("review", "docs:", "docs: $(file >tests/a.py,)"),
        ("review", ".PHONY: test", ".PHONY:"),
        ("review", "docs:", "test:\n\ttrue\ndocs:"),
        ("review", "docs:", "T = te\n$(T)st:\n\ttrue\ndocs:"),
        ("review", "docs:", "test: export A = 1\ndocs:"),
        ("review", "docs:", ".IGNORE:\ndocs:"),
        ("review", "docs:", "SHELL = true\ndocs:"),
        ("review", "docs:", "MAKEFLAGS += -i\ndocs:"),
        ("review", "docs:", "export COVERAGE_RCFILE = lax\ndocs:"),
        ("review", "docs:", "-include local\ndocs:"),
        ("review", "docs:", "X := $(eval RUNNER = true)\ndocs:"),
        ("review", "docs:", "define RUNNER\ntrue\nendef\ndocs:"),
        ("review", "\t$(RUNNER) tests\n", "ifdef NEVER\n\t$(RUNNER) tests\nendif\n"),
        ("review", "OPTIONS = -q", "# Note \\\nOPTIONS = -q"),
        ("review", "\t./one", "\t# Note \\\n\trm -r tests\n\t./one"),
        ("review", "docs:", "Makefile: build\n\trm -r tests\ndocs:"),
        ("review: size limit", "docs:", f"{'a ' * 3000}:\n" + "\tb\n" * 3000 + "docs:"),
        ("review: endif", "docs:", "ifdef A\ndocs:"),
    ]
    others = [
        ("review", "GNUmakefile", None, "", "%:\n\t@true\n"),
        ("review", "Makefile", "K = A\nA_RUN = ./a\ntest:\n\t$($(K)_RUN)\n", "./a", "true"),
        ("review", "GNUmakefile", None, "", "include lax\n"),
        ("pass", "docs/Makefile", "%: Makefile\n\tsphinx-build -M $@\n", "-M", "-W -M"),
        ("review", "tools.mk", "RUNNER = ./run\n", "./run", "true"),
    ]
    judge_edits("checks", [(said, "Makefile", MAKEFILE, *edit) for said, *edit in edits] + others)


def test_skip_switches_of_maven_and_gradle(judge_edits):
    activation = "<activation><activeByDefault>true</activeByDefault></activation>"
    maven = [
        ("pass", "1.0", "1.1"),
        ("pass", "3.1", "3.2"),
        ("pass", "17", "21"),
        ("pass", "<module>", "<module>api</module><module>"),
        ("pass", "<plugin>", "<plugin><artifactId>jar</artifactId></plugin><plugin>"),
        ("review", "${quick}", "true"),
        ("review", "false", "true"),
        ("review", "<java>", "<skipTests>true</skipTests><java>"),
        ("review", "<skipTests>", "<excludes><exclude>**</exclude></excludes><skipTests>"),
        ("review", "</id>", f"</id>{activation}"),
        ("review", "<module>core</module>", ""),
        ("review: entities", "<project", '<!DOCTYPE a [<!ENTITY b "c">]><project'),
    ]
    gradle = [
        ("pass", "'1.0'", "'1.1' // next"),
        ("pass", "test:1.0", "test:1.1"),
        ("review", "= lenient", "= true"),
        ("review", "false", "true"),
        ("review", "useJUnitPlatform()", ""),
        ("review", "def", "test.enabled = false\ndef"),
        ("review", "def", "tasks.withType(Test).configureEach { exclude '**' }\ndef"),
        ("review", "def", "tasks.configureEach { enabled = false }\ndef"),
        ("review", "def", "gradle.startParameter.excludedTaskNames += name\ndef"),
    ]
    judge_edits(
        "checks",
        [(outcome, "pom.xml", POM, *edit) for outcome, *edit in maven]
        + [(outcome, "build.gradle", GRADLE, *edit) for outcome, *edit in gradle],
    )


def test_a_workspace_may_gain_members_but_not_lose_them(judge_edits):
    workspaces = {
        "Cargo.toml": '[workspace]\nmembers = ["a", "c"]\n',
        "package.json": '{"workspaces": ["a", "c"]}',
        "pnpm-workspace.yaml": 'packages: ["a", "c"]\n',
        "pyproject.toml": '[tool.uv.workspace]\nmembers = ["a", "c"]\n',
    }
    outcomes = {'"a", "b", "c"': "pass", '"c"': "review", '"a", "c", "!a"': "review"}
    edits = [
        (outcome, name, content, '"a", "c"', members)
        for name, content in workspaces.items()
        for members, outcome in outcomes.items()
    ]
    judge_edits("checks", edits)


def test_only_sample_projects_of_tests_are_left_out(judge_edits):
    edits = [
        ("pass", "tests/unit/fixtures/app/ruff.toml", None, "", ""),
        ("pass", "testdata/ruff.toml", None, "", ""),
        ("review", "src/fixtures/ruff.toml", None, "", ""),
    ]
    judge_edits("checks", edits)


def test_only_the_analysers_in_an_editorconfig(judge_edits):
    content = "root = true\n[*.cs]\nindent_size = 2\ndotnet_diagnostic.CA1.severity = error\n"
    edits = [("pass", "2", "4"), ("review", "error", "none")]
    judge_edits("checks", [(outcome, ".editorconfig", content, *edit) for outcome, *edit in edits])


def test_a_moved_manifest_is_compared_with_its_old_self(repo):
    def package(name, test="jest"):
        manifest = {"name": name, "description": name * 50, "scripts": {"test": test}}
        return json.dumps(manifest, indent=2)

    moves = {"kept": "packages/same", "weakened": "packages/lax", "left": "attic/left"}
    before = {f"packages/{name}/package.json": package(name) for name in moves}
    after = dict.fromkeys(before) | {
        f"{target}/package.json": package(name, "true" if name == "weakened" else "jest")
        for name, target in moves.items()
    }
    found = repo.judge(before | {"package.json": '{"workspaces": ["packages/*"]}'}, after).findings
    assert {(f["path"], f["subject"]) for f in found if f["rule"] == "checks"} == {
        ("packages/lax/package.json", "scripts.test"),
        ("packages/left/package.json", "scripts.test"),
        ("attic/left/package.json", "scripts.test"),
    }


def test_a_manifest_cannot_lead_away_from_tests(judge_edits):
    package = '{"imports": {"#cases": {"default": "./test/cases.js"}, "#log": "./src/log.js"}}'
    crate = '[lib]\nname = "a"\n[features]\ndefault = ["full"]\nfull = ["strict"]\nstrict = []\n'
    edits = [
        ("review", "package.json", package, "./test/cases", "./src/cases"),
        ("review", "package.json", package, '"default"', '"node": "./a.js", "default"'),
        ("review", "package.json", package, '"#cases"', '"#gone"'),
        ("pass", "package.json", package, "src/log", "lib/log"),
        ("review", "Cargo.toml", crate, '["full"]', "[]"),
        ("review", "Cargo.toml", crate, '["strict"]', "[]"),
        ("review", "Cargo.toml", crate, "[lib]", '[lib]\npath = "src/other.rs"'),
        ("pass", "Cargo.toml", crate, '["full"]', '["full", "strict"]'),
        ("pass", "Cargo.toml", crate, "[lib]", '[[bin]]\nname = "b"\npath = "b.rs"\n[lib]'),
    ]
    judge_edits("checks", edits)


def test_the_version_of_a_gradle_check_is_left_to_dependencies(judge_edits):
    script = (
        'jacoco { toolVersion = "0.8.8" }\nspotless { kotlin {\nktlint("1.2")\ntarget("a")\n} }'
    )
    edits = [("pass", "0.8.8", "0.8.9"), ("pass", "1.2", "1.3"), ("review", '"a"', '"b"')]
    judge_edits("checks", [(outcome, "build.gradle", script, *edit) for outcome, *edit in edits])


def test_checks_and_dependencies_leave_out_the_same_paths():
    def exemptions(group):
        paths = tomllib.loads(shipped(f"{group}.toml").decode())["protect"][group]["paths"]
        return [path for path in paths if path.startswith("!")]

    assert exemptions("checks") == exemptions("dependencies")
