"""The words of a command line, and the tables in policies/programs.toml that describe them."""

import itertools
from collections.abc import Collection

from scopeguard.graph.places import listed

Words = tuple[str, ...]


def programs(kind: str) -> frozenset[str]:
    return listed("programs", kind, "programs")


def language_of(program: str) -> str | None:
    """Which language an interpreter runs."""
    languages = ("shell", "python", "javascript", "ruby", "other")
    return next((each for each in languages if program in programs(each)), None)


def options(kind: str) -> frozenset[str]:
    return listed("options", kind, "programs")


def values_of(words: Words, names: Collection[str]) -> list[str]:
    """What follows these options, as in `--grep x` and `--grep=x`."""
    values = [word for before, word in itertools.pairwise(words) if before in names]
    pairs = (word.partition("=") for word in words)
    return values + [value for name, equals, value in pairs if equals and name in names]


def without_options(words: Words, valued: Collection[str] = ()) -> Words:
    """The words that are neither an option nor the value of one of the `valued` ones."""
    pairs = zip(("", *words), words, strict=False)
    return tuple(word for before, word in pairs if word[:1] != "-" and before not in valued)
