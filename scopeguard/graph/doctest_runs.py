"""Whether the project runs the doctests in a file."""

import re

from scopeguard.graph import globs
from scopeguard.graph.files import base_name, child, is_below, join, parent
from scopeguard.graph.options import values_of, without_options
from scopeguard.graph.places import ending, stem
from scopeguard.graph.readers import data
from scopeguard.graph.run import SuiteRun
from scopeguard.graph.runs import SuiteRuns

_SPHINX = r"\b(?:sphinx|make)\b.{0,200}\bdoctest\b"


class DoctestRuns:
    def __init__(self, runs: SuiteRuns) -> None:
        self.runs, self.files, self.product = runs, runs.files, runs.product

    def cover(self, path: str) -> bool:
        if ending(path) == ".rs":
            return self._is_in_library(path)
        if ending(path) == ".md" and any(map(self._is_in_library, self._documented_by(path))):
            return True
        runs = [*self.runs.collection.configured(f"{path}.py"), *self.runs.called]
        if any(self._has_doctests(run, path) for run in runs if run.runner == "pytest"):
            return True
        for _, call in self.runs.walk().calls:
            named = without_options(call.arguments) if call.runner == "doctest" else ()
            roots = [join(call.directory, word) for word in named]
            roots += [
                join(call.directory, s, w.replace(".", "/")) for w in named for s in ("", "src")
            ]
            if any(
                root is not None and (is_below(path, root) or globs.matches(root, path))
                for root in roots
            ):
                return True
        return self._sphinx_runs_doctests(path) or self._code_runs_doctests(path)

    def _sphinx_runs_doctests(self, path: str) -> bool:
        """Its `doctest` builder runs the pages, and the docstrings that autodoc puts on them."""
        if not any(re.search(_SPHINX, script.text) for _, script in self.runs.walk().scripts):
            return False
        for settings in (each for each in self.files.ids if base_name(each) == "conf.py"):
            text = self.files.text(settings)
            is_shown = (
                "autodoc" in text if ending(path) == ".py" else is_below(path, parent(settings))
            )
            if is_shown and "sphinx.ext.doctest" in text:
                return True
        return False

    def _documented_by(self, page: str) -> list[str]:
        """The Rust files that take a page in, with `#![doc = include_str!("../README.md")]`."""
        manifests = (p for p in self.files.ids if base_name(p) == "Cargo.toml")
        roots = (child(parent(manifest), "src/lib.rs") for manifest in manifests)
        included = r'(?:doc\s*=\s*include_str|doctest)!\(\s*"([^"]+)"'
        return [
            root
            for root in roots
            for name in re.findall(included, self.files.text(root))
            if page
            in (
                join(parent(root), name),
                self.files.snapshot.resolve(f"{parent(root)}/{name}").path,
            )
        ]

    def _has_doctests(self, run: SuiteRun, path: str) -> bool:
        patterns = values_of(run.words, ["--doctest-glob"]) or ["test*.txt", "test*.rst"]
        switches = {"--doctest-modules", "--xdoctest", "--xdoctest-modules", "--doctest-plus"}
        patterns += ["*.py"] if switches.intersection(run.words) else []
        patterns += ["*.rst"] if "--doctest-rst" in run.words else []
        if not any(globs.matches(pattern.strip("\"'"), base_name(path)) for pattern in patterns):
            return False
        if "--pyargs" in run.words or not run.roots:
            return is_below(path, run.directory)
        return any(is_below(path, root) or globs.matches(root, path) for root in run.roots)

    def _code_runs_doctests(self, path: str) -> bool:
        """`doctest.testmod()` in the module itself, or a test that hands it to doctest."""
        usage = self.product.usage
        name = base_name(parent(path)) if stem(path) == "__init__" else stem(path)
        for user in {*usage.mentions("doctest"), *usage.mentions("sybil")}:
            code = usage.code(user)
            if re.search(
                r"\b(?:testmod|testfile|DocTestSuite|DocFileSuite|DocTestFinder|Sybil)\(", code
            ):
                is_for_all = re.search(r"walk_packages|iter_modules|glob\(|Sybil\(", code)
                if (
                    user == path
                    or is_for_all
                    or (usage.is_test(user) and user in usage.mentions(name))
                ):
                    return True
        return False

    def _is_in_library(self, path: str) -> bool:
        """`cargo test` runs the examples of a library, unless its manifest says not to."""
        manifest = self.files.nearest(parent(path), "Cargo.toml")
        if manifest is None:
            return False
        library = data.table(data.tree_or_nothing(self.files, manifest), "lib")
        root = join(parent(manifest), str(library.get("path", "src/lib.rs"))) or ""
        programs = (child(parent(root), "main.rs"), child(parent(root), "bin"))
        is_inside = is_below(path, parent(root)) and not any(is_below(path, p) for p in programs)
        return library.get("doctest") is not False and self.files.is_file(root) and is_inside
