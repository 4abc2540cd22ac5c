"""Who uses a file: the manifests that ship it, and the code and documents that name it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property

from scopeguard.errors import Unreadable
from scopeguard.formats.tree import leaves
from scopeguard.graph import globs
from scopeguard.graph.files import Files, Source, base_name, child, is_below, join, parent, upward
from scopeguard.graph.model import Node
from scopeguard.graph.modules import javascript_module, package, python_module
from scopeguard.graph.places import Places, ending, is_code, is_named, is_prose, stem, words
from scopeguard.graph.readers import LANGUAGES
from scopeguard.graph.readers.data import strings, table, tree_or_nothing

_INDEX_AFTER = 50  # searches; from then on an index of words is the quicker
_FOLDER_FILES = ("__init__", "__main__", "index", "mod")
_COMMENT = r"(?m)^[ \t]*+(?://|#(?![\[!]|\s*include)|/?\*).*"


class Usage:
    def __init__(self, files: Files, places: Places, is_test: Callable[[str], bool]) -> None:
        self.files, self.places, self._is_test = files, places, is_test
        self._mentions: dict[str, list[str]] = {}
        self._users: dict[str, list[str]] = {}

    def is_test(self, path: str) -> bool:
        return self._is_test(path) or self.places.holds_tests(path)

    @cached_property
    def _texts(self) -> dict[str, str]:
        code = sorted(path for path in self.files.ids if is_code(path) or path.endswith(".bats"))
        self.files.repo.prefetch(self.files.ids[path] for path in code)
        texts = {}
        for path in code:
            with suppress(Unreadable):  # nobody writes 64 MiB of code
                texts[path] = self.files.text(path)
        return texts

    @cached_property
    def _index(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path, text in self._texts.items():
            for word in set(re.findall(r"\w+", text)):
                index.setdefault(word, []).append(path)
        return index

    def mentions(self, name: str) -> list[str]:
        """The code that holds a name as a whole word."""
        if name not in self._mentions:
            paths: list[str] = list(self._texts) if len(self._mentions) < _INDEX_AFTER else []
            if not paths and (inner := re.findall(r"\w+", name)):
                paths = min((self._index.get(word, []) for word in inner), key=len)
            whole = re.compile(rf"{re.escape(name)}(?<![\w-]{re.escape(name)})(?![\w-])").search
            self._mentions[name] = [
                p for p in paths if name in self._texts[p] and whole(self._texts[p])
            ]
        return self._mentions[name]

    def users(self, path: str) -> list[str]:
        """The code that imports, runs or reads a file."""
        if path not in self._users:
            self._users[path] = [user for user in self._find_users(path) if user != path]
        return self._users[path]

    def tests_using(self, path: str) -> list[str]:
        return list(filter(self.is_test, self.users(path)))

    def _find_users(self, path: str) -> Iterator[str]:
        if not is_code(path):
            yield from (user for user in self.mentions(base_name(path)) if self.names(user, path))
            return
        is_folder = stem(path) in _FOLDER_FILES or ending(path) == ".go"
        name = base_name(parent(path)) if is_folder and parent(path) else stem(path)
        siblings = [child(parent(path), each) for each in self.files.names(parent(path))]
        if ending(path) == ".go":  # the files of a package share their names without an import
            yield from (user for user in siblings if self._shares_names(user, path))
        near = [each for each in siblings if each in self._texts] if is_folder else []
        for user in dict.fromkeys([*self.mentions(name), *near]):
            if self._imports(user, path, name) or self.names(user, path):
                yield user

    def _shares_names(self, user: str, path: str) -> bool:
        declared = re.findall(r"(?m)^(?:func|type|var|const) (\w+)", self._texts.get(path, ""))
        return user.endswith(".go") and any(user in self.mentions(name) for name in declared)

    def _imports(self, user: str, path: str, name: str) -> bool:
        language = LANGUAGES.get(ending(user))
        if language in (None, "rust", "php") or ending(path) not in LANGUAGES:
            # These use a class or a module by its name alone.
            is_kin = ending(user) not in LANGUAGES or ending(user) == ending(path)
            return is_kin and user in self.mentions(name) and name in self.code(user)
        from scopeguard.graph.readers.programs import imported

        try:
            return path in imported(Source(self.files, Node(user)), str(language))
        except Unreadable:
            return False

    def code(self, path: str) -> str:
        return re.sub(_COMMENT, "", self._texts.get(path, ""))

    def names(self, user: str, path: str, text: str | None = None) -> bool:
        """Whether code spells out the path: its name in a string, and its directory or none."""
        text = self.code(user) if text is None else text
        name, directory = re.escape(base_name(path)), parent(path)
        if base_name(path) not in text:
            return False
        for start in re.findall(
            rf"""(?:["'`]|(?<=\s)(?=\S*/))([^\s"'`]*/)?{name}(?![\w.-])""", text
        ):
            given = [part for part in re.split(r"[/${}]", start) if part.strip(".")]
            if given and given[-1] == base_name(directory):
                return True
            is_found = is_below(user, directory) or base_name(directory) in text
            if (not given or not re.fullmatch(r"[\w./-]*", start)) and is_found:
                return True
        return False

    def is_own_test(self, test: str, path: str) -> bool:
        """`test_mock.py` tests `mock.py`, and does not lean on it."""
        subject = words(base_name(parent(path)) if stem(path) in _FOLDER_FILES else stem(path))
        extra = {"test", "tests", "spec"}
        is_own_package = ending(path) == ".go" and parent(test) == parent(path)
        is_own_package = is_own_package and is_named(parent(path), "helper")
        return is_own_package or (words(stem(test)) - extra == subject - extra != set())

    def is_documented(self, path: str) -> bool:
        """Whether the project's README or manual tells its users to import a module."""
        module = re.sub(r"^(?:.*/)?(?:src|lib)/|(?:/__init__|/index)?\.\w+$", "", path)
        names = [module, module.replace("/", ".")] if "/" in module else []
        names += [stem(path)] if stem(path)[:1].isupper() else []
        for other in filter(is_prose, self.files.ids) if names else ():
            is_manual = stem(other).lower() == "readme" or self.places.of(other) == "samples"
            if is_manual and not words(other) & {"contributing", "development", "tests", "test"}:
                with suppress(Unreadable):
                    spelt = "|".join(map(re.escape, names))
                    if re.search(
                        rf"(?<![\w/])(?:{spelt})(?!\w|\.{ending(path)[1:]}\b)",
                        self.files.text(other),
                    ):
                        return True
        return False

    def is_shipped(self, path: str) -> bool:
        """Whether a manifest above it, outside any tooling, gives it as a way into the product."""
        for directory in upward(parent(path)):
            is_tooling = self.places.of(child(directory, "-.js")) in ("tooling", "tests")
            if not is_tooling and path in self._entry_points(directory):
                return True
        return False

    def _entry_points(self, directory: str) -> Iterator[str]:
        names = self.files.names(directory)
        here = Source(self.files, Node(child(directory, "package.json")))
        if "package.json" in names:
            yield from self._npm_entry_points(here, package(self.files, here.path))
        if "pyproject.toml" in names:
            tree = tree_or_nothing(self.files, child(directory, "pyproject.toml"))
            scripts = table(tree, "project", "scripts") | table(tree, "tool", "poetry", "scripts")
            modules = [value for name, value in scripts.items() if not is_named(name, "check")]
            modules += [value for _, value in leaves(table(tree, "project", "entry-points"))]
            modules += strings(table(tree, "tool", "setuptools").get("py-modules"))
            for module in [*strings(modules), self.places.project_name(directory)]:
                yield from python_module(here, module.partition(":")[0]) if module else ()
        if "composer.json" in names:
            programs = strings(package(self.files, child(directory, "composer.json")).get("bin"))
            yield from filter(None, (join(directory, each) for each in programs))

    def _npm_entry_points(self, here: Source, manifest: dict[str, object]) -> Iterator[str]:
        name = base_name(here.home)
        if manifest.get("private") and is_named(name, "check", "tool", "helper"):
            return  # such as a workspace's `eslint-config`
        keys = ("main", "module", "browser", "bin", "exports")
        for _, value in leaves([manifest.get(key) for key in keys]):
            if isinstance(value, str) and (path := join(here.home, value)) is not None:
                built_from = re.sub(
                    r"^(?:\./)?(?:dist|lib|build|out)/(?:[cem]+js/|esm/)?", "src/", value
                )
                yield from (
                    self.files.glob(path) if "*" in path and globs.fixed_directory(path) else ()
                )
                yield from javascript_module(here, f"./{value}")[-1:]
                yield from javascript_module(here, f"./{re.sub(r'[.][cm]?js$', '', built_from)}")[
                    -1:
                ]
