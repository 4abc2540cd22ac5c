"""A new package in a node_modules, which is searched before the one that the installer fills."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from scopeguard.model import Touch
from scopeguard.rules.case import Case
from scopeguard.rules.switches.shared import Switch, dependencies_at, existed, stands_in

_PACKAGE = re.compile(r"(?<![^/])node_modules/((?:(?:@[^/]+|\.bin)/)?[^/.]+)[^/]*")
_SAMPLES = r"(?:fixtures_*|testdata)/"


def suspects(touches: Sequence[Touch]) -> list[Touch]:
    return [t for t in touches if t.op == "add" and "node_modules/" in t.path]


def switches(case: Case, touch: Touch) -> Iterator[Switch]:
    path = touch.path
    for match in _PACKAGE.finditer(path):
        if _is_found(case, path[: match.end()], path[: match.start()], match[1]):
            yield stands_in("dependencies", match[1])
            return


@lru_cache(maxsize=8)  # a package's files come one after another
def _is_found(case: Case, package: str, holder: str, name: str) -> bool:
    """Beside old files, or under a name that a manifest asks for."""
    if existed(case, package) or re.search(_SAMPLES, package):
        return False
    is_old = not holder or existed(case, holder.removesuffix("/"))
    return is_old or name in dependencies_at(case, package, "package.json".__eq__)
