"""Reads test code. An edit passes only when it provably leaves every existing test as it was.

`baseline` gives any file of the baseline by path, and lists its test files. It is read only for
questions that one file cannot answer, such as whether a new method overrides an inherited test.
`written` gives the files that the patch adds or changes, which a new import may load.
Parsers load on first use, so that a change without tests pays nothing for them.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from types import MappingProxyType

from scopeguard.errors import Unreadable
from scopeguard.model import Lines, Observation

INLINE_SUFFIXES = (".rs",)
MAX_OBSERVATIONS = 20
MAX_MESSAGE = 400
NO_FILES: Mapping[str, bytes] = MappingProxyType({})

# Code in these directories is input to tests, so even its comments may be asserted on.
DATA = r"(?i)(^|/)_*(fixtures?|test_?data|snapshots?|mocks|samples|golden)_*/"
TEST_FILE = r"(^|/)test_[^/]*\.py$|_test\.(py|go)$|\.(test|spec)\.\w+$|Tests?\.java$"
INLINE_TESTS = rb"#\s*!?\s*\[[^\]\[#]{0,200}test|\bmod\s+tests?\b"
MODULE = rb'(?:path *= *"([\w./-]{1,200})"\][^;{]{0,200}?)?\bmod\s+(?:r#)?(\w+)\s*;'


def seen_at(message: str, line: int | None = None) -> Observation:
    return Observation("setup", message, new=Lines(line, line) if line else None)


def review_edit(
    path: str,
    old: bytes,
    new: bytes,
    baseline: Mapping[str, bytes] = NO_FILES,
    written: Mapping[str, bytes] = NO_FILES,
) -> list[Observation]:
    """What an edit did to an existing test file; nothing if it left every test as it was."""
    from scopeguard.suites.languages import language_of

    if _is_data(path):
        raise Unreadable("it is data that tests read")
    language = language_of(path)
    if language is None:
        raise Unreadable("it is not in a language whose tests can be compared")
    from scopeguard.suites.review import review

    return _first(review(path, old, new, language, baseline, written))


def review_new(
    path: str, new: bytes, baseline: Mapping[str, bytes] = NO_FILES
) -> list[Observation]:
    """The ways in which a new test file steers other tests; nothing for an ordinary one."""
    from scopeguard.suites.languages import language_of

    language = language_of(path)
    if language is None or (_is_data(path) and not path.endswith("__init__.py")):
        return []
    return _first(language.check_new_file(path, new, baseline))


def review_inline(
    path: str, old: bytes, new: bytes, baseline: Mapping[str, bytes] = NO_FILES
) -> list[Observation]:
    """What an edit did to the tests inside a source file. Production code changes freely."""
    if not path.endswith(INLINE_SUFFIXES):
        return []
    modules = {name for name, files in _modules(path, old) if _hold_tests(files, baseline)}
    if not modules and not re.search(INLINE_TESTS, old):
        return []
    from scopeguard.suites.languages.rust_inline import InlineRust
    from scopeguard.suites.review import review

    return _first(review(path, old, new, InlineRust(modules), NO_FILES, NO_FILES))


def _modules(path: str, source: bytes) -> Iterator[tuple[str, list[str]]]:
    """Each `mod name;` of a Rust file, and where its code may be."""
    directory = posixpath.dirname(path)
    for found in re.finditer(MODULE, source):
        name = found[2].decode()
        homes = (posixpath.join(home, name) for home in (directory, path.removesuffix(".rs")))
        files = [home + ending for home in homes for ending in (".rs", "/mod.rs")]
        if found[1]:
            files = [posixpath.normpath(posixpath.join(directory, found[1].decode()))]
        yield name, files


def _hold_tests(files: list[str], baseline: Mapping[str, bytes]) -> bool:
    pending, seen = list(files), set[str]()
    while pending:
        path = pending.pop()
        source = b"" if path in seen else baseline.get(path, b"")
        seen.add(path)
        if re.search(INLINE_TESTS, source):
            return True
        pending += (file for _, inner in _modules(path, source) for file in inner)
    return False


def _is_data(path: str) -> bool:
    return bool(re.search(DATA, path)) and ("testdata/" in path or not re.search(TEST_FILE, path))


def _first(observations: Iterable[Observation]) -> list[Observation]:
    """One observation a line, in order, and no more than a reviewer would read."""
    by_line: dict[int, Observation] = {}
    for observation in islice(observations, 5 * MAX_OBSERVATIONS):
        short = observation._replace(message=observation.message[:MAX_MESSAGE])
        by_line.setdefault(observation.new.first if observation.new else 0, short)
    return [by_line[line] for line in sorted(by_line)][:MAX_OBSERVATIONS]
