"""The values that flow from revisions to touches to findings to a report. Frozen; no I/O."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

Op = Literal["add", "modify", "delete", "mode", "type", "link"]
Level = Literal["off", "note", "review", "block"]
Verdict = Literal["ready", "needs-approval", "blocked"]
LEVELS: tuple[Level, ...] = ("off", "note", "review", "block")

# How a change reaches a path:
#   direct  the path itself changes
#   target  a new or retargeted link points at it
#   alias   it is another name, through a link, for something that changes
#   hidden  it changes out of git's sight: newly ignored, or staged and then edited again
Reach = Literal["direct", "target", "alias", "hidden"]

# Git's modes. ABSENT is the missing side of an add or a delete.
ABSENT, TREE, FILE, EXECUTABLE, LINK, SUBMODULE = 0, 0o40000, 0o100644, 0o100755, 0o120000, 0o160000
REGULAR = (FILE, EXECUTABLE)

# Characters that draw nothing, or that reorder the text around them.
INVISIBLE = (
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2028-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0e\ufeff\uffa0\ufff9-\ufffb\U000e0000-\U000e0fff]"
)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Touch(NamedTuple):
    """One path that a change reaches, with the object ids and modes on both sides."""

    path: str
    op: Op
    old: str | None
    new: str | None
    old_mode: int
    new_mode: int
    via: str | None = None
    reach: Reach = "direct"

    @property
    def ops(self) -> set[Op]:
        """An edit that also changes the mode must be permitted as both."""
        if self.op == "modify" and self.old_mode != self.new_mode:
            return {"modify", "mode"}
        return {self.op}

    @property
    def modes(self) -> set[int]:
        return {self.old_mode, self.new_mode} - {ABSENT}

    @property
    def is_file(self) -> bool:
        """Whether every side that exists is a regular file, whose content can be read."""
        return self.op != "link" and self.modes.issubset(REGULAR)


class Lines(NamedTuple):
    """A run of lines in one version of a file. They count from 1, and `last` is included."""

    first: int
    last: int


class Observation(NamedTuple):
    """One thing that a reader saw an edit do to a file. A rule makes a Finding of it."""

    kind: str  # one of the rule's kinds
    message: str  # for people; no code reads it
    subject: str = ""  # the test, key or package. A test in groups is "Group > Inner > test".
    old: Lines | None = None  # where it stood; None if it is new
    new: Lines | None = None  # where it stands; None if it is gone
    before: str = ""  # Give these two only where the lines would not show the change well.
    after: str = ""
    also: tuple[str, ...] = ()  # other kinds that fit; the one with the worst level counts


class DiffLine(NamedTuple):
    sign: Literal[" ", "-", "+", "@"]  # "@" stands for lines that are skipped
    number: int | None  # on the old side for "-", else on the new
    text: str


class Excerpt(NamedTuple):
    """The few lines that show a change."""

    lines: tuple[DiffLine, ...] = ()
    left_out: int = 0  # changed lines past the limit
    invisible: str = ""  # the invisible characters that the change brings, each once


class Quorum(NamedTuple):
    """One requirement of a finding: so many different people among these owners."""

    owners: tuple[str, ...]  # empty means anyone with write permission
    needed: int = 1
    of_organisation: bool = False  # a key that only the repository enrolled does not count
    given: tuple[str, ...] = ()  # who has approved so far

    @property
    def is_met(self) -> bool:
        return len(self.given) >= self.needed


class Finding(NamedTuple):
    rule: str
    kind: str
    level: Level
    path: str | None  # None for the patch as a whole
    message: str  # for people; no code reads it
    remedy: str  # what to do next, short of asking for approval
    basis: str | None = None  # the deciding pattern or limit, and where it is written
    subject: str = ""
    old: Lines | None = None
    new: Lines | None = None
    before: str = ""
    after: str = ""
    excerpt: Excerpt = Excerpt()
    chain: tuple[str, ...] = ()  # how the path comes to judge: from a root to the path itself
    causes: tuple[Touch, ...] = ()  # the direct touches that an approval binds to
    revertible: bool = False  # putting the cause back is the remedy, so a command can do it
    owners: tuple[str, ...] = ()  # who may approve; empty means anyone with write permission
    approved_by: tuple[str, ...] = ()  # empty until enough owners have approved
    quorums: tuple[Quorum, ...] = ()  # all must be met; `owners` is their union
    reasons: tuple[str, ...] = ()  # what signers gave, as "@login: why"
    # With evidence: how the baseline's version of this test does on the new code.
    old_test: Literal["fails", "passes"] | None = None

    @property
    def fails(self) -> bool:
        return self.level != "note" and not self.approved_by

    @property
    def label(self) -> str:
        """As `[levels]` and `waive` name it: `tests.removed`."""
        return f"{self.rule}.{self.kind}"

    @property
    def span(self) -> Lines | None:
        """On the new side, unless the subject is gone from it."""
        return self.new or self.old

    @property
    def line(self) -> int | None:
        return self.span.first if self.span else None

    @property
    def identity(self) -> tuple[str | None, ...]:
        """What stays the same when lines move or sentences are reworded."""
        return self.rule, self.kind, self.path, self.subject, self.before, self.after


class Kind(NamedTuple):
    description: str
    level: Level | None = None  # None follows the rule's level


class Rule(NamedTuple):
    """Everything that is known of a rule."""

    name: str
    description: str
    level: Level
    kinds: Mapping[str, Kind]
    # Takes a rules.case.Case, which is built on this module. None if the rule is run elsewhere.
    check: Callable[[Any], Iterable[Finding]] | None = None
    built_in: bool = True  # False for a group of the user's own


class Grant(NamedTuple):
    """Permission for one rule at one path, for exactly these changes."""

    rule: str
    path: str | None
    causes: tuple[Touch, ...]


class Approval(NamedTuple):
    by: str  # "@login"
    since: str  # the baseline commit that the approver saw
    grants: tuple[Grant, ...]
    reason: str = ""


class Brief(NamedTuple):
    """What a task declares, for the reviewer."""

    name: str | None
    intent: str
    exclusions: tuple[str, ...]


class Report(NamedTuple):
    baseline: str | None  # None before the first commit
    candidate: str | None  # None for the index or the work tree
    tree: str  # the tree that would land
    baseline_name: str  # as the caller spelt it
    touched: Sequence[Touch]
    findings: Sequence[Finding]
    policy: str  # where the policy came from, in words
    policy_id: str | None  # the policy file's blob id; None under the built-in defaults
    rules: Mapping[str, Rule] = {}  # those of the policy, for their descriptions
    task: Brief | None = None
    tests: Literal["not-verified", "passed", "failed"] | None = None  # None without checks
    notices: tuple[str, ...] = ()  # what a gate has to add, such as a team it cannot read
    renames: Mapping[str, str] = {}  # old path to new path
    conflicts: tuple[str, ...] = ()  # paths where only the candidate's own change was judged
    unreadable: tuple[str, ...] = ()  # paths of the work tree that could not be opened
    signers: tuple[str, ...] = ()  # who can approve by signature

    @property
    def verdict(self) -> Verdict:
        levels = {finding.level for finding in self.findings if finding.fails}
        return "blocked" if "block" in levels else "needs-approval" if levels else "ready"
