"""The configuration of pre-commit, pre-commit.ci and prek."""

import re
from collections.abc import Iterator

from scopeguard.formats.document import Document
from scopeguard.formats.tree import ABSENT, value_at
from scopeguard.model import Observation
from scopeguard.settings.changes import Change, changes
from scopeguard.settings.pipelines import refs
from scopeguard.settings.wording import observe

# A path would lead to the repository itself, whose tags the patch's author may be able to set.
REMOTE = re.compile(r"(?:https?|ssh|git)://|git@")
SCHEDULES = (ABSENT, "weekly", "monthly", "quarterly")


def review(was: Document, now: Document) -> Iterator[Observation]:
    for change in changes(Change((), (), was.tree, now.tree), _is_harmless):
        seen = observe(change, was, now)
        match change.key:
            case ("repos", int(), "rev"):
                old_source = value_at(was.tree, (*change.old_key[:2], "repo"))
                source = value_at(now.tree, (*change.new_key[:2], "repo"))
                if source == old_source and REMOTE.match(str(source)):
                    seen = seen._replace(kind=refs.move(str(change.old), str(change.new)))
        yield seen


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
