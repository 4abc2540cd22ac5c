"""Makefiles, as `targets`, `variables` and `settings`: the lines that bear on every recipe.

Nothing is evaluated: both branches of a condition count, and a computed name becomes a glob.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document, Key
from scopeguard.formats.entries import SETTINGS, Entries
from scopeguard.formats.make_names import globs
from scopeguard.formats.text import MAX_DEPTH, TOO_DEEP, decode
from scopeguard.model import Lines

MAX_BYTES = 2**20
MAX_WORK = 20_000_000  # characters that rules, conditions and computed names may multiply to
JOINT = "\v"  # white space that marks where a backslash joined two lines
MODIFIERS = r"((?:(?:export|override|private)\s+)*+)"
ASSIGNMENT = re.compile(MODIFIERS + r"((?:[^\s:=+?!#]|[+?!](?!=))++)\s*+(?::{1,3}|[+?!])?=(.*)")
DEFINE = re.compile(MODIFIERS + r"define\s+([^\s:=+?!]+)")
CONDITION = re.compile(r"(ifn?eq|ifn?def|else|endif)(?![\w-])")
DIRECTIVE = re.compile(r"(?:[-s]?include|export|unexport|undefine|vpath|-?load)(?:\s+[^\s:]|$)")
CALL = r"\$\((?:[^()]|\([^()]*+\))*+\)"
RULE = re.compile(rf"((?:{CALL}|[^:])++):(.*)")
# Variables that act on every recipe without being named in one.
AMBIENT = re.compile(
    r"SHELL|\.\w+|\w*MAKE\w*|V?PATH|HOME|CI|PYTHON[A-Z]+|GOFLAGS|RUSTFLAGS|NODE_OPTIONS|.*\$.*"
)
EVAL = re.compile(r"\$[({]eval\b")  # can rewrite any rule or variable
# Outside a recipe these run as the file is read, whichever target is asked for.
RUNS_AT_ONCE = re.compile(r"\$[({](?:shell|file|guile)\s|\$[({]call\s++shell|^[^=]*!=")
LOOKS_ONLY = re.compile(
    r"\$\(shell\s++(?:git (?:describe|rev-parse|rev-list|log|ls-files)|go (?:env|list)|command -v"
    r"|date|pwd|uname|nproc|whoami|id|which|cat|ls|find|echo|basename|dirname)"
    r"(?:\s(?!-(?:delete|exec|ok|fls|fprint|-output|toolexec|w\b))|2>\s?/dev/null|[^\s;&|<>`$()])*+\)"
)
COMPUTED_REFERENCE = re.compile(r"\$[({]\w*+\$")
EXPORT_ALL = re.compile(r"\.EXPORT_ALL_VARIABLES|(?:^|; )export$")
SPECIAL_TARGET = re.compile(r"\.(?!DEFAULT$)[A-Z_]+")


class Makefile(Entries):
    """Each line of an entry is led by the conditions that it stands under."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.where = Lines(1, 1)  # of the line that is being read
        self.values: dict[str, list[str]] = defaultdict(list)
        self.calls: dict[str, list[str]] = defaultdict(list)  # prerequisites and `$(MAKE)` goals
        self.prerequisites: dict[str, list[str]] = defaultdict(list)  # under no condition
        self.indirect: set[str] = set()  # targets that set variables, or call Make again
        self.ambient: set[str] = set()
        self.conditions: list[str] = []
        self.work = 0
        self.rule: list[str] = []  # the targets whose recipe is being read
        lines = self.joined_lines(text)
        for line in lines:
            if line.startswith("\t") and self.rule:
                self.read_recipe(line.strip())
            elif define := DEFINE.match(line.strip()):
                first, whole = self.where.first, "\n".join([line, *_body(lines)])
                self.where = Lines(first, self.where.last)
                self.assign(define, whole, "*")
            elif words := re.sub(r"(?<!\\)#.*", "", line).split():
                self.read(" ".join(words))
                if _acts_at_once(line):
                    self.keep(SETTINGS, line)
        if self.conditions:
            raise Unreadable("It cannot be parsed as a Makefile: an `endif` is missing.")
        # The catch-all `%` is left out, or every target would seem to use it.
        computed = (name for name in self.targets if set(name) & {*"$%*"} and name != "%")
        self.computed = {name: self.expand(name) for name in computed}

    def joined_lines(self, text: str) -> Iterator[str]:
        last = 0
        for line in re.sub(r"(?<!\\)((?:\\\\)*+)\\\n[ \t]*", rf"\1{JOINT}", text).split("\n"):
            self.where = Lines(last + 1, last + 1 + line.count(JOINT))
            last = self.where.last
            yield line

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > MAX_WORK:
            raise Unreadable("Its rules and variables expand past the size limit.")

    def keep(self, entry: Key, line: str, at_start: bool = False) -> None:
        line = "; ".join([*self.conditions, line])
        self.spend(len(line) + 100)
        self.add(entry, line, self.where, at_start)

    def expand(self, text: str) -> list[str]:
        names = globs(text, self.values)
        self.spend(sum(len(name) + 10 for name in names))
        return names

    def read(self, line: str) -> None:
        if assignment := ASSIGNMENT.match(line):
            self.assign(assignment, line, assignment[3])
        elif condition := CONDITION.match(line):
            self.read_condition(condition[1], line)
        elif not DIRECTIVE.match(line) and (rule := RULE.match(line)):
            self.read_rule(rule[1], rule[2])
        else:
            self.keep(SETTINGS, line)
            self.rule = []

    def assign(self, match: re.Match[str], line: str, value: str) -> None:
        modifiers, name = match[1], match[2]
        self.keep(("variables", name), line)
        self.values[name].append(value)
        if "export" in modifiers or AMBIENT.fullmatch(name) or _acts_at_once(line):
            self.ambient.add(name)
        self.rule = []

    def read_condition(self, word: str, line: str) -> None:
        if word.startswith("if"):
            self.conditions.append(line)
            if len(self.conditions) > MAX_DEPTH:
                raise Unreadable(TOO_DEEP)
        elif not self.conditions:
            raise Unreadable(f"It cannot be parsed as a Makefile: `{word}` has no `if`.")
        elif word == "else":
            self.conditions[-1] += f" {line}"
        else:
            self.conditions.pop()

    def read_rule(self, names: str, rest: str) -> None:
        self.rule = re.findall(rf"(?:{CALL}|\S)+", names.removesuffix("&"))
        for name in self.rule:
            if name == ".PHONY":
                # Without it, a directory named `test` makes `make test` do nothing.
                for phony in rest.split():
                    self.keep(("targets", phony), ".PHONY", at_start=True)
            elif SPECIAL_TARGET.fullmatch(name):
                self.keep(SETTINGS, f"{name}:{rest}")
            else:
                self.keep(("targets", name), f"{name}:{rest}")
                if "%" not in name and not name.startswith(".") and "=" not in rest:
                    self.offer_default(name, self.where)
                self.calls[name].append(rest)
                if set(rest) & {*"=;"} or rest.startswith(":"):
                    self.indirect.add(name)
                elif not self.conditions:
                    self.prerequisites[name] += rest.split()

    def read_recipe(self, line: str) -> None:
        # Make expands a recipe's comments too, and a shell's comment ends where its line does.
        if not line or (line.startswith("#") and "$" not in line and JOINT not in line):
            return
        for name in self.rule:
            self.keep(("targets", name), line)
            if goals := re.findall(r"(?:\bmake|MAKE[)}])\s([^&|;]*)", line):
                self.calls[name] += goals
                self.indirect.add(name)

    def needs(self, entry: Key) -> list[Key]:
        name = str(entry[-1])
        if entry[0] != "targets" or name in self.indirect:
            return []
        return [("targets", goal) for goal in self.prerequisites.get(name, [])]

    def uses(self, entry: Key) -> Iterator[Key]:
        kind, name = entry[0], str(entry[-1])
        if kind == "settings":
            lines = self.settings
            yield "targets", "Makefile"  # a rule that remakes the file runs before any other
            yield from (("variables", variable) for variable in self.ambient)
        else:
            lines = (self.targets if kind == "targets" else self.variables).get(name, [])
        if any(COMPUTED_REFERENCE.search(line) or EXPORT_ALL.search(line) for line in lines):
            yield ("variables",)
        for word in set(re.findall(r"[\w.-]+", " ".join(lines))) & self.variables.keys():
            yield "variables", word
        if kind == "targets":
            yield ("settings",)
            # A prerequisite of which nothing is known is most likely a list of source files.
            goals = set(self.expand(" ".join(self.calls.get(name, [])))) - {"*"}
            for goal in {name, *goals}:
                yield from (("targets", target) for target in self.rules_for(goal))

    def rules_for(self, goal: str) -> Iterator[str]:
        if "*" in goal:
            self.spend(10 * len(self.targets) + 1000)
            yield from (target for target in self.targets if fnmatchcase(target, goal))
        yield goal
        for target, patterns in self.computed.items():
            self.spend(10 * len(patterns) + 10)
            if any(fnmatchcase(goal, glob) for glob in patterns):
                yield target


def _acts_at_once(line: str) -> bool:
    return bool(EVAL.search(line) or RUNS_AT_ONCE.search(LOOKS_ONLY.sub("", line)))


def _body(lines: Iterator[str]) -> Iterator[str]:
    """The lines up to the `endef` that closes a `define`."""
    depth = 1
    for line in lines:
        if not line.startswith("\t"):
            depth += bool(DEFINE.match(line.strip())) - bool(re.match(r"\s*endef(?!\S)", line))
        if depth == 0:
            return
        yield line
    raise Unreadable("It cannot be parsed as a Makefile: an `endef` is missing.")


def documents(data: bytes) -> list[Document]:
    return [Makefile(decode(data, MAX_BYTES)).document()]
