"""Which of the baseline's files hold a literal, a call or an import."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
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
    """Reads no file until it is asked, and the product's only once the tests hold something."""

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

    @cached_property
    def _others(self) -> list[tuple[str, bytes]]:
        return [(path, split(path, data)[0]) for path, data in self._read(self._other_paths)]

    def _tests_for(self, path: str, old: bytes) -> Iterator[tuple[str, bytes]]:
        """The test files, and the tests inside the file that is edited."""
        yield path, split(path, old)[1]
        yield from self._tests

    @cached_property
    def strings_of_tests(self) -> set[bytes]:
        """Worth its cost only when there are very many literals to look for."""
        return {value for _, data in self._tests for value in strings_in(data)}

    def only_test_holding(self, string: ComparedValue, path: str, old: bytes) -> str | None:
        """A test that has this string, if nothing but tests has."""
        tests = self._tests_for(path, old)
        test = next((name for name, data in tests if string.is_quoted_in(data)), None)
        if test is None:
            return None
        value = string.value
        whole = re.compile(rb"(?<![A-Za-z0-9])%s(?![A-Za-z0-9])" % re.escape(value))
        if any(value in data and whole.search(data) for _, data in self._others):
            return None
        return test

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
