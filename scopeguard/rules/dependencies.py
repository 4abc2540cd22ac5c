"""`dependencies`: new code from outside, or the same name from a new place."""

from collections.abc import Iterator
from contextlib import suppress

from scopeguard.content import Observation, Unreadable
from scopeguard.content.references import pip_includes
from scopeguard.git.repository import TooLarge
from scopeguard.model import SUBMODULE, TREE, Finding, Touch
from scopeguard.rules.case import Case
from scopeguard.rules.groups import by_path, check_group, findings, sides, unreadable

_RULE = "dependencies"
_NOUN = "A dependency file"
_REQUIREMENTS = r"(?i)(?=.*\.(txt|in)$).*(requirements|constraints).*|requirements"


def check(case: Case) -> Iterator[Finding]:
    yield from check_group(case, _RULE, _NOUN, _read_manifest)
    yield from _check_included(case)
    for touch in case.patch.direct:
        if SUBMODULE in (touch.old_mode, touch.new_mode) and case.extends_to(_RULE, touch):
            seen = by_path("A submodule", touch)
            yield from findings(case, _RULE, touch, seen, "Every submodule is a dependency")


def _read_manifest(case: Case, touch: Touch) -> list[Observation] | None:
    if not touch.is_file or touch.ops <= case.policy.groups[_RULE].permit:
        return None
    from scopeguard.content.dependencies import review

    return _splits_go_module(case, touch) + review(touch.path, *sides(case, touch))


def _splits_go_module(case: Case, touch: Touch) -> list[Observation]:
    if touch.op != "add" or not touch.path.endswith("/go.mod"):
        return []
    old = case.patch.old
    directory = old.entry(touch.path.removesuffix("/go.mod"))
    files = old.trees.files(directory.id) if directory.mode == TREE else ()
    if any(path.endswith("_test.go") for path, _ in files):
        return [Observation("A new module takes the tests below it out of `go test ./...`.")]
    return []


def _check_included(case: Case) -> Iterator[Finding]:
    """Files that pip reads through `-r` or `-c`, under a name that no pattern knows."""
    included = _included(case)
    for touch in case.patch.touches if included else ():
        if touch.path not in included or not case.extends_to(_RULE, touch):
            continue
        try:
            seen = _read_manifest(case, touch)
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
