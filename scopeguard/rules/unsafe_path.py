"""`unsafe-path`: a new name that some checkout would confuse, refuse or be harmed by."""

import re
from collections.abc import Iterator

from scopeguard.git.patch import Patch
from scopeguard.model import TREE, Finding, Touch
from scopeguard.patterns import fold
from scopeguard.rules.case import Case

# NTFS ignores trailing dots, spaces and :streams, and HFS+ ignores these invisible characters.
_INVISIBLE = "[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]"
_DANGEROUS = r"(?i)(^|[/\\])(\.\.?|(\.git|git~1)[. ]*(:[^/]*)?)([/\\]|\Z)"
_NOT_ON_WINDOWS = (
    r'(?i)[<>:"|?*\\\x00-\x1f]|[. ]\Z'
    r"|\A(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9\xb9\xb2\xb3]) *(\.|\Z)"
)


def check(case: Case) -> Iterator[Finding]:
    added = [touch for touch in case.patch.direct if touch[1] == "add"]
    if not added:
        return
    names = _NewNames(case.patch)
    dangerous = re.compile(_DANGEROUS).search
    for touch in added:
        if dangerous(touch.path if touch.path.isascii() else re.sub(_INVISIBLE, "", touch.path)):
            message = "The path holds .. or .git, so a checkout could write outside the work tree."
            yield _finding(case, touch, message)._replace(level="block")
        elif fault := names.fault(touch.path):
            yield _finding(case, touch, fault)


def _finding(case: Case, touch: Touch, message: str) -> Finding:
    return case.finding("unsafe-path", touch, message, "Rename it")


class _NewNames:
    """Looks only at the names that a patch brings, not at old directories above them."""

    def __init__(self, patch: Patch) -> None:
        self._patch = patch
        self._not_on_windows = re.compile(_NOT_ON_WINDOWS).search
        self._directories: dict[str, str | None] = {"": None}
        self._collisions: dict[str, dict[str, list[str]]] = {}

    def fault(self, path: str) -> str | None:
        parent, _, name = path.rpartition("/")
        if self._not_on_windows(name):
            return f"Windows cannot hold the name '{name}'."
        if twins := self._colliding(parent).get(fold(name)):
            other = next(twin for twin in twins if twin != name)
            return f"'{name}' and '{other}' are one name on macOS or Windows."
        if parent not in self._directories:
            is_new = self._patch.old.entry(parent).mode != TREE
            self._directories[parent] = self.fault(parent) if is_new else None
        return self._directories[parent]

    def _colliding(self, directory: str) -> dict[str, list[str]]:
        if directory not in self._collisions:
            by_spelling: dict[str, list[str]] = {}
            for name in self._patch.new.trees.entries(self._patch.new.entry(directory).id):
                by_spelling.setdefault(fold(name), []).append(name)
            self._collisions[directory] = {k: v for k, v in by_spelling.items() if len(v) > 1}
        return self._collisions[directory]
