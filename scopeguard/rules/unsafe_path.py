"""`unsafe-path`: a new name that some checkout would confuse, refuse or be harmed by."""

import re
from collections.abc import Iterator
from functools import cache

from scopeguard.git.patch import Patch
from scopeguard.model import TREE, Finding, Kind, Observation, Rule
from scopeguard.patterns import fold
from scopeguard.rules.case import Case

_DEVICES = r"con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[1-9\xb9\xb2\xb3]"
# Nearly every path is made of names like these, which no system objects to.
_ORDINARY = rf"(?ai)(?:(?!(?:{_DEVICES}|\.git)\b)[\w.@+-]++(?<!\.)/?)++"
_NOT_ON_WINDOWS = rf'(?i)[<>:"|?*\\\x00-\x1f]|[. ]\Z|\A(?:{_DEVICES}) *(?:\.|\Z)'
# NTFS ignores trailing dots, spaces and :streams, and HFS+ ignores these invisible characters.
_DANGEROUS = r"(?i)(^|[/\\])(\.\.?|(\.git|git~1)[. ]*(:[^/]*)?)([/\\]|\Z)"
_INVISIBLE = "[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]"


def check(case: Case) -> Iterator[Finding]:
    patch = case.patch
    added = [touch for touch in patch.direct if touch.op == "add"]
    if not added:
        return
    ordinary, twins = re.compile(_ORDINARY).fullmatch, cache(lambda d: _twins(patch, d))
    for touch in added:
        if ordinary(touch.path) and not patch.confusable:
            continue
        if re.search(_DANGEROUS, re.sub(_INVISIBLE, "", touch.path)):
            message = "The path holds .. or .git, so a checkout could write outside the work tree."
            yield case.finding("unsafe-path", touch, Observation("dangerous", message), "Rename it")
            continue
        for directory, name in _new_names(patch, touch.path):
            if re.search(_NOT_ON_WINDOWS, name):
                seen = Observation("windows", f"Windows cannot hold the name '{name}'.", name)
            elif directory in patch.confusable and name in twins(directory):
                message = (
                    f"'{name}' and '{twins(directory)[name]}' are one name on macOS or Windows."
                )
                seen = Observation("twin", message, name)
            else:
                continue
            yield case.finding("unsafe-path", touch, seen, "Rename it")
            break


def _new_names(patch: Patch, path: str) -> Iterator[tuple[str, str]]:
    """Each name that the patch brings, with its directory. An old directory is not its fault."""
    while path:
        path, slash, name = path.rpartition("/")
        yield path + slash, name
        if patch.old.entry(path).mode == TREE:
            return


def _twins(patch: Patch, directory: str) -> dict[str, str]:
    """For each name in a directory that has one, another that folds alike."""
    first: dict[str, str] = {}
    twins = {}
    for name in patch.new.trees.entries(patch.new.entry(directory.removesuffix("/")).id):
        if (other := first.setdefault(fold(name), name)) != name:
            twins[name], twins[other] = other, name
    return twins


RULE = Rule(
    name="unsafe-path",
    description="Some checkouts confuse, refuse or are harmed by certain names.",
    level="review",
    kinds={
        "dangerous": Kind("A checkout could write outside the work tree.", "block"),
        "windows": Kind("Windows cannot hold the name."),
        "twin": Kind("Two names are one on macOS or Windows."),
    },
    check=check,
)
