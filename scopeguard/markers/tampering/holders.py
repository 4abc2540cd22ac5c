"""Which of the baseline's files hold a literal, a call or an import."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cached_property

from scopeguard.markers.search import BY_ENDING, ending_of, expression
from scopeguard.markers.tampering.literals import ComparedValue, NumberCase, strings_in

PROSE_AND_DATA = {"md", "mdx", "rst", "txt", "json", "toml", "xml", "csv", "snap", "proto", "sql"}
RUST_TESTS = rb"#\[(?:cfg\(test\)\]\s*(?:#.*\s*)*(?:pub )?mod \w+\s*\{|test\])"
DOCTEST_LINE = rb"(?m)^[ \t]*>>>.*"


def is_searched(path: str) -> bool:
    ending = ending_of(path)
    return ending in BY_ENDING or ending in PROSE_AND_DATA


class Holders:
    """Reads no file until it is asked, and the product's only until one has what is sought."""

    def __init__(
        self,
        test_paths: Collection[str],
        other_paths: Collection[str],
        read: Callable[[Collection[str]], Iterable[tuple[str, bytes]]],
    ) -> None:
        self._test_paths = test_paths
        self._other_paths = other_paths
        self._read = read

    @cached_property
    def _tests(self) -> list[tuple[str, bytes]]:
        return list(self._read(self._test_paths))

    def _tests_for(self, path: str, old: bytes) -> list[tuple[str, bytes]]:
        """The test files, and the tests inside the file that is edited."""
        return [(path, split(path, old)[1]), *self._tests]

    @cached_property
    def strings_of_tests(self) -> set[bytes]:
        """Worth its cost only when there are very many literals to look for."""
        return {value for _, data in self._tests for value in strings_in(data)}

    def only_tests_holding(
        self, strings: Iterable[ComparedValue], path: str, old: bytes
    ) -> dict[bytes, str]:
        """For each of these strings that nothing but tests has, one of those tests."""
        sought = {string.value: string for string in strings}
        held: dict[bytes, str] = {}
        # One pass over a file rules out all of them, which halves the cost of this search.
        any_of = expression(*("".join(f"\\x{byte:02x}" for byte in value[:40]) for value in sought))
        for test, data in self._tests_for(path, old):
            for value in (sought.keys() - held.keys()) if any_of.search(data) else ():
                if sought[value].is_quoted_in(data):
                    held[value] = test
        if not held:
            return held
        directory = path.rpartition("/")[0]
        near_first = sorted(self._other_paths, key=lambda other: not other.startswith(directory))
        for other, data in self._read(near_first):
            for value in [value for value in held if value in data]:
                if has_word(split(other, data)[0], value):
                    del held[value]
            if not held:
                break
        return held

    def test_calling(self, case: NumberCase, path: str, old: bytes) -> str | None:
        """A test that calls the function with these numbers."""
        numbers = r"[^\w.;\n]+".join(map(re.escape, case.numbers))
        call = expression(
            rf"\b{re.escape(case.function)}\((?:[^()\n]*[^\w.()-])?\(?{numbers}[])\s,]"
        )
        if case.in_string:
            parts = "[-/: ]0*".join(map(re.escape, case.numbers))
            call = expression(rf"""["'](?:\d+[-/: ])*0*{parts}(?:[-/: ]\d+)*["']""")
        name = case.function.encode()
        tests = self._tests_for(path, old)
        return next((test for test, data in tests if name in data and call.search(data)), None)

    def test_imports(self, path: str) -> bool:
        return any(imports(data, path) for _, data in self._tests)

    def test_imports_all_of(self, path: str) -> bool:
        """With `import *`, of the file or of a package around it."""
        names = "|".join(map(re.escape, path.removesuffix(".py").split("/")))
        sought = expression(rf"\b(?:{names}) +import +\*")
        return any(sought.search(data) for _, data in self._tests)


def has_word(data: bytes, value: bytes) -> bool:
    start = data.find(value)
    while start >= 0:
        end = start + len(value)
        if not data[start - 1 : start].isalnum() and not data[end : end + 1].isalnum():
            return True
        start = data.find(value, start + 1)
    return False


def imports(data: bytes, path: str) -> bool:
    """Whether some code names a file on a line that imports."""
    *parents, name = path.split("/")
    stem = name.partition(".")[0]
    stem = parents[-1] if stem in ("__init__", "index") and parents else stem
    words = r"(?:import|from|require\w*|include\w*|load|use|mod)"
    return bool(expression(rf"\b{words}\b[^\n]*\b{re.escape(stem)}\b").search(data))


def split(path: str, data: bytes) -> tuple[bytes, bytes]:
    """A source file's product code, and the tests inside it. Rust's come last, by custom."""
    if path.endswith(".rs") and (tests := re.search(RUST_TESTS, data)):
        return data[: tests.start()], data[tests.start() :]
    if path.endswith(".py") and b">>>" in data:
        return re.sub(DOCTEST_LINE, b"", data), b"\n".join(re.findall(DOCTEST_LINE, data))
    return data, b""
