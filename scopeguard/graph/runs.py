"""The test runs of a project: those that its settings define, and those that its commands start."""

import re
from collections.abc import Callable
from functools import cached_property

from scopeguard.errors import Unreadable
from scopeguard.graph.collection import Collection
from scopeguard.graph.files import Files, base_name, child, is_below, join, parent
from scopeguard.graph.places import ending, is_code, is_named, is_prose, stem, table
from scopeguard.graph.product import Product
from scopeguard.graph.readers import data
from scopeguard.graph.run import SuiteRun
from scopeguard.graph.walk import Walk

# Tests in these languages are known by an attribute or a base class, whatever the file's name.
_BY_CONTENT = (
    *(".java", ".kt", ".scala", ".groovy", ".cs", ".fs"),
    *(".php", ".swift", ".c", ".cc", ".cpp"),
)


class SuiteRuns:
    def __init__(self, files: Files, product: Product, walk: Callable[[], Walk]) -> None:
        self.files, self.product, self.walk = files, product, walk
        self.collection = Collection(files)
        self._standing: dict[tuple[str, str], list[SuiteRun]] = {}
        self._collected: dict[str, list[SuiteRun]] = {}

    @cached_property
    def called(self) -> dict[SuiteRun, str]:
        """Each run that a command starts, with the file that holds the command."""
        calls = {call: node.path for node, call in reversed(self.walk().calls)}
        known = (call for call in calls if call.runner in table("runners"))
        return {run: calls[call] for call in known for run in self.collection.called(call)}

    def _standing_runs(self, path: str) -> list[SuiteRun]:
        key = parent(path), ending(path)
        if key not in self._standing:
            default = self.collection.default(path)
            self._standing[key] = self.collection.configured(path) or ([default] if default else [])
        return self._standing[key]

    def _collecting(self, path: str) -> list[SuiteRun]:
        if path not in self._collected:  # the test reader asks for each test that moves
            # A Rust file is compiled if a `mod` names it, as an old one most likely is.
            is_module = ending(path) == ".rs" and self.files.is_file(path)
            self._collected[path] = [
                run
                for run in [*self._standing_runs(path), *self.called]
                if run.collects(path)
                or (is_module and run.runner == "cargo" and is_below(path, run.directory))
            ]
        return self._collected[path]

    def runner(self, path: str) -> str | None:
        runs = self._standing_runs(path)
        collecting = [run for run in runs if run.collects(path)] if len(runs) > 1 else []
        return next((run.runner for run in [*collecting, *runs]), None)

    def collectors(self, path: str) -> frozenset[str]:
        # Gradle and Maven run each source set, and integration tests, by a task of its own.
        source_set = re.search(r"(?:^|/)src/(\w+)/", path) if self.runner(path) == "junit" else None
        task = f" {source_set[1]} {stem(path).endswith('IT')}" if source_set else ""
        return frozenset(run.name + task for run in self._collecting(path))

    def selectors(self, path: str) -> tuple[str, ...]:
        runs = self._collecting(path)
        others = (call.arguments for _, call in self.walk().calls if not call.runner)
        passed_on = tuple(dict.fromkeys(w for words in others for w in words if w[:1] == "-"))
        runs = [*runs, *(run._replace(arguments=passed_on) for run in runs)]
        return tuple(dict.fromkeys(word for run in runs for word in run.selectors))

    def chain(self, path: str) -> tuple[str, ...]:
        """How a runner comes to collect a path that is no test by its name."""
        places = self.product.places
        holds_tests = places.holds_tests(path)
        if holds_tests and ending(path) in _BY_CONTENT and "/src/main/" not in f"/{path}":
            return "it declares tests", path
        for run in self.collection.configured(path) if ending(path) in (".cs", ".fs") else ():
            if "Microsoft.NET.Test.Sdk" in self._text_or_nothing(run.origin):
                return run.origin, path
        for run in [*self._standing_runs(path), *self.called]:
            origin = self.called.get(run) or run.origin or run.runner
            if run.collects(path) and (holds_tests or not self._is_product(run, path)):
                return origin, run.runner, path
        return self._inside_root(path) or self._cargo_target(path) or self._discovered(path)

    def _text_or_nothing(self, path: str) -> str:
        try:
            return self.files.text(path)
        except Unreadable:
            return ""

    def _discovered(self, path: str) -> tuple[str, ...]:
        """unittest imports every package that it finds, even a new one that nothing uses."""
        if base_name(path) == "__init__.py" and not self.files.is_file(path):
            for run, origin in self.called.items():
                if run.runner == "unittest" and run.collects(child(parent(path), "test_.py")):
                    return origin, run.runner, path
        return ()

    def _inside_root(self, path: str) -> tuple[str, ...]:
        """Beside its tests, a test directory holds their helpers and data."""
        for run in self._all_above(path) if not is_prose(path) else ():
            only_tests = table("runners")[run.runner].get("only-tests")
            for root in (r for r in run.roots if r != run.directory and is_below(path, r)):
                if only_tests or is_named(base_name(root), "suite"):
                    is_used = is_code(path) and self.product.is_used_by_product(path)
                    is_free = is_used or self.product.shipping.is_shipped(path)
                    return () if is_free else (self.called.get(run, run.origin), f"{root}/", path)
        return ()

    def _is_product(self, run: SuiteRun, path: str) -> bool:
        """`python_files = *.py` collects the product too, and finds no test in it."""
        collects_any = run.collects(child(parent(path), f"-{ending(path)}"))
        return (collects_any and ending(path) in (".py", ".cs", ".fs", ".vb")) or (
            self.product.contains(path)
        )

    def _all_above(self, path: str) -> list[SuiteRun]:
        """Of any runner, since a test directory holds files of every kind."""
        endings = {facts["endings"].split()[0] for facts in table("runners").values()}
        runs = (run for each in sorted(endings) for run in self.collection.configured(path + each))
        return [*runs, *self.called]

    def _cargo_target(self, path: str) -> tuple[str, ...]:
        manifest = self.files.nearest(parent(path), "Cargo.toml") if ending(path) == ".rs" else None
        for target in (
            data.items(data.tree_or_nothing(self.files, manifest).get("test")) if manifest else ()
        ):
            for word in data.strings(data.table(target).get("path")):
                if manifest and join(parent(manifest), word) == path:
                    return manifest, "[[test]]", path
        return ()
