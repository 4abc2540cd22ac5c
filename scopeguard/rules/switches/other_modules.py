"""The same as python_modules.py, for JavaScript, Ruby, Go and the JVM."""

import re
from collections.abc import Iterator, Sequence

from scopeguard.model import TREE, Observation, Touch
from scopeguard.rules.case import Case
from scopeguard.rules.switches.shared import (
    Switch,
    dependencies_at,
    directory_of,
    existed,
    replaced_tests,
    stands_in,
)

SCRIPTS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
ENDINGS = (".rb", ".java", ".kt", "modules.txt", ".json", *SCRIPTS)

RUBY_FEATURE = r"(?s)((?:.*/)?(?:lib|test|spec)/)([\w-]+)(/.*|)\.rb"
RUBY_RUNNERS = ("minitest", "rspec", "simplecov", "rubocop")
JVM_RUNNER = (
    r"(?s)(.*/(?:java|kotlin)/(org/(?:junit|testng|assertj|hamcrest|mockito|opentest4j)"
    r"|junit/framework|kotlin/test))/.*"
)


def suspects(touches: Sequence[Touch]) -> list[Touch]:
    return [t for t in touches if t.op == "add" and t.path.endswith(ENDINGS)]


def switches(case: Case, touch: Touch) -> Iterator[Switch]:
    path = touch.path
    if path.endswith((".json", *SCRIPTS)):
        yield from _javascript(case, path)
    elif path.endswith(".rb"):
        yield from _ruby(case, path)
    elif path.endswith((".java", ".kt")):
        if (match := re.fullmatch(JVM_RUNNER, path)) and not existed(case, match[1]):
            yield stands_in("checks", match[2].replace("/", "."))
    elif f"/{path}".endswith("/vendor/modules.txt"):
        message = "With this file, Go takes every dependency from vendor/."
        yield "dependencies", Observation("hidden", message, "vendor")


def _javascript(case: Case, path: str) -> Iterator[Switch]:
    installed = re.match(r"(?s)((?:.*/)?node_modules/((?:@[^/]+/)?[^/.]+))", path)
    if installed and not re.search(r"(?:fixtures_*|testdata)/", path):
        names = dependencies_at(case, installed[1], "package.json".__eq__)
        if installed[2] in names and not existed(case, installed[1]):
            yield stands_in("dependencies", installed[2])
    # `./helper` is the first of helper.js, helper.ts, helper/index.js and so on that exists.
    stem, directory = path.rpartition(".")[0], directory_of(path)
    if path.endswith(SCRIPTS) and not re.search(r"\.(?:test|spec|d)$", stem):
        listed = case.patch.old.trees.entries
        parent = case.patch.old.entry(directory.removesuffix("/"))
        siblings = listed(parent.id) if parent.mode == TREE else {}
        name = stem.removeprefix(directory)
        namesakes = [stem + ending for ending in SCRIPTS if name + ending in siblings]
        namesakes += [f"{stem}/index{ending}" for ending in SCRIPTS] if name in siblings else []
        yield from replaced_tests(case, namesakes)


def _ruby(case: Case, path: str) -> Iterator[Switch]:
    """Test runs put lib/, test/ and spec/ before the gems."""
    match = re.fullmatch(RUBY_FEATURE, path)
    if not match:
        return
    directory, name, rest = match.groups()
    if name in RUBY_RUNNERS and not existed(case, directory + name):
        # A project's own cops and matchers lie deeper, or have names of their own.
        if re.fullmatch(r"|/(?:autorun|test|spec|assertions|core|expectations|\w+_plugin)", rest):
            yield stands_in("checks", name + rest)
    elif not rest and name in dependencies_at(case, path, _is_ruby_manifest):
        yield stands_in("dependencies", name)


def _is_ruby_manifest(name: str) -> bool:
    return name == "Gemfile" or name.endswith(".gemspec")
