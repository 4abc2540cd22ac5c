"""A tear-down only lets go of the test's own fields, after all that it did before."""

import re

from scopeguard.suites.changes import Added, Change, Doubt, Inserted
from scopeguard.suites.edit import Edit
from scopeguard.suites.proofs.fresh_names import is_extended
from scopeguard.suites.units import Unit

_HOOK = "tearDown"
# Other hooks run later still, and could look at the field.
_LATER_HOOKS = rb"@after\b|[\[,\\]\s*After\b"


def prove(change: Change, edit: Edit) -> list[Doubt] | None:
    if isinstance(change, Added) and _is_tear_down(change.new, edit):
        hook, steps = change.new, change.new.children
        # Without this first step, it would take the place of the inherited one.
        if not steps or steps[0].code.text != f"parent::{_HOOK}();":
            return None
        steps = steps[1:]
    elif isinstance(change, Inserted) and (parent := change.new.parent):
        hook, steps = parent, [change.new]
        is_last = change.last_old is None or change.last_old.end <= change.new.start
        if not (is_last and _is_tear_down(hook, edit)):
            return None
    else:
        return None
    if hook.parent is None or is_extended(hook.parent, edit):
        return None
    return [] if all(_only_releases(step, edit) for step in steps) else None


def _is_tear_down(unit: Unit, edit: Edit) -> bool:
    if unit.role != "hook" or unit.name != _HOOK or unit.marks:
        return False
    return sum(each.name == _HOOK for each in edit.new.units(unit.block)) == 1


def _only_releases(step: Unit, edit: Edit) -> bool:
    fields = step.core.parts("releases")
    users = (edit.project.old.tests_mentioning(field.text).values() for field in fields)
    return bool(fields) and not any(re.search(_LATER_HOOKS, t) for texts in users for t in texts)
