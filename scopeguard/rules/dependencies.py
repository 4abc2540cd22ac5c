"""`dependencies`: new code from outside, or the same name from a new place."""

from collections.abc import Iterator

from scopeguard.model import SUBMODULE, TREE, Finding, Kind, Observation, Rule, Touch
from scopeguard.policy.terms import GROUP_KINDS
from scopeguard.rules.case import Case
from scopeguard.rules.groups import by_path, check_group, findings, sides

_RULE = "dependencies"
_NOUN = "A dependency file"


def check(case: Case) -> Iterator[Finding]:
    yield from check_group(case, _RULE, _NOUN, read_manifest)
    for touch in case.patch.direct:
        if SUBMODULE in (touch.old_mode, touch.new_mode) and case.extends_to(_RULE, touch):
            seen = by_path("A submodule", touch)
            yield from findings(case, _RULE, touch, seen, "Every submodule is a dependency")


def read_manifest(case: Case, touch: Touch) -> list[Observation] | None:
    if not touch.is_file or touch.ops <= case.policy.groups[_RULE].permit:
        return None
    from scopeguard.dependencies import review

    return _splits_go_module(case, touch) + review(touch.path, *sides(case, touch))


def _splits_go_module(case: Case, touch: Touch) -> list[Observation]:
    if touch.op != "add" or not touch.path.endswith("/go.mod"):
        return []
    old = case.patch.old
    directory = old.entry(touch.path.removesuffix("/go.mod"))
    files = old.trees.files(directory.id) if directory.mode == TREE else ()
    if any(path.endswith("_test.go") for path, _ in files):
        return [
            Observation("hidden", "A new module takes the tests below it out of `go test ./...`.")
        ]
    return []


RULE = Rule(
    name=_RULE,
    description="Dependencies run with the project's own rights.",
    level="review",
    kinds={
        **GROUP_KINDS,
        "new": Kind("A dependency was added."),
        "major": Kind("A dependency moves to a later major version."),
        "source": Kind("A dependency comes from another place, or has other content."),
        "minor": Kind("A dependency was dropped, or moves within its major version.", "note"),
    },
    check=check,
)
