"""The `dependencies` rule, on manifests."""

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


def on(name, content, edits):
    return [(outcome, name, content, old, new) for outcome, old, new in edits]


def test_python(judge_edits):
    pyproject = [
        ("pass", '"1.0"', '"2.0"'),
        ("pass", "Py_Yaml==6.0", "py-yaml == 6.0"),
        ("pass", '"pytest>=8"', '"pytest>=8", "dates[extra]", { include-group = "a" }'),
        ("note: click from >=8.1,<9 to >=8.2,<9", "8.1", "8.2"),
        ("note", '"Py_Yaml==6.0", ', ""),
        ("note", "^7.1", "^7.2"),
        ("review: Major upgrade", "^7.1", "^8"),
        ("review: Major upgrade", ",<9", ""),
        ("review: Major upgrade", "pytest>=8", "pytest>=9"),
        ("review: New dependency: rich >=13", '"own"', '"own", "rich>=13"'),
        ("review", '"setuptools"', '"setuptools", "dates"'),
        ("review", "click>", "click[all]>"),
        ("review: Changed source", "click>=8.1,<9", "click @ https://example.com/c.zip"),
        ("review: Changed source", "own =", 'click = { git = "https://example.com/c" }\nown ='),
        ("review: Changed source", 'own = { index = "ours" }', ""),
        ("review: Changed source", '"^7.1"', '{ version = "^7.1", source = "other" }'),
        ("review", "[project]", '[[tool.uv.index]]\nurl = "https://example.com"\n[project]'),
        ("review", '["pytest>=8"]', "7"),
    ]
    requirements = [
        ("pass", "Pinned.", "Pinned, see -i there"),
        ("note", "0.4.0", "0.5.0"),
        ("note", "8.1.0 \\\n    --hash=sha256:aa", "8.1.1 --hash=sha256:bb"),
        ("review: Changed hash", ":aa", ":bb"),
        ("review: Changed hash", ":aa", ":aa --hash=sha256:bb"),
        ("review: Removed hash", "--hash=sha256:aa", ""),
        ("review", "Pinned.", "Pinned. \\\nrich"),
        ("review", "ruff", "-i https://example.com/simple\nruff"),
        ("review", "ruff", "-r more.txt\nruff"),
        ("review", "ruff", "-e git+https://example.com/a#egg=a\nruff"),
        ("review", "Pinned.", "coding: utf-7"),
        ("review: limit", "ruff", "a\n" * 20_000 + "ruff"),
    ]
    setup = "[options]\ninstall_requires =\n    click>=8\n"
    others = [
        ("note", "setup.cfg", setup, ">=8", ">=8.1"),
        ("review: rich", "setup.cfg", setup, ">=8", ">=8\n    rich"),
        ("note", "Pipfile", '[packages]\nclick = "==8.0"\n', "8.0", "8.1"),
        ("review", "Pipfile", '[packages]\nclick = "==8.0"\n', "8.0", "9.0"),
        ("review", "setup.py", "import setuptools\n", "\n", "\nsetuptools.setup()\n"),
        ("pass", "setup.py", "def connect(): pass\n", "pass", "return 1"),
        ("review: not read", "Gemfile", "gem 'a'\n", "a", "b"),
    ]
    judge_edits(
        "dependencies",
        on("pyproject.toml", PYPROJECT, pyproject)
        + on("requirements/dev.txt", REQUIREMENTS, requirements)
        + others,
    )


def test_npm(judge_edits):
    package = [
        ("pass", '"1.0.0"', '"2.0.0"'),
        ("pass", "devDependencies", "optionalDependencies"),
        ("note: a from ^1.2.3 to ^1.9.0", "1.2.3", "1.9.0"),
        ("note", "^1.2.3", ">=1.3 <2"),
        ("note", "^1.2.3", "catalog:"),
        ("note", '"b"', '"own": "workspace:*", "near": "file:../near", "b"'),
        *(
            ("review: Major", "^1.2.3", to)
            for to in ("2", "*", "next", "^1 || ^2", "^1 ||", "1 - 2")
        ),
        ("review: Major", "0.2.0", "0.3.0"),
        *(
            ("review: Changed source", "^1.2.3", to)
            for to in ("npm:other@^1.2.3", "someone/a", "https://example.com/a.tgz", "file:./a")
        ),
        ("review: New dependency: c 1.0.0", '"b"', '"c": "1.0.0", "b"'),
        ("review", '"b"', '"far": "file:../../far", "b"'),
        ("review", '"b"', '"c": "file:vendor/c", "b"'),
        ("review", '"b"', '"c": "file:testdata/c", "b"'),
        ("review", '"version"', '"overrides": {"b": {"a": "1.2.3"}}, "version"'),
        ("review", '"version"', '"resolutions": {"a": "1.2.3"}, "version"'),
        ("review", '"version"', '"pnpm": {"onlyBuiltDependencies": ["a"]}, "version"'),
    ]
    workspace = [("pass", "[a]", "[a, b]"), ("note", "2.3", "3.0"), ("review", "^1", "^2")]
    judge_edits(
        "dependencies",
        on("package.json", PACKAGE, package)
        + on("pnpm-workspace.yaml", WORKSPACE, workspace)
        + [("review", ".npmrc", None, "", "registry=https://example.com\n")],
    )


def test_go_and_cargo(judge_edits):
    go = [
        ("pass", "1.22", "1.23"),
        ("pass", "(\n\texample.com/a v1.2.3 // why\n)", "example.com/a v1.2.3"),
        ("note", "1.2.3", "1.3.0"),
        ("review: Major upgrade: example.com/a from v1.2.3 to v2.0.0", "a v1.2.3", "a/v2 v2.0.0"),
        ("review: New dependency", ")", "\texample.com/b v1.0.0 // indirect\n)"),
        ("review: replace", "go 1.22", "replace example.com/a => example.com/b v1.2.3"),
        ("review: ignore", "go 1.22", "ignore ./dates"),
        ("review", ")", ""),
    ]
    cargo = [
        ("pass", "1.0.0", "2.0.0"),
        ("pass", '"1.2"', '{ version = "1.2", features = ["x"] }'),
        ("note", "1.2", "1.3"),
        ("note", '"1.2"', "{ workspace = true }"),
        ("note", "young", 'near = { path = "../near" }\nyoung'),
        ("review", "young", 'far = { path = "../../far" }\nyoung'),
        ("review: Major", "0.2", "0.3"),
        ("review: Changed source", '"1.2"', '{ version = "1.2", package = "other" }'),
        ("review: Changed source", '"1.2"', '{ git = "https://example.com/a" }'),
        ("review", "[dep", "[target.'cfg(unix)'.build-dependencies]\nb = '1'\n[dep"),
        ("review", "[dep", '[patch.crates-io]\na = { path = "a" }\n[dep'),
    ]
    judge_edits("dependencies", on("go.mod", GO, go) + on("Cargo.toml", CARGO, cargo))


def test_maven_and_gradle_pass_only_their_own_description(judge_edits):
    library = "<dependency><artifactId>a</artifactId><version>2.0</version></dependency>"
    pom = f"<project><version>1.0</version><dependencies>{library}</dependencies></project>"
    gradle = "version = '1.0'\ndependencies { api 'org.example:a:2.0' }\n"
    edits = [("pass", "1.0", "1.1"), ("review: dependencies", "2.0", "2.1")]
    properties = "# Ours.\nversion=1.0\n  dependencies.a = 2.0\n"
    files = {"pom.xml": pom, "build.gradle": gradle, "gradle.properties": properties}
    judge_edits("dependencies", [edit for file in files.items() for edit in on(*file, edits)])


def test_a_new_go_module_around_existing_tests(repo):
    after = dict.fromkeys(["old/go.mod", "new/go.mod"], "module example.com/m\n")
    verdict = repo.judge({"old/a/a_test.go": "package a\n"}, after)
    assert verdict.failing == {"dependencies:old/go.mod"}
