"""What a patch does to a test file. The list of changes is the report."""

from dataclasses import dataclass
from typing import NamedTuple

from scopeguard.suites.syntax.code import Code
from scopeguard.suites.units import Unit


@dataclass(eq=False)
class Added:
    """A declaration, in a file, group or class."""

    new: Unit


@dataclass(eq=False)
class Inserted:
    """A step among old ones, or a row."""

    new: Unit
    last_old: Unit | None  # the block's last statement that was there before


@dataclass(eq=False)
class Removed:
    old: Unit
    block: Code | None  # what became of the block that held it


@dataclass(eq=False)
class Modified:
    """Apart from the blocks and tables in it, whose changes are listed by themselves."""

    old: Unit
    new: Unit
    old_holes: list[Code]
    new_holes: list[Code]


@dataclass(eq=False)
class Enclosed:
    """An old step now stands inside a new one, such as an `if`, a `try` or a `with`."""

    old: Unit
    new: Unit


@dataclass(eq=False)
class Renamed:
    """A test or a group, in its place."""

    old: Unit
    new: Unit


@dataclass(eq=False)
class Moved:
    """To another place in its block, or, for a test, to another group or file."""

    old: Unit
    new: Unit
    reordered: bool = False


Change = Added | Inserted | Removed | Modified | Enclosed | Renamed | Moved


class Doubt(NamedTuple):
    """Why a change is not proven harmless."""

    message: str
    code: Code | None = None  # in the new version, if less than the whole change is at fault
    kinds: tuple[str, ...] = ()  # if they are not those of the change
