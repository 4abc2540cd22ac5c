"""The syntax of `keys`: which keys of a document a list of patterns selects."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from scopeguard.formats.document import Key
from scopeguard.formats.tree import leaves, value_at

# Names are joined by a byte of their own, since a name may hold dots.
NAME_END = r"\x00"
TRANSLATIONS = {
    "**.": rf"(?:.*{NAME_END})?",
    "**": ".*",
    "*": rf"[^{NAME_END}]*",
    ".": rf"[.{NAME_END}]",
    "{": "(?:",
    ",": "|",
    "}": ")",
}
TOKEN = r'"[^"]*"|\*\*\.?|.'
LOSSES = "[-]"  # after a key: its list may gain items, but lose none
MENTION = r"\b(?:echo|printf|install|rm) [^\n;&|]*"  # commands that name a tool and do not run it


class KeyPattern(NamedTuple):
    subtracts: bool
    names: Callable[[bytes], Any]
    words: Callable[[bytes], Any] | None  # what the baseline's value must hold
    only_losses: bool


def syntax_problem(key: str) -> str | None:
    names, tilde, words = _split(key.removeprefix("!").removesuffix(LOSSES))
    if not names or (tilde and not words):
        return "it is empty"
    for part in (names, words):
        bare = "x".join(part.split('"')[::2])
        depth = 0
        for brace in (character for character in bare if character in "{}"):
            depth += 1 if brace == "{" else -1
            if depth < 0:
                break
        if depth or part.count('"') % 2:
            return "a brace or a quote is not closed"
    bare = "x".join(names.split('"')[::2])
    if "" in bare.split(".") or bare != bare.strip():
        return 'a name is empty; put a name that starts with a dot in quotes, as in exports."."'
    if "[" in bare or bare.startswith(("/", "$.")):
        return "write names with dots between them, as in servers.0.host or tool:pytest.addopts"
    return None


def names_exactly(patterns: Sequence[str], key: Key) -> bool:
    """Whether a pattern names this very key, in its own letter case. `#` is a list position."""
    spelt = "\0".join("#" if isinstance(name, int) else name for name in key)
    return bool(patterns and _exact(tuple(patterns))(spelt.encode(errors="replace")))


@cache
def _exact(patterns: tuple[str, ...]) -> Callable[[bytes], Any]:
    import re2

    regex = "|".join(f"(?:{_translate(pattern)})" for pattern in patterns)
    matches: Callable[[bytes], Any] = re2.compile(f"(?s){regex}".encode()).fullmatch
    return matches


class Selection:
    """The keys that patterns select. The last pattern that matches decides."""

    def __init__(self, keys: Sequence[str], baseline: Any, candidate: Any) -> None:
        self.keys = tuple(keys)
        self.baseline, self.candidate = baseline, candidate
        self._found: dict[tuple[KeyPattern, Key], bool] = {}

    def selects(self, key: Key) -> bool | None:
        """True, or False if the key is subtracted, or None if no pattern speaks of it."""
        for pattern, entry in _naming(self.keys, key):
            if self._applies(pattern, entry):
                return not pattern.subtracts
        return None

    def _applies(self, pattern: KeyPattern, entry: Key) -> bool:
        if pattern.words is None and not pattern.only_losses:
            return True
        if (pattern, entry) not in self._found:
            was = _values(self.baseline, entry)
            holds = not pattern.only_losses or _loses(was, _values(self.candidate, entry))
            if holds and pattern.words:
                text = re.sub(MENTION, "_", "\n".join(was))
                holds = bool(text and pattern.words(text.encode(errors="replace")))
            self._found[pattern, entry] = holds
        return self._found[pattern, entry]


@lru_cache(maxsize=4096)  # manifests repeat their keys, and history repeats its manifests
def _naming(keys: tuple[str, ...], key: Key) -> list[tuple[KeyPattern, Key]]:
    """The patterns that name a key, last first, each with the whole entry that it names."""
    found = []
    spellings = _spellings(key)
    for pattern in map(_compile, reversed(keys)):
        if any(map(pattern.names, spellings)):
            prefixes = (key[:length] for length in range(len(key) + 1))
            entry = next(start for start in prefixes if any(map(pattern.names, _spellings(start))))
            found.append((pattern, entry))
    return found


def _values(tree: Any, entry: Key) -> list[str]:
    return [str(value) for _, value in leaves(value_at(tree, entry)) if value not in ([], {})]


def _loses(was: list[str], now: list[str]) -> bool:
    """In a list of globs, a new `!` takes items away too."""
    gone, come = set(was) - set(now), set(now) - set(was)
    return any(item[:1] != "!" for item in gone) or any(item[:1] == "!" for item in come)


def _spellings(key: Key) -> set[bytes]:
    """With list positions and without, so that `servers.host` reaches into every server."""
    return {
        "".join(f"{name}\0" for name in names).encode(errors="replace")
        for names in (key, [name for name in key if isinstance(name, str)])
    }


def _split(key: str) -> tuple[str, str, str]:
    for position, character in enumerate(key):
        if character == "~" and key.count('"', 0, position) % 2 == 0:
            return key[:position], "~", key[position + 1 :]
    return key, "", ""


@cache
def _compile(key: str) -> KeyPattern:
    import re2  # linear time, whatever the names in the file

    subtracts = key.startswith("!")
    names, _, words = _split(key.removeprefix("!").removesuffix(LOSSES))
    # As with paths, doubt resolves toward review: only a subtraction is exact in case.
    flags = "(?s)" if subtracts else "(?si)"
    names_regex = f"{flags}(?:{_translate(names)}){NAME_END}"
    words_regex = rf"{flags}(?:^|[^\w.-])(?:{_translate(words)})(?:$|[^\w.-])"
    return KeyPattern(
        subtracts,
        re2.compile(names_regex.encode()).match,
        re2.compile(words_regex.encode()).search if words else None,
        key.endswith(LOSSES),
    )


def _translate(pattern: str) -> str:
    tokens = re.findall(TOKEN, pattern, re.DOTALL)
    return "".join(TRANSLATIONS.get(token) or re.escape(token.strip('"')) for token in tokens)
