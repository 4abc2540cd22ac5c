"""A new `#if` line. What it encloses is for `conditionals.py`, in a new file as in an old one."""

import re

from scopeguard.suites.changes import Added, Change, Doubt, Inserted
from scopeguard.suites.edit import Edit


def prove(change: Change, edit: Edit) -> list[Doubt] | None:
    grammar = edit.language.grammar
    if not (isinstance(change, Added | Inserted) and grammar.conditional):
        return None
    line = change.new.code
    return [] if line.kind in grammar.comments and re.match(grammar.conditional, line.raw) else None
