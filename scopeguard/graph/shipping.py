"""What a project offers its users: the entry points in its manifests, and what its manual names."""

import re
from collections.abc import Iterator
from contextlib import suppress

from scopeguard.errors import Unreadable
from scopeguard.formats.tree import leaves
from scopeguard.graph import globs
from scopeguard.graph.files import Files, ReaderInput, base_name, child, join, parent, upward
from scopeguard.graph.model import Node
from scopeguard.graph.modules import console_scripts, javascript_module, package, python_module
from scopeguard.graph.places import Places, ending, is_named, is_prose, stem, words
from scopeguard.graph.readers.data import strings, table, tree_or_nothing

_NPM_ENTRIES = ("main", "module", "browser", "bin", "exports")
_BUILD_DIRECTORY = r"^(?:\./)?(?:dist|lib|build|out)/(?:[cem]+js/|esm/)?"
_FOR_CONTRIBUTORS = {"contributing", "development", "developing", "test", "tests"}


class Shipping:
    def __init__(self, files: Files, places: Places) -> None:
        self.files, self.places = files, places
        self._entry_points: dict[str, set[str]] = {}

    def is_shipped(self, path: str) -> bool:
        """Whether a manifest above it, outside any tooling, gives it as a way into the product."""
        for directory in upward(parent(path)):
            if directory not in self._entry_points:
                is_tooling = self.places.of_directory(directory) in ("tooling", "tests")
                self._entry_points[directory] = set(() if is_tooling else self._offered(directory))
            if path in self._entry_points[directory]:
                return True
        return False

    def _offered(self, directory: str) -> Iterator[str]:
        here = ReaderInput(self.files, Node(child(directory, "package.json")))
        npm, python = package(self.files, here.path), self.places.project_name(directory)
        # A workspace's private `eslint-config` has entry points too.
        if not (npm.get("private") and is_named(base_name(directory), "check", "tool", "helper")):
            yield from self._npm(here, [npm.get(key) for key in _NPM_ENTRIES])
        yield from self._python(here, python)
        programs = strings(package(self.files, child(directory, "composer.json")).get("bin"))
        yield from filter(None, (join(directory, program) for program in programs))
        gems = [stem(name) for name in self.files.names(directory) if name.endswith(".gemspec")]
        for name in filter(None, [base_name(str(npm.get("name", ""))), python, *gems]):
            if not is_named(name, "check"):
                spellings = (name, f"{name}.sh", f"bin/{name}", f"exe/{name}")
                yield from (child(directory, spelling) for spelling in spellings)

    def _npm(self, here: ReaderInput, entries: list[object]) -> Iterator[str]:
        for _, value in leaves(entries):
            path = join(here.home, value) if isinstance(value, str) else None
            if path and "*" in path and globs.fixed_directory(path):
                yield from self.files.glob(path)
            elif path:
                built_from = re.sub(r"\.[cm]?js$", "", re.sub(_BUILD_DIRECTORY, "src/", value))
                for spelling in (value, built_from):
                    yield from javascript_module(here, f"./{spelling}")[-1:]

    def _python(self, here: ReaderInput, project: str) -> Iterator[str]:
        manifest = child(here.home, "pyproject.toml")
        tree = tree_or_nothing(self.files, manifest) if self.files.is_file(manifest) else {}
        scripts = console_scripts(tree).items()
        modules = [module for name, module in scripts if not is_named(name, "check")]
        modules += [value for _, value in leaves(table(tree, "project", "entry-points"))]
        modules += strings(table(tree, "tool", "setuptools").get("py-modules"))
        with suppress(Unreadable):
            setup = self.files.text(child(here.home, "setup.py"))
            for listed in re.findall(r"py_modules\s*=\s*\[([^]]*)", setup):
                modules += re.findall(r"\w+", listed)
        for module in filter(None, strings([*modules, project])):
            yield from python_module(here, module.partition(":")[0])

    def is_documented(self, path: str) -> bool:
        """Whether the README or the manual names a module as its users would import it."""
        module = re.sub(r"^(?:.*/)?(?:src|lib)/|(?:/__init__|/index)?\.\w+$", "", path)
        names = [module, module.replace("/", ".")] if "/" in module else []
        names += [stem(path)] if stem(path)[:1].isupper() else []
        spelt, own_ending = "|".join(map(re.escape, names)), re.escape(ending(path))
        for page in filter(is_prose, self.files.ids) if names else ():
            is_manual = stem(page).lower() == "readme" or self.places.of(page) == "samples"
            if is_manual and _FOR_CONTRIBUTORS.isdisjoint(words(page)):
                with suppress(Unreadable):
                    text = self.files.text(page)
                    is_there = any(name in text for name in names)
                    if is_there and re.search(rf"\b_?(?:{spelt})_?\b(?!{own_ending})", text):
                        return True
        return False
