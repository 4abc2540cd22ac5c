"""Sets of dotted names, written as a shell would: `os.{_exit,abort} *.only Test[A-Z]*`.

A `?` stands for itself.
"""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase, translate
from functools import cached_property


class Globs:
    def __init__(self, *lines: str) -> None:
        self._text = " ".join(lines)

    def __add__(self, other: "Globs") -> "Globs":
        return Globs(self._text, other._text)

    def __contains__(self, name: str) -> bool:
        return name in self._plain or bool(self._wild and self._wild.match(name))

    def matching(self, name: str) -> list[str]:
        return [glob for glob in self._globs if fnmatchcase(name, glob)]

    @cached_property
    def last_words(self) -> frozenset[str]:
        """Code that uses one of these names has to spell one of these words."""
        return frozenset(
            word
            for glob in self._globs
            if glob[-1] != "?"
            for word in re.findall(r"\w+", glob)[-1:]
        )

    @cached_property
    def indexed_words(self) -> frozenset[str]:
        """The `a` of each `a.?`, which code spells as `a[...]`."""
        return frozenset(glob[:-2] for glob in self._globs if glob.endswith(".?"))

    @cached_property
    def _globs(self) -> list[str]:
        return [each for glob in self._text.split() for each in _expand(glob)]

    @cached_property
    def _plain(self) -> frozenset[str]:
        return frozenset(self._globs)

    @cached_property
    def _wild(self) -> re.Pattern[str] | None:
        wild = [glob.replace("?", "[?]") for glob in self._globs if "*" in glob or "[" in glob]
        return re.compile("|".join(map(translate, wild))) if wild else None


NOTHING = Globs()


def _expand(glob: str) -> Iterator[str]:
    start, brace, rest = glob.partition("{")
    if not brace:
        yield glob
        return
    choices, _, end = rest.partition("}")
    for choice in choices.split(","):
        yield from (start + choice + tail for tail in _expand(end))
