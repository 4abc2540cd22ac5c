"""Go's tests share a package with the code under test, which can give `true` another meaning."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from scopeguard.model import Observation

if TYPE_CHECKING:
    from scopeguard.suites.project import Project

# Not `min`, `max` and `clear`: packages defined those before the language did.
_NAMES = "true|false|nil|iota|len|cap|append|copy|make|new|delete|panic|recover|error|string|int"
_DEFINITION = rf"(?:func|var|const|type)(?: +|(?<!func) *\(\s*)(?:\w+\s*,\s*)*({_NAMES})\b"
_IN_GROUP = rf"(?m)^\s*({_NAMES})\b *[\w*\[\]]* *=[^=]"


def candidates(path: str, source: bytes) -> set[str]:
    """The built-in names that a source file may define. Loads no parser."""
    if not path.endswith(".go") or path.endswith("_test.go"):
        return set()
    text = source.decode(errors="replace")
    return {*re.findall(_DEFINITION, text), *re.findall(_IN_GROUP, text)}


def redefinitions(path: str, suspects: set[str], project: "Project") -> Iterator[Observation]:
    from scopeguard.suites.names import Names

    directory = posixpath.dirname(path)
    if not any(name.endswith("_test.go") for name in project.old.names_in(directory)):
        return
    old, new = project.old.open(path), project.new.open(path)
    for name in sorted(suspects) if new else ():
        assert new is not None
        was_defined = old is not None and Names(old).declared(old.root, name)
        for binding in () if was_defined else Names(new).declared(new.root, name):
            if not binding.binder.part("owner"):
                message = f"The new {name} hides the built-in one from the package's tests."
                yield Observation("interference", message, name, None, binding.code.lines)
