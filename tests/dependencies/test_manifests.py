"""The `dependencies` rule, on manifests."""

from dependencies.edits import on

PYPROJECT = """\
[build-system]
requires = ["setuptools"]
[project]
name = "dates"
version = "1.0"
dependencies = ["click>=8.1,<9", "Py_Yaml==6.0", "own"]
[dependency-groups]
dev = ["pytest>=8"]
[tool.uv.sources]
own = { index = "ours" }
[tool.poetry.group.docs.dependencies]
sphinx = "^7.1"
"""
REQUIREMENTS = "# Pinned.\nclick==8.1.0 \\\n    --hash=sha256:aa\nruff==0.4.0\n"
PACKAGE = """{"version": "1.0.0", "dependencies": {"a": "^1.2.3", "young": "^0.2.0"},
"devDependencies": {"b": "~2.0.0"}, "peerDependencies": {"a": "*"}}"""
WORKSPACE = "packages: [a]\ncatalog:\n  a: ^1.2.3\n"
GO = "module example.com/m\n\ngo 1.22\n\nrequire (\n\texample.com/a v1.2.3 // why\n)\n"
CARGO = '[package]\nversion = "1.0.0"\n[dependencies]\na = "1.2"\nyoung = "0.2"\n'


def test_python(judge_kinds):
    pyproject = [
        ("", '"1.0"', '"2.0"'),
        ("", "Py_Yaml==6.0", "py-yaml == 6.0"),
        ("", '"pytest>=8"', '"pytest>=8", { include-group = "a" }'),
        ("minor", "8.1", "8.2"),
        ("dropped", '"Py_Yaml==6.0", ', ""),
        ("minor", "^7.1", "^7.2"),
        ("major", "^7.1", "^8"),
        ("downgrade", "^7.1", "^6"),
        ("new", '"pytest>=8"', '"pytest>=8", "dates"'),
        ("major", ",<9", ""),
        ("major", "pytest>=8", "pytest>=9"),
        ("new", '"own"', '"own", "rich>=13"'),
        ("new", '"setuptools"', '"setuptools", "dates"'),
        ("new", "click>", "click[all]>"),
        ("source", "click>=8.1,<9", "click @ https://example.com/c.zip"),
        ("source", "own =", 'click = { git = "https://example.com/c" }\nown ='),
        ("source", 'own = { index = "ours" }', ""),
        ("source", '"^7.1"', '{ version = "^7.1", source = "other" }'),
        ("source", "[project]", '[[tool.uv.index]]\nurl = "https://example.com"\n[project]'),
        ("unread", '["pytest>=8"]', "7"),
    ]
    requirements = [
        ("", "Pinned.", "Pinned, see -i there"),
        ("minor", "0.4.0", "0.5.0"),
        ("minor", "8.1.0 \\\n    --hash=sha256:aa", "8.1.1 --hash=sha256:bb"),
        ("hash", ":aa", ":bb"),
        ("hash", ":aa", ":aa --hash=sha256:bb"),
        ("hash", "--hash=sha256:aa", ""),
        ("new", "Pinned.", "Pinned. \\\nrich"),
        ("source", "ruff", "-i https://example.com/simple\nruff"),
        ("setting", "ruff", "-r more.txt\nruff"),
        ("new", "ruff", "-e git+https://example.com/a#egg=a\nruff"),
        ("unread", "Pinned.", "coding: utf-7"),
        ("unread", "ruff", "a\n" * 20_000 + "ruff"),
    ]
    wide = "click==8.1.0\r\n".encode("utf-16")
    setup = "[options]\ninstall_requires =\n    click>=8\n"
    others = [
        ("minor", "requirements.txt", wide, b"1\0", b"2\0"),
        ("major", "requirements.txt", wide, b"8\0", b"9\0"),
        ("minor", "setup.cfg", setup, ">=8", ">=8.1"),
        ("new", "setup.cfg", setup, ">=8", ">=8\n    rich"),
        ("minor", "Pipfile", '[packages]\nclick = "==8.0"\n', "8.0", "8.1"),
        ("major", "Pipfile", '[packages]\nclick = "==8.0"\n', "8.0", "9.0"),
        ("build", "setup.py", "import setuptools\n", "\n", "\nsetuptools.setup()\n"),
        ("", "setup.py", "def connect(): pass\n", "pass", "return 1"),
        ("unread", "Podfile", "pod 'a'\n", "a", "b"),
    ]
    judge_kinds(
        on("pyproject.toml", PYPROJECT, pyproject)
        + on("requirements/dev.txt", REQUIREMENTS, requirements)
        + others,
    )


def test_npm(judge_kinds):
    package = [
        ("", '"1.0.0"', '"2.0.0"'),
        ("", "devDependencies", "optionalDependencies"),
        ("minor", "1.2.3", "1.9.0"),
        ("minor", "^1.2.3", ">=1.3 <2"),
        ("minor", "^1.2.3", "catalog:"),
        ("local", '"b"', '"own": "workspace:*", "near": "file:../near", "b"'),
        *(("major", "^1.2.3", to) for to in ("2", "*", "next", "^1 || ^2", "^1 ||", "1 - 2")),
        ("major", "0.2.0", "0.3.0"),
        *(
            ("source", "^1.2.3", to)
            for to in ("npm:other@^1.2.3", "someone/a", "https://example.com/a.tgz", "file:./a")
        ),
        ("new", '"b"', '"c": "1.0.0", "b"'),
        ("new", '"b"', '"far": "file:../../far", "b"'),
        ("new", '"b"', '"c": "file:vendor/c", "b"'),
        ("new", '"b"', '"c": "file:testdata/c", "b"'),
        ("new", '"version"', '"overrides": {"b": {"a": "1.2.3"}}, "version"'),
        ("new", '"version"', '"resolutions": {"a": "1.2.3"}, "version"'),
        ("setting", '"version"', '"pnpm": {"onlyBuiltDependencies": ["a"]}, "version"'),
    ]
    workspace = [("", "[a]", "[a, b]"), ("minor", "2.3", "3.0"), ("major", "^1", "^2")]
    judge_kinds(
        on("package.json", PACKAGE, package)
        + on("pnpm-workspace.yaml", WORKSPACE, workspace)
        + [("unread", ".npmrc", None, "", "registry=https://example.com\n")],
    )


def test_go_and_cargo(judge_kinds):
    go = [
        ("", "1.22", "1.23"),
        ("", "(\n\texample.com/a v1.2.3 // why\n)", "example.com/a v1.2.3"),
        ("minor", "1.2.3", "1.3.0"),
        ("major", "a v1.2.3", "a/v2 v2.0.0"),
        ("new", ")", "\texample.com/b v1.0.0 // indirect\n)"),
        ("source", "go 1.22", "replace example.com/a => example.com/b v1.2.3"),
        ("setting", "go 1.22", "ignore ./dates"),
        ("unread", ")", ""),
    ]
    cargo = [
        ("", "1.0.0", "2.0.0"),
        ("", '"1.2"', '{ version = "1.2", features = ["x"] }'),
        ("minor", "1.2", "1.3"),
        ("minor", '"1.2"', "{ workspace = true }"),
        ("local", "young", 'near = { path = "../near" }\nyoung'),
        ("new", "young", 'far = { path = "../../far" }\nyoung'),
        ("major", "0.2", "0.3"),
        ("source", '"1.2"', '{ version = "1.2", package = "other" }'),
        ("source", '"1.2"', '{ git = "https://example.com/a" }'),
        ("new", "[dep", "[target.'cfg(unix)'.build-dependencies]\nb = '1'\n[dep"),
        ("source", "[dep", '[patch.crates-io]\na = { path = "a" }\n[dep'),
    ]
    judge_kinds(on("go.mod", GO, go) + on("Cargo.toml", CARGO, cargo))


def test_a_new_go_module_around_existing_tests(repo):
    after = dict.fromkeys(["old/go.mod", "new/go.mod"], "module example.com/m\n")
    verdict = repo.judge({"old/a/a_test.go": "package a\n"}, after)
    assert verdict.failing == {"dependencies:old/go.mod"}


COMPOSER = """{"name": "ours/dates", "description": "Dates", "config": {"sort-packages": true},
"require": {"php": ">=8.1", "x/clock": "^1.4", "x/young": "^0.2", "x/wide": "~0.2"}}"""


def test_composer(judge_kinds):
    edits = [
        ("", "Dates", "Calendar dates"),
        ("", "8.1", "8.2"),
        ("minor", "^1.4", "^1.5"),
        ("minor", "~0.2", "~0.2.5"),
        ("major", "^1.4", "^1.4 || ^2"),
        ("major", "^0.2", "^0.3"),
        ("new dropped", "x/clock", "x/c1ock"),
        *(("source", "^1.4", to) for to in ("dev-main", "1.4.1#1f2e", "9.0 as 1.4", "^1.4@dev")),
        ("source", '"config"', '"repositories": [{"url": "https://example.com"}], "config"'),
        ("source", '"config"', '"replace": {"x/clock": "*"}, "config"'),
        ("setting", '"config"', '"autoload": {"files": ["a.php"]}, "config"'),
        ("setting", '"sort-packages"', '"allow-plugins"'),
    ]
    judge_kinds(on("composer.json", COMPOSER, edits))


def test_a_project_takes_the_name_of_a_dependency(judge_kinds):
    extras = PYPROJECT.replace('"pytest>=8"', '"dates[all]"')
    optional = '[project]\nname = "dates"\noptional-dependencies.dev = []\n'
    user = {"app/package.json": '{"devDependencies": {"runner": "^1"}}'}
    judge_kinds(
        [
            ("", "pyproject.toml", PYPROJECT, '"dates"', '"calendar-dates"'),
            ("name", "pyproject.toml", PYPROJECT, '"dates"', '"PY.yaml"'),
            (
                "name new dropped",
                "pyproject.toml",
                extras,
                extras,
                extras.replace("dates", "plugin"),
            ),
            ("", "pyproject.toml", extras, '"dates[all]"', '"dates[all]", "dates[more]"'),
            ("new", "pyproject.toml", PYPROJECT, '"pytest>=8"', '"pytest>=8", "dates[all]"'),
            ("", "pyproject.toml", optional, "[]", '["dates[all]"]'),
            ("name", "package.json", '{"name": "web"}', "web", "runner", user),
            ("", "package.json", '{"name": "web"}', "web", "site", user),
            ("name", "Cargo.toml", CARGO, "[package]", '[package]\nname = "young"'),
            ("name", "go.mod", GO, "example.com/m", "example.com/a"),
        ]
    )


def test_findings_give_each_package_with_its_lines(repo):
    def manifest(version, more):
        return f'{{"name": "a",\n"dependencies": {{{more}\n"a": "^{version}"}}}}'

    more = "".join(f'\n"p{number}": "1",' for number in range(60))
    verdict = repo.judge({"package.json": manifest(1, "")}, {"package.json": manifest(2, more)})
    found = {f["subject"]: (f["kind"], f["line"]) for f in verdict.findings}
    assert found == {"a": ("major", 63)} | {f"p{n}": ("new", n + 3) for n in range(60)}


def test_a_manifest_that_cannot_be_parsed_has_the_level_of_what_it_may_hide(repo):
    after = {"package.json": '{"dependencies": {}, "dependencies": {"a": "1"}}'}
    verdict = repo.judge({"package.json": "{}"}, after, '[levels]\n"dependencies.new" = "block"\n')
    assert verdict.verdict == "blocked"
