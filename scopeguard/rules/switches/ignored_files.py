"""Code that is added, or moved, where an old ignore rule covers it. Linters then skip it."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from scopeguard.git.ignore import IgnoreRules
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import Observation, Touch
from scopeguard.patterns import fold
from scopeguard.rules.case import Case
from scopeguard.rules.switches.shared import Switch, directory_of

# The languages whose usual linters and formatters heed ignore files.
ENDINGS = (".py", ".pyi", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")


def suspects(touches: Sequence[Touch]) -> list[Touch]:
    return [t for t in touches if t.op == "add" and t.path.endswith(ENDINGS)]


def switches(case: Case, touch: Touch) -> Iterator[Switch]:
    patch, path = case.patch, touch.path
    if not _was_ignored(case, path) or not _is_ignored(patch.new, path):
        return
    origin, directory = patch.renamed_from.get(path), directory_of(path)
    # Built or vendored code that is tracked in spite of the rule may gain a file.
    peers = [origin] if origin else [directory + name for name in patch.old.names_in(directory)]
    if not any(each.endswith(ENDINGS) and _was_ignored(case, each) for each in peers):
        message = "An ignore rule covers this file, so linters skip it."
        yield "checks", Observation("hidden", message, path)


def _was_ignored(case: Case, path: str) -> bool:
    return any(rules.ignores(path, False) for rules in _old_rules(case))


def _is_ignored(side: Snapshot, path: str) -> bool:
    return any(rules.ignores(path, False) for rules in _new_rules(side))


@lru_cache(maxsize=1)
def _old_rules(case: Case) -> list[IgnoreRules]:
    """Opening only the directories that have such a file saves a quarter of a large move."""
    present = {fold(path) for path in case.graph.surveyed}
    return _rules(lambda path: case.patch.old.read(path) if fold(path) in present else None)


@lru_cache(maxsize=1)
def _new_rules(side: Snapshot) -> list[IgnoreRules]:
    return _rules(side.read)


def _rules(read: Callable[[str], bytes | None]) -> list[IgnoreRules]:
    def named(name: str) -> IgnoreRules:
        return IgnoreRules(lambda gitignore: read(directory_of(gitignore) + name), [])

    return [named(".gitignore"), named(".ignore")]
