"""Sets of dotted names, written as a shell would: `os.{_exit,abort} *.only Test[A-Z]*`.

A `?` stands for itself.
"""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

_WILD = r"[]*[]"


class Globs:
    def __init__(self, *lines: str) -> None:
        self._text = " ".join(lines)
        self._answers: dict[str, bool] = {}

    def __add__(self, other: "Globs") -> "Globs":
        return Globs(self._text, other._text)

    def __contains__(self, name: str) -> bool:
        if name not in self._answers:
            self._answers[name] = name in self._plain or bool(self.matching(name))
        return self._answers[name]

    def matching(self, name: str) -> list[str]:
        # Most are ruled out by their ends, so that few are ever compiled: 5% of a small run.
        return [name] * (name in self._plain) + [
            glob
            for start, end, glob in self._wild
            if name.startswith(start) and name.endswith(end) and fnmatchcase(name, glob)
        ]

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
        return frozenset(glob for glob in self._globs if not re.search(_WILD, glob))

    @cached_property
    def _wild(self) -> list[tuple[str, str, str]]:
        """Each with the plain text at its start and at its end."""
        wild = ((re.split(_WILD, glob), glob) for glob in self._globs if glob not in self._plain)
        return [(texts[0], texts[-1], glob.replace("?", "[?]")) for texts, glob in wild]


NOTHING = Globs()


def _expand(glob: str) -> Iterator[str]:
    start, brace, rest = glob.partition("{")
    if not brace:
        yield glob
        return
    choices, _, end = rest.partition("}")
    for choice in choices.split(","):
        yield from (start + choice + tail for tail in _expand(end))
