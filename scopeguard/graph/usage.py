"""Which code uses a file. The text of all code is searched, and a parser confirms an import."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache

from scopeguard.errors import Unreadable
from scopeguard.graph.files import Files, base_name, child, is_below, parent
from scopeguard.graph.places import Places, ending, is_code, is_named, is_script, stem, words
from scopeguard.graph.readers import LANGUAGES

_INDEX_AFTER = 50  # searches; from then on an index of words is the quicker
_FOLDER_FILES = ("__init__", "__main__", "index", "mod")
_COMMENT = r"(?m)^[ \t]*+(?://(?!go:embed)|#(?![\[!]|\s*include)|/?\*).*"
_PATH_START = r"""(?:["'`]|(?<=\s)(?=\S{0,200}/))([^\s"'`]{0,200}/)?"""
_GO_NAME = r"(?m)^(?:(?:func|type|var|const) |func \(\w* ?\*?|\t(?=\w+ += ))(\w+)"


@lru_cache(maxsize=1024)
def _without_comments(text: str) -> str:
    return re.sub(_COMMENT, "", text)


def module_name(path: str) -> str:
    """The word by which other code imports a file."""
    if stem(path) in _FOLDER_FILES or ending(path) == ".go":
        return base_name(parent(path).removesuffix("/src")) or stem(path)
    return stem(path)


class Usage:
    def __init__(self, files: Files, places: Places, is_named_test: Callable[[str], bool]) -> None:
        self.files, self.places, self._is_named_test = files, places, is_named_test
        self._mentions: dict[str, list[str]] = {}
        self._users: dict[str, list[str]] = {}

    def is_test(self, path: str) -> bool:
        return self._is_named_test(path) or self.places.holds_tests(path)

    @cached_property
    def _texts(self) -> dict[str, str]:
        code = sorted(p for p in self.files.ids if is_code(p) or ending(p) in ("", ".bats", ".t"))
        self.files.repo.prefetch(self.files.ids[path] for path in code)
        texts = {}
        for path in code:
            with suppress(Unreadable):  # nobody writes 64 MiB of code
                text = self.files.text(path)
                texts[path] = text if ending(path) or text.startswith("#!") else ""
        return texts

    @cached_property
    def _index(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path, text in self._texts.items():
            for word in set(re.findall(r"\w+", text)):
                index.setdefault(word, []).append(path)
        return index

    def code(self, path: str) -> str:
        return _without_comments(self._texts.get(path, ""))

    def mentions(self, name: str) -> list[str]:
        """The code that holds a name as a whole word."""
        if name not in self._mentions:
            paths, inner = list(self._texts), re.findall(r"\w+", name)
            if inner and len(self._mentions) > _INDEX_AFTER:
                paths = min((self._index.get(word, []) for word in inner), key=len)
            self._mentions[name] = [path for path in paths if self._holds(path, name)]
        return self._mentions[name]

    def _holds(self, path: str, name: str) -> bool:
        whole = (
            rf"{re.escape(name)}(?<!\w{re.escape(name)})(?!\w)" if name in self._texts[path] else ""
        )
        return bool(whole and re.search(whole, self.code(path)))

    def users(self, path: str) -> list[str]:
        """The code that imports, runs or reads a file."""
        if path not in self._users:
            candidates = dict.fromkeys(self._candidates(path))
            self._users[path] = [u for u in candidates if u != path and self._uses(u, path)]
        return self._users[path]

    def tests_using(self, path: str) -> list[str]:
        return list(filter(self.is_test, self.users(path)))

    def _candidates(self, path: str) -> Iterator[str]:
        yield from self.mentions(module_name(path) if is_code(path) else base_name(path))
        if module_name(path) != stem(path):  # its neighbours need not spell that name
            siblings = (child(parent(path), name) for name in self.files.names(parent(path)))
            yield from (sibling for sibling in siblings if sibling in self._texts)

    def _uses(self, user: str, path: str) -> bool:
        if self.names(user, path):
            return True
        if ending(path) == ".go":  # a package is imported whole, so a file counts by its names
            declared = set(re.findall(_GO_NAME, self.code(path))) - {"init", "_"}
            is_named_here = not declared or any(self._holds(user, name) for name in declared)
            is_beside = parent(user) == parent(path) and user.endswith(".go")
            return is_named_here and (is_beside or self._imports(user, path))
        if is_script(path) and ending(path) != ".php":
            return self._imports(user, path)
        # The other languages use a class, a module or a header by its name alone.
        is_kin = ending(user) == ending(path) or not (is_script(user) or is_script(path))
        return is_code(path) and is_kin and user in self.mentions(module_name(path))

    def _imports(self, user: str, path: str) -> bool:
        from scopeguard.graph.readers.programs import imported

        language = LANGUAGES.get(ending(user))
        if ending(user) in (".vue", ".svelte", ".astro"):
            return user in self.mentions(module_name(path))
        # An import spells the name in a string. Parsing only such files can halve a large run.
        if language != "python" and parent(user) != parent(path):
            in_string = rf"""{re.escape(module_name(path))}[\w./-]*["'`]"""
            if not re.search(in_string, self.code(user)):
                return False
        try:
            return language is not None and path in imported(self.files, user, language)
        except Unreadable:
            return False

    def names(self, user: str, path: str) -> bool:
        """Whether code spells out the path: its name in a string, and its directory or none."""
        name, directory = base_name(path), parent(path)
        if name not in self._texts.get(user, ""):
            return False
        text = self.code(user)
        is_near = is_below(user, directory) or base_name(directory) in text
        lines = "\n".join(line for line in text.split("\n") if name in line)
        for start in re.findall(rf"{_PATH_START}{re.escape(name)}(?![\w./-])", lines):
            given = [part for part in re.split(r"[/${}]", start) if part.strip(".")]
            if given[-1:] == [base_name(directory)]:
                return True
            if is_near and (not given or not re.fullmatch(r"[\w./-]*", start)):  # or a variable
                return bool(ending(path) or start)
        return False

    def names_directory(self, user: str, directory: str) -> bool:
        """The directory as a whole, and no one file in it."""
        text, name = self.code(user), re.escape(base_name(directory))
        alone = r"""/?["'`](?!\s*[/,]\s*["'][\w.-]+["'])"""
        with_wildcard = r"""/[^\s"'`]{0,200}[*{%]"""
        is_near = is_below(user, parent(directory)) or base_name(parent(directory)) in text
        whole = rf"""["'`](?:[^\s"'`]{{0,200}}/)?{name}(?:{alone}|{with_wildcard})"""
        return is_near and bool(re.search(whole, text))


def is_own_test(test: str, path: str) -> bool:
    """`test_mock.py` tests `mock.py`, and does not lean on it."""
    if ending(path) == ".go" and parent(test) == parent(path):
        return is_named(parent(path), "helper") or stem(test) == f"{stem(path)}_test"
    extra = {"test", "tests", "spec"}
    return words(stem(test)) - extra == words(module_name(path)) - extra != set()
