"""The configuration of pre-commit, pre-commit.ci and prek."""

import re
from collections.abc import Iterator
from typing import Any

from scopeguard.formats.document import Document
from scopeguard.formats.tree import ABSENT, leaves, value_at
from scopeguard.model import Observation
from scopeguard.settings.changes import Change, changes
from scopeguard.settings.pipelines import refs
from scopeguard.settings.pipelines.baseline import Baseline
from scopeguard.settings.wording import observe

# A path would lead to the repository itself, whose tags the patch's author may be able to set.
REMOTE = re.compile(r"(?:https?|ssh|git)://|git@")
SCHEDULES = (ABSENT, "weekly", "monthly", "quarterly")


def review(was: Document, now: Document, baseline: Baseline) -> Iterator[Observation]:
    for change in changes(Change((), (), was.tree, now.tree), _is_harmless):
        seen = observe(change, was, now)
        match change.key:
            case ("repos", int(), "rev"):
                old = value_at(was.tree, change.old_key[:2])
                new = value_at(now.tree, change.new_key[:2])
                seen = seen._replace(kind=_move(old, new, baseline))
        yield seen


def _move(old: Any, new: Any, baseline: Baseline) -> refs.Move:
    """Between two versions of an item of `repos`."""
    if old.get("repo") != new.get("repo") or not REMOTE.match(str(new.get("repo"))):
        return "changed"
    move = refs.move(str(old.get("rev")), str(new.get("rev")))
    hooks = (str(value) for key, value in leaves(new) if key[-1:] == ("id",))
    return "upgrade" if move == "minor" and any(map(baseline.may_hold_hook, hooks)) else move


def _is_harmless(change: Change) -> bool:
    match change.key:
        case ("ci", "autoupdate_schedule"):
            return change.new in SCHEDULES
        case ("ci",):
            tables = [side for side in (change.old, change.new) if side is not ABSENT]
            return all(
                isinstance(table, dict) and list(table) == ["autoupdate_schedule"]
                for table in tables
            ) and _is_harmless(change.inside("autoupdate_schedule"))
        case ("repos", int(), "hooks", int(), "name" | "description"):
            return type(change.new) is str
    return False
