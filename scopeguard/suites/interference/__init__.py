"""One lint for new code, in a new file or an old one: direct changes to what old tests share.

It claims no more. What a function in another file does, when new code calls it, is for `verify`.
"""

from collections.abc import Callable, Iterator

from scopeguard.suites.changes import Doubt
from scopeguard.suites.interference import calls, writes
from scopeguard.suites.interference.undoing import Undoing
from scopeguard.suites.names import Names
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.words import words_in


def lint(
    regions: list[Code], names: Names, alone: bool = False, counts: Callable[[Code], bool] = bool
) -> Iterator[Doubt]:
    """The file is `alone` if its runner gives it modules and globals of its own.

    Only the writes that `counts` accepts are examined, since all of a large module's take seconds.
    """
    undoing = Undoing(names, alone)
    for region in regions:
        yield from writes.check(region, undoing, counts)
        yield from calls.check(region, undoing)
    for statement in names.file.damaged:
        if any(region.holds(statement) for region in regions) and _may_hide(statement, names):
            yield Doubt("This new code does not parse.", statement, ("unread", "interference"))


def _may_hide(statement: Code, names: Names) -> bool:
    """Inside a function, text that does not parse is harmless unless it has a suspect's words."""
    if statement.enclosing("function") is None:
        return True
    errors = (code.raw for code in statement.walk() if code.node.is_error)
    is_watched = not calls.watched_words(names.language).isdisjoint(words_in(statement.raw))
    return is_watched or any(b"=" in text for text in errors)
