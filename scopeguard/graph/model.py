"""What readers find in a file, and the walk follows."""

from typing import Literal, NamedTuple

# How one file reaches another. The walk stops at the product on the first four.
#   runs      as a program                 imports   as a module
#   loads     as a runner's set-up         reads     as data
#   includes  as a part of itself          requires  as a list of requirements
EdgeKind = Literal["runs", "loads", "imports", "reads", "includes", "requires"]
STARTS = ("runs", "loads")

# A file that the roots of several rules reach belongs to the strictest, else to the first.
GRAPH_RULES = ("checks", "tests", "ci", "agent-config", "dependencies")

UNKNOWN = "*"  # stands in a word for what only a run could tell, and so makes it a glob


class Node(NamedTuple):
    """A file, a task in a file, or a glob; and what must be known to read it."""

    path: str
    key: tuple[str, ...] = ()  # ("scripts", "test")
    format: str = ""  # the reader, where the file's name does not tell
    directory: str | None = None  # where it runs, if not where it lies
    checks: tuple[str, ...] = ()  # in a manifest, the patterns of the keys that are about checks
    inputs: tuple[tuple[str, str], ...] = ()  # what a workflow gives the action that it calls


class Edge(NamedTuple):
    kind: EdgeKind
    target: Node
    label: str = ""  # how a chain shows the target, if not by its path: `npm run gate`


class Script(NamedTuple):
    """Code that stands inside another file, such as a workflow's step."""

    text: str
    directory: str
    language: str = "shell"
    variables: tuple[tuple[str, str], ...] = ()


class RunnerCall(NamedTuple):
    """A command that starts a test runner."""

    runner: str  # empty where the arguments are passed on to a task
    directory: str
    arguments: tuple[str, ...]


Step = Edge | Script | RunnerCall


class Standing(NamedTuple):
    """Why a path judges a patch."""

    rule: str
    chain: tuple[str, ...]
    key: tuple[str, ...] = ()
    by: EdgeKind | None = None  # the last edge; None for what a runner collects or tests lean on
