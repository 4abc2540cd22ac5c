"""What a manifest, a lock file or a build file says, in the same terms for every ecosystem."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from scopeguard.formats.document import Key
from scopeguard.model import Lines

Major = tuple[float, float]  # (1, 0) for 1.x; (0, 3) for 0.3.x where that is a major version
UNBOUNDED: Major = (math.inf, 0)


class Span(NamedTuple):
    """The lowest and the highest major version that a requirement admits."""

    lowest: Major | None = None
    highest: Major = UNBOUNDED


# A manifest is data: what it says of dependencies can be picked out, and the rest is free.


@dataclass(frozen=True, slots=True)
class Requirement:
    name: str
    version: str = ""  # as written
    span: Span | None = None  # None: another file holds the version, and is judged for it
    source: str = ""  # empty for the default registry
    section: str = ""
    internal: bool = False  # a package of this same repository
    override: bool = False  # it overrules what other packages ask for
    at: Key = field(default=(), compare=False)


class Setting(NamedTuple):
    """Something that steers the installer, such as an extra index."""

    value: Any
    at: Key = ()


class Pin(NamedTuple):
    """One download that a lock file allows."""

    name: str
    version: str
    source: str = ""
    hash: str = ""
    internal: bool = False
    commit: str = ""  # one that only the lock file ties to the version, on a host with forks


class Manifest(NamedTuple):
    requirements: Sequence[Requirement] = ()
    settings: Mapping[str, Setting] = {}
    pins: Sequence[Pin] = ()  # a requirements file can hold hashes too
    name: Setting = Setting("")  # the project's own
    asks_for_itself: bool = False  # as in `dates[extra]`, which is not among the requirements
    lines: Callable[[Key], Lines | None] = lambda key: None


# A lock file is large, and two versions of it share nearly every entry.


class Choice(NamedTuple):
    """The version that a lock file takes for a range."""

    name: str
    wanted: str
    version: str


class LinkedCommand(NamedTuple):
    """A program that the installer links where scripts find it, on the lock file's word alone."""

    name: str
    target: str  # a file of the package


class Need(NamedTuple):
    """A lock file's word that one package depends on another."""

    user: str
    name: str


PROJECT = ""  # as a user: the installer checks this need against a manifest or a registry
ANY_PACKAGE = "*"  # as a user: the format does not say which


class Lock(NamedTuple):
    entries: Mapping[str, list[Any]] = {}  # as parsed, by package
    # Called only for the packages whose entries differ, which saves most of a large file's cost.
    read: Callable[[str, Any], Iterable[Pin]] = lambda name, pin: [pin]
    choices: Iterable[Choice] = ()
    settings: Mapping[str, Setting] = {}
    commands: Mapping[str, set[LinkedCommand]] = {}  # for each package that could have some
    # None where a package that nothing needs is never installed, as in go.sum.
    needs: Callable[[], Iterable[Need]] | None = None

    def pins(self, name: str) -> set[Pin]:
        return {pin for entry in self.entries.get(name, ()) for pin in self.read(name, entry)}


# A build file is a program, or as good as one: all of it counts, but for its version literals.

# What a literal is for: a dependency's version, the project's own, or something else as well.
Role = Literal["dependency", "own", "other"]
MAX_COPIES = 3  # how many times a version is followed from one variable into another


def combined(uses: Iterable[Role]) -> Role:
    """The role of a variable. With no use in sight, some tool may read it for any purpose."""
    role: Role | None = None
    for use in uses:
        if use == "other":
            return use
        role = use if role != "dependency" else role
    return role or "other"


class VersionLiteral(NamedTuple):
    name: str  # of the package, or of the variable that holds the version
    version: str
    span: Span | None = None  # None where only an exact version is safe: Maven, Gradle and NuGet
    # Asked only when the literal changes, because the answer may take reading other files.
    role: Callable[[], Role] = lambda: "dependency"
    is_package: bool = True


class Statement(NamedTuple):
    text: str  # all that it says, but for its version literals
    lines: Lines | None
    subject: str = ""
    literals: Sequence[VersionLiteral] = ()
    droppable: bool = False  # a library whose loss would break the build rather than a check
    hash: str = ""  # of the download that the file's one version stands for
