"""The questions that other rules put to the graph."""

import json

import pytest

from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import Revision
from scopeguard.policy.parse import defaults
from scopeguard.rules.case import Case
from scopeguard.rules.registry import RULES


@pytest.fixture
def case_of(repo):
    with Repository(str(repo.path)) as opened:

        def make(before, after=None):
            texts = {p: v if isinstance(v, str) else json.dumps(v) for p, v in before.items()}
            old, new = repo.commit(texts), repo.commit(after)
            return Case(Reader(opened).replacing(Revision(old, old), new), defaults(RULES))

        yield make


PROJECTS = {
    "py/pytest.ini": "[pytest]\ntestpaths = tests\naddopts = --ignore=tests/old\n",
    "jest/package.json": {"jest": {"testPathIgnorePatterns": ["/slow/"]}},
    "vite/vitest.config.ts": 'export default { test: { exclude: ["**/e2e/**"] } }',
    "mocha/package.json": {"scripts": {"test": "mocha"}},
    "node/package.json": {"scripts": {"test": "node --test"}},
    "go/go.mod": "module a\n",
    "rust/Cargo.toml": "",
    "maven/pom.xml": "<project/>",
    "net/A.Tests/A.Tests.csproj": "<Project/>",
    "php/phpunit.xml": (
        "<phpunit><testsuites><testsuite><directory>tests</directory></testsuite></testsuites>"
        "</phpunit>"
    ),
}
# For each runner, a path that it collects and one that it passes over.
PATHS = {
    "pytest": ("py/tests/test_a.py", "py/tests/old/test_a.py", "py/test_a.py", "py/tests/a.py"),
    "jest": ("jest/src/a.test.js", "jest/slow/a.test.js", "jest/src/a.js"),
    "vitest": ("vite/a.spec.ts", "vite/src/e2e/a.spec.ts"),
    "mocha": ("mocha/test/a.js", "mocha/test/deep/a.js"),
    "node": ("node/src/a.test.js", "node/src/latest.js"),
    "go": ("go/a/a_test.go", "go/testdata/a_test.go", "go/_a/a_test.go"),
    "cargo": ("rust/tests/a.rs", "rust/tests/deep/a.rs"),
    "junit": ("maven/src/test/java/ATest.java", "maven/src/test/java/ACheck.java"),
    "dotnet": ("net/A.Tests/A.cs",),
    "phpunit": ("php/tests/ATest.php", "php/other/ATest.php"),
    "rspec": ("spec/a_spec.rb", "spec/a.rb"),
}


def test_which_runner_collects_a_new_path(case_of):
    graph = case_of(PROJECTS).graph
    for runner, (collected, *others) in PATHS.items():
        assert graph.runner(collected) == runner
        assert graph.collectors(collected), collected
        assert [path for path in others if graph.collectors(path)] == []


def test_commands_narrow_what_runs(case_of, workflow):
    commands = "pytest tests/unit -k 'not slow'; go test -run Fast ./a/...; npm test -- -t fast"
    files = {"go.mod": "module a\n", "package.json": {"scripts": {"test": "jest"}}}
    graph = case_of(workflow(commands) | files).graph
    assert graph.collectors("tests/other/test_a.py") < graph.collectors("tests/unit/test_a.py")
    selected = ["tests/unit/test_a.py", "a/b/a_test.go", "a.test.js"]
    assert [graph.selectors(path) for path in selected] == [("-k",), ("-run",), ("-t",)]
    assert graph.selectors("tests/other/test_a.py") == graph.selectors("b/a_test.go") == ()


def test_where_doctests_run(case_of, workflow):
    files = {
        "a/pytest.ini": "[pytest]\naddopts = --doctest-modules\ntestpaths = shop\n",
        "c/tests/test_docs.py": "import doctest, mod\ndoctest.DocTestSuite(mod)\n",
        "d/Cargo.toml": "",
        "d/src/lib.rs": '#![doc = include_str!("../README.md")]\n',
        "e/Cargo.toml": "[lib]\ndoctest = false\n",
        "e/src/lib.rs": "",
    }
    graph = case_of(workflow("python -m doctest b/x.py b/guide.rst") | files).graph
    run = {"a/shop/x.py", "b/x.py", "b/guide.rst", "c/mod.py", "d/src/a.rs", "d/README.md"}
    idle = {"a/other/x.py", "b/y.py", "c/other.py", "d/src/main.rs", "e/src/lib.rs", "README.md"}
    assert set(filter(graph.runs_doctests, run | idle)) == run


def test_a_manifest_that_moves_out_of_its_workspace(case_of, workflow):
    files = {
        "package.json": {"workspaces": ["packages/*"]},
        "packages/a/package.json": {},
        "web/package.json": {},
    }
    case = case_of(workflow("cd web && npm test") | files)
    assert case.reaches_alike("packages/a/package.json", "packages/b/package.json")
    assert not case.reaches_alike("packages/a/package.json", "old/a/package.json")
    assert not case.reaches_alike("web/package.json", "site/package.json")
