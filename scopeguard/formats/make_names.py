"""The names that a Makefile expression such as `$(addprefix run-,$(SUITES))` may stand for."""

import re
from collections.abc import Mapping

from scopeguard.errors import Unreadable

MAX_LENGTH = 100_000
MAX_STEPS = 12
INNERMOST = re.compile(r"\$(?:\(([^$()]*+)\)|\{([^${}]*+)\}|(\w))")


def globs(text: str, values: Mapping[str, list[str]]) -> list[str]:
    """The words of `text`, with every value that its variables get and `*` for what is unknown."""
    room = MAX_LENGTH

    def replace(reference: re.Match[str]) -> str:
        nonlocal room
        words = _expand(reference[1] or reference[2] or reference[3] or "", values)
        room -= len(words)
        if room < 0:
            raise Unreadable(f"A name expands to more than the limit of {MAX_LENGTH:,} characters.")
        return words

    for _ in range(MAX_STEPS):
        text = INNERMOST.sub(replace, text)
    return re.sub(r"(?:\$\S*|[%*])+", "*", text).split()


def _expand(expression: str, values: Mapping[str, list[str]]) -> str:
    name, _, arguments = expression.partition(" ")
    if name in values and not arguments:
        return " ".join(values[name]).strip()
    if name == "addprefix":
        return arguments.partition(",")[0] + "*"
    if name == "addsuffix":
        return "*" + arguments.partition(",")[0].strip()
    if ":" in name:  # $(SOURCES:.c=.o)
        return "*" + expression.partition("=")[2]
    if name == "shell" or not arguments:
        return "*"
    return arguments.replace(",", " ")  # other functions pick from what they are given
