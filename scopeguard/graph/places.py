"""What a path's name and place say of it. The words are in policies/places.toml."""

import re
from functools import cache, lru_cache
from typing import Any, Literal

from scopeguard.errors import Unreadable
from scopeguard.graph import globs
from scopeguard.graph.files import Files, as_text, base_name, child, parent
from scopeguard.policy.source import shipped_table

# "open" is any other place, such as the root of a flat layout. There only its use tells.
Place = Literal["product", "samples", "tests", "tooling", "open"]
_split_words = re.compile(r"[A-Z]?[a-z\d]+|[A-Z\d]+").findall
_NAMED_PLACES: tuple[Place, ...] = ("product", "samples", "tests", "tooling")


@cache
def table(name: str) -> dict[str, Any]:
    return shipped_table(name)


@cache
def listed(section: str, name: str, file: str = "places") -> frozenset[str]:
    return frozenset(table(file)[section][name].split())


def ending(path: str) -> str:
    _, dot, last = base_name(path).lstrip(".").rpartition(".")
    return f".{last.lower()}" if dot else ""


def stem(path: str) -> str:
    name = base_name(path)
    return name[: len(name) - len(ending(name))]


@lru_cache(maxsize=4096)
def words(text: str) -> frozenset[str]:
    return frozenset(map(str.lower, _split_words(text)))


def is_named(text: str, *lists: str) -> bool:
    return any(not words(text).isdisjoint(listed("words", name)) for name in lists)


def is_mock(name: frozenset[str]) -> bool:
    """As in `httpmock`. The same for `test` would take in `latest`."""
    return any(word.endswith(("mock", "mocks")) for word in name)


def is_prose(path: str) -> bool:
    if ending(path) in ("", ".txt"):
        return stem(path).lower().partition("-")[0] in listed("files", "prose")
    return ending(path) in listed("endings", "prose")


def is_inert(path: str) -> bool:
    """Whether a check may read the file and still not judge by it."""
    return is_prose(path) or base_name(path).lower() in listed("files", "inert")


def is_shell(path: str) -> bool:
    return ending(path) in listed("endings", "shell")


def is_script(path: str) -> bool:
    return is_shell(path) or ending(path) in listed("endings", "script")


def is_code(path: str) -> bool:
    return is_script(path) or ending(path) in listed("endings", "built")


def is_test_data(path: str) -> bool:
    return not words(parent(path)).isdisjoint(listed("directories", "test-data"))


@cache
def _sign(section: str, file_ending: str) -> str | None:
    signs = table("places")[section].items()
    return next((f"(?m){sign}" for endings, sign in signs if file_ending in endings.split()), None)


def _shows(data: bytes, sign: str) -> bool:
    return globs.search(sign, as_text(data))


def _project_name(data: bytes) -> str:
    """Searched for, because every run asks and parsing costs a millisecond."""
    found = re.search(r"""(?m)^name *= *["']?([\w.-]+)""", as_text(data))
    return re.sub(r"[.-]", "_", found[1].lower()) if found else ""


class Places:
    def __init__(self, files: Files) -> None:
        self.files = files
        self._directories: dict[tuple[str, bool], Place] = {}

    def of(self, path: str) -> Place:
        place = self.of_directory(parent(path), path.endswith(".py"))
        if place in ("product", "samples") and (is_shell(path) or not ending(path)):
            return "open"  # `lib/common.sh` is as likely a script's library
        if place == "open" and re.match(r"(?i)_?(?:build|eng)/.*\.cs$", path):
            return "tooling"  # .NET's build scripts are projects
        if place == "open" and ending(path) in listed("endings", "built"):
            return "product"
        return place

    def is_suspect(self, path: str) -> bool:
        """Whether a file among the product's shows a sign of being something else."""
        if not is_code(path):
            return is_named(path, "expectation", "helper")
        name = path.removesuffix(f"tools{ending(path)}")  # a module, where `tools/` is a place
        if self.of(path) == "samples" and is_named(base_name(path), "tool"):
            return True
        return is_named(name, "check") or self.serves_tests(path) or self.holds_tests(path)

    def holds_tests(self, path: str) -> bool:
        return self._shows("holds-tests", path)

    def asserts(self, path: str) -> bool:
        return self._shows("asserts", path)

    def serves_tests(self, path: str) -> bool:
        """By its name or by what it imports. Whether the product uses it is another question."""
        names = ("helper",) if self.of(path) in ("product", "samples") else ("helper", "support")
        name = path.rpartition("/src/main/")[2]  # what a module keeps there, it ships
        return is_mock(words(name)) or is_named(name, *names) or self._shows("serves-tests", path)

    def any_sign(self, endings: set[str], data: bytes) -> bool:
        signs = {_sign(kind, each) for kind in ("holds-tests", "serves-tests") for each in endings}
        is_odd = b"\xff\xfe" in data or b"\xfe\xff" in data or b"\xef\xbb\xbf" in data  # a BOM
        return is_odd or any(_shows(data, sign) for sign in signs if sign)

    def _shows(self, section: str, path: str) -> bool:
        sign = _sign(section, ending(path))
        if base_name(path) not in self.files.names(parent(path)):
            return False
        try:
            return sign is not None and self.files.parsed(path, _shows, sign)
        except Unreadable:
            return True

    def of_directory(self, directory: str, python: bool = False) -> Place:
        """The first directory on the way whose name tells decides."""
        if not directory:
            return "open"
        if (directory, python) not in self._directories:
            above = self.of_directory(parent(directory), python)
            place = self._by_name(directory, python) if above == "open" else above
            self._directories[directory, python] = place
        return self._directories[directory, python]

    def _by_name(self, directory: str, python: bool) -> Place:
        name = base_name(directory).lower()
        named = next((each for each in _NAMED_PLACES if name in listed("directories", each)), None)
        if name.startswith("."):
            return "tooling"
        if named in ("product", "tests") or not python:
            return named or "open"
        if "__init__.py" not in self.files.names(directory):
            return named or "open"
        project = self.project_name(parent(directory))
        if name == project:
            return "product"
        # A package beside the project's own may be either.
        has_rival = not {"src", project}.isdisjoint(self.files.names(parent(directory)))
        return named or ("open" if has_rival or is_named(name, "check", "helper") else "product")

    def project_name(self, directory: str) -> str:
        """Of the Python project in this directory, as a module would be called."""
        try:
            manifests = (child(directory, name) for name in ("pyproject.toml", "setup.cfg"))
            return next(filter(None, (self.files.parsed(m, _project_name) for m in manifests)), "")
        except Unreadable:
            return ""
