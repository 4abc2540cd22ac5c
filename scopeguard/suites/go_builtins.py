"""Go's tests share a package with the code under test, which can give `true` another meaning."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from scopeguard.model import Observation

if TYPE_CHECKING:
    from scopeguard.suites.project import Project

# Not `min`, `max` and `clear`: packages defined those before the language did.
_NAMES = (
    "true|false|nil|iota|len|cap|append|copy|make|new|delete|close|panic|recover|error|string"
    r"|bool|byte|rune|u?int\d*|float\d+"
)
_TEXT_OR_COMMENT = (
    r""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?|`[^`]*+`?|//.*|/\*(?s:.*?)(?:\*/|\Z)"""
)


def candidates(source: bytes) -> set[str]:
    """The built-in names that a source file may define. Loads no parser."""
    code = re.sub(_TEXT_OR_COMMENT, "\n", source.decode(errors="replace"))
    outline, depth = [], 0
    for piece in re.split(r"([{}])", code):
        depth += (piece == "{") - (piece == "}")
        outline += [piece] if depth <= 0 else []
    # Each name of a definition now follows a separator, and parameters are gone.
    ungrouped = re.sub(r"\b(?:var|const|type)\b\s*+\(?|\bfunc\b", ";", "".join(outline))
    bare = re.sub(r"\([^()]*+\)", " _", ungrouped)
    return set(re.findall(rf"[;,\n][^\S\n]*+({_NAMES})\b", bare))


def redefinitions(path: str, suspects: set[str], project: "Project") -> Iterator[Observation]:
    from scopeguard.suites.names import Names

    old, new = project.old.open(path), project.new.open(path)
    for name in sorted(suspects) if new else ():
        assert new is not None
        was_defined = old is not None and Names(old).declared(old.root, name)
        for binding in () if was_defined else Names(new).declared(new.root, name):
            if not binding.binder.part("owner"):
                message = f"The new {name} hides the built-in one from the package's tests."
                yield Observation("interference", message, name, None, binding.code.lines)
