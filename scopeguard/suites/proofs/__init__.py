"""One harmless kind of change a file.

A proof takes a change and its edit. It gives None if the change is not of its kind, no doubts if
the change is harmless, and otherwise its doubts. A change that no proof takes needs review.
"""

from collections.abc import Callable

from scopeguard.suites.changes import Change, Doubt
from scopeguard.suites.edit import Edit
from scopeguard.suites.proofs import (
    conditional,
    followed_import,
    moved_test,
    new_declaration,
    new_import,
    new_row,
    new_step,
    prose,
    provided_row,
    release,
    types,
    unused,
)

PROOFS: tuple[Callable[[Change, Edit], list[Doubt] | None], ...] = (
    prose.prove,
    types.prove,
    conditional.prove,
    new_import.prove,
    release.prove,
    new_declaration.prove,
    provided_row.prove,
    new_row.prove,
    new_step.prove,
    followed_import.prove,
    unused.prove,
    moved_test.prove,
)


def doubts_about(change: Change, edit: Edit) -> list[Doubt] | None:
    return next((found for prove in PROOFS if (found := prove(change, edit)) is not None), None)
