"""Code that is added, or moved, where an old ignore rule covers it. Linters then skip it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from scopeguard.git.ignore import IgnoreRules
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import Observation, Touch
from scopeguard.rules.case import Case
from scopeguard.rules.switches.shared import Switch, directory_of

# The languages whose usual linters and formatters heed ignore files.
ENDINGS = (".py", ".pyi", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")


def suspects(touches: Sequence[Touch]) -> list[Touch]:
    return [t for t in touches if t.op == "add" and t.path.endswith(ENDINGS)]


def switches(case: Case, touch: Touch) -> Iterator[Switch]:
    old, new, path = case.patch.old, case.patch.new, touch.path
    if not _is_ignored(old, path) or not _is_ignored(new, path):
        return
    origin = next((was for was, now in case.patch.renames.items() if now == path), None)
    directory = directory_of(path)
    # Built or vendored code that is tracked in spite of the rule may gain a file.
    peers = [origin] if origin else [directory + name for name in old.names_in(directory)]
    if not any(each.endswith(ENDINGS) and _is_ignored(old, each) for each in peers):
        message = "An ignore rule covers this file, so linters skip it."
        yield "checks", Observation("hidden", message, path)


def _is_ignored(side: Snapshot, path: str) -> bool:
    return any(_rules(side, name).ignores(path, False) for name in (".gitignore", ".ignore"))


@lru_cache(maxsize=4)
def _rules(side: Snapshot, name: str) -> IgnoreRules:
    return IgnoreRules(lambda gitignore: side.read(directory_of(gitignore) + name), [])
