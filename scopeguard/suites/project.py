"""The repository around the test files, for questions that one file cannot answer."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from scopeguard.suites.language import Import
from scopeguard.suites.languages import language_of
from scopeguard.suites.syntax.words import words_in
from scopeguard.suites.units import SuiteFile


@dataclass(eq=False, repr=False)
class Version:
    """The baseline or the candidate. Each file is read and parsed once a run."""

    has: Callable[[str], bool]
    read: Callable[[str], bytes | None]
    names_in: Callable[[str], list[str]]
    test_paths: Callable[[], Iterable[str]]
    _files: dict[str, SuiteFile | None] = field(default_factory=dict)
    _located: dict[tuple[str, ...], list[str]] = field(default_factory=dict)
    _mentions: dict[str, dict[str, bytes]] = field(default_factory=dict)

    @cached_property
    def test_code(self) -> dict[str, bytes]:
        return {path: self.read(path) or b"" for path in self.test_paths() if language_of(path)}

    def tests_mentioning(self, word: str) -> dict[str, bytes]:
        if word not in self._mentions:
            sought = word.encode(errors="replace")
            whole = re.compile(rb"%b(?<!\w%b)(?!\w)" % (re.escape(sought), re.escape(sought)))
            self._mentions[word] = {
                path: text
                for path, text in self.test_code.items()
                if sought in text and whole.search(text)
            }
        return self._mentions[word]

    def spellings(self, word: str) -> set[str]:
        """The words in test files that differ from this one at most in case."""
        return self._words_by_lower_case.get(word.lower(), set())

    @cached_property
    def _words_by_lower_case(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for word in set[str]().union(*map(words_in, self.test_code.values())):
            found.setdefault(word.lower(), set()).add(word)
        return found

    def open(self, path: str, similar: SuiteFile | None = None) -> SuiteFile | None:
        """None if it is absent or in no known language. Raises Unreadable."""
        if path not in self._files:
            language = language_of(path)
            content = self.read(path) if language else None
            self._files[path] = (
                SuiteFile(path, content, language, similar)
                if language and content is not None
                else None
            )
        return self._files[path]

    def forget(self, path: str) -> None:
        self._files.pop(path, None)

    def locate(self, imported: Import, file: SuiteFile) -> list[str]:
        """The repository's files that an import loads."""
        key = file.path, imported.module, imported.member, imported.path
        if key not in self._located:
            paths = dict.fromkeys(file.language.locate(imported, file.path, self))
            self._located[key] = [path for path in paths if self.has(path)]
        return self._located[key]

    def files_above(self, file: SuiteFile) -> Iterator[str]:
        """Those that act on every test in this one's directory, such as `conftest.py`."""
        directory = file.path
        while directory:
            directory = posixpath.dirname(directory)
            for name in self.names_in(directory):
                if name in file.language.directory_files:
                    yield posixpath.join(directory, name)


@dataclass(eq=False, repr=False)
class Project:
    old: Version
    new: Version
    written: frozenset[str]  # every path that the patch adds or changes
    gone: frozenset[str]
    renames: Callable[[], Mapping[str, str]]
    runner: Callable[[str], str | None]  # whose file a path would be
    # Why the tests of one path may not all run under another, or under other names; or None.
    stops_running: Callable[[str, str], str | None]
    # What loading a module does, which each test file that imports it asks.
    surveys: dict[tuple[str, bool], tuple[str | None, set[str]]] = field(default_factory=dict)

    @cached_property
    def added(self) -> frozenset[str]:
        return frozenset(path for path in self.written if not self.old.has(path))

    @cached_property
    def added_modules(self) -> set[str]:
        """The words by which an import could name a file that the patch adds."""
        stems = (path.rpartition(".")[0] for path in self.added if language_of(path))
        return {word for stem in stems for word in re.findall(r"\w+", "/".join(_tail(stem)))[:1]}


def _tail(stem: str) -> list[str]:
    *directories, name = stem.split("/")
    return directories[-1:] if name in ("__init__", "index", "mod") else [name]
