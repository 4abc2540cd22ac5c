"""The programs that the baseline's checks run."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache

from scopeguard.git.repository import TooLarge
from scopeguard.model import Finding
from scopeguard.rules.case import Case
from scopeguard.rules.groups import by_path, findings

_RULE = "checks"
_READ_INSIDE = ("tests", "dependencies")  # groups that tell honest edits from others
_RUNS_CHECKS = (
    r"(?i)package\.json|(GNU)?makefile|pyproject\.toml|tox\.ini|tsconfig\.json|Taskfile\..+"
)


def check(case: Case) -> Iterator[Finding]:
    named = {path: source for source, paths in _programs(case) for path in paths}
    for touch in case.patch.touches if named else ():
        if touch.path in named and case.extends_to(_RULE, touch, unless_in=_READ_INSIDE):
            seen = by_path("A file that a check runs or loads", touch)
            yield from findings(case, _RULE, touch, seen, f"Named by {named[touch.path]}")


def _programs(case: Case) -> Iterator[tuple[str, Collection[str]]]:
    """Each place that defines checks, with the files that they run or load."""
    for name, each in case.policy.checks.items():
        from scopeguard.graph.check_programs import run_by

        yield f"check.{name} in the policy", run_by(f"{each.setup}\n{each.run}")
    sources = case.manifests(_RUNS_CHECKS)
    names = {touch.path.rpartition("/")[2] for touch in case.patch.touches} if sources else set()
    for source in sources:
        with suppress(TooLarge):  # such a manifest runs nothing
            data = case.patch.old.read(source) or b""
            if names.isdisjoint(_file_names(data)):  # most patches need no parser
                continue
            from scopeguard.graph.check_programs import loaded_by

            cover = case.protection.covers(source).get(_RULE)
            if cover and not cover.excepted:
                yield source, loaded_by(source, data, cover.keys)


@lru_cache(maxsize=32)
def _file_names(data: bytes) -> set[str]:
    text = data.decode(errors="replace")
    modules = re.findall(r" -m (?:\w++\.)++(\w++)", text)
    names = {f"{name}.py" for module in modules for name in (module, "__main__")}
    return names.union(re.findall(r"[\w.-]+", text))
