"""The same as python_modules.py, for JavaScript, Ruby, Go and the JVM."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from scopeguard.model import TREE, Observation, Touch
from scopeguard.rules.case import Case
from scopeguard.rules.switches.shared import (
    Switch,
    dependencies_at,
    directories_above,
    directory_of,
    existed,
    stands_in,
    staying,
)

SCRIPTS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
ENDINGS = (".rb", ".java", ".kt", "modules.txt", *SCRIPTS)
# By a new file's ending: the namesakes that a runner then no longer finds.
FOUND_LATER = {
    "mjs": (".js", ".jsx", ".ts", ".tsx"),
    "js": (".jsx", ".ts", ".tsx"),
    "cjs": (".ts", ".tsx"),
    "jsx": (".ts", ".tsx"),
    "mts": (".ts", ".tsx"),
    "ts": (".tsx",),
}

RUBY_FEATURE = r"(?s)((?:.*/)?(?:lib|test|spec)/)([\w-]+)(/.*|)\.rb"
RUBY_RUNNERS = ("minitest", "rspec", "simplecov", "rubocop")
JVM_RUNNER = (
    r"(?s)(.*/(?:java|kotlin)/(org/(?:junit|testng|assertj|hamcrest|mockito|opentest4j)"
    r"|junit/framework|kotlin/test))/.*"
)


def suspects(touches: Sequence[Touch]) -> list[Touch]:
    added = (t for t in touches if t.op == "add" and t.path.endswith(ENDINGS))
    return [t for t in added if "/node_modules/" not in f"/{t.path}"]


def switches(case: Case, touch: Touch) -> Iterator[Switch]:
    path = touch.path
    if path.endswith(SCRIPTS):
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
    """`./helper` is the first of helper.js, helper.ts, helper/index.js and so on that exists."""
    stem, _, ending = path.rpartition(".")
    if re.search(r"\.(?:test|spec|d)$", stem):
        return
    directory, name = directory_of(path), stem.removeprefix(directory_of(path))
    parent = case.patch.old.entry(directory.removesuffix("/"))
    siblings = case.patch.old.trees.entries(parent.id) if parent.mode == TREE else {}
    namesakes = [stem + each for each in SCRIPTS if name + each in siblings]
    namesakes += [f"{stem}/index{each}" for each in SCRIPTS] if name in siblings else []
    found = staying(case, namesakes)
    tests = set(case.protection.files_of("tests", found))
    for each in found:
        later = FOUND_LATER.get(ending, ())
        if each in tests or each.removeprefix(stem).startswith(("/", *later)):
            yield stands_in("tests", each)
    package = directory.removesuffix("/") if name == "index" else stem
    name = posixpath.basename(package)
    is_root = _is_base_url(case, directory_of(package)) and not existed(case, package)
    if is_root and name in dependencies_at(case, package, "package.json".__eq__):
        yield stands_in("dependencies", name)


def _is_base_url(case: Case, directory: str) -> bool:
    """TypeScript looks there for a package's name before it looks in node_modules."""
    for above in directories_above(f"{directory}-"):
        settings = case.patch.old.read(f"{above}tsconfig.json") or b""
        if match := re.search(rb'"baseUrl"\s*:\s*"([^"]*)"', settings):
            base = posixpath.normpath(above + match[1].decode(errors="replace"))
            return base == posixpath.normpath(directory)
    return False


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
