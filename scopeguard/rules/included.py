"""The files that requirements include."""

from collections.abc import Iterator
from contextlib import suppress

from scopeguard.errors import Unreadable
from scopeguard.git.repository import TooLarge
from scopeguard.graph.references import pip_includes
from scopeguard.model import Finding
from scopeguard.rules.case import Case
from scopeguard.rules.dependencies import read_manifest
from scopeguard.rules.groups import by_path, findings, unreadable

_RULE = "dependencies"
_NOUN = "A dependency file"
_REQUIREMENTS = r"(?i)(?=.*\.(txt|in)$).*(requirements|constraints).*|requirements"


def check(case: Case) -> Iterator[Finding]:
    """Files that pip reads through `-r` or `-c`, under a name that no pattern knows."""
    included = _included(case)
    for touch in case.patch.touches if included else ():
        if touch.path not in included or not case.extends_to(_RULE, touch):
            continue
        try:
            seen = read_manifest(case, touch)
        except (Unreadable, TooLarge) as error:
            seen = unreadable(_NOUN, touch, error)
        seen = by_path(_NOUN, touch) if seen is None else seen
        yield from findings(case, _RULE, touch, seen, f"Named by {included[touch.path]}")


def _included(case: Case) -> dict[str, str]:
    """Each file that the baseline's requirements include, to any depth, and what includes it."""
    old = case.patch.old
    pending = case.manifests(_REQUIREMENTS)
    pending += [f"{path}/{name}" for path in pending for name in old.names_in(path)]
    included: dict[str, str] = {}
    while pending:
        source = pending.pop()
        with suppress(TooLarge):  # no list of requirements is that long
            for target in pip_includes(source, old.read(source) or b""):
                if target not in included:
                    included[target] = source
                    pending.append(target)
    return included
