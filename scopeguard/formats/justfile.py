"""Justfiles, with the keys of a Makefile: a recipe or an alias is one of the `targets`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document, Key
from scopeguard.formats.entries import SETTINGS, Entries
from scopeguard.formats.text import decode, shorten
from scopeguard.model import Lines

MAX_BYTES = 2**20
NAME = r"[A-Za-z_][\w-]*+"
STRING = (
    r'''```.*?```|"""(?:[^\\]|\\.)*?"""|'{3}.*?'{3}'''
    r"""|(?!```)`[^`]*+`|(?!"{3})"(?:[^"\\]|\\.)*+"|(?!'{3})'[^']*+'"""
)
TOKEN = re.compile(rf"(?s)(?P<comment>#[^\n]*+)|{STRING}|\\\n|[\w-]++|[ \t]++|.")
# The indented lines below a recipe's first line, and the blank ones among them.
BODY = re.compile(r"(?:\n*+[ \t][^\n]*+\n)*+")
# Text in which no string inside `{{ }}` goes on past its line. One that did could hide recipes.
SHORT_STRING = r"""'(?!'')[^'\n]*+'|"(?!"")(?:[^"\\\n]|\\.)*+"|`(?!``)[^`\n]*+`"""
FILLED_IN = r"\{\{(?:(?!f['\"])(?:" + SHORT_STRING + r"""|\}(?!\})|\\\n|[^'"`}#\n]))*+\}\}"""
CLOSED = re.compile(r"(?:\{{4}|" + FILLED_IN + r"|(?!\{\{)[\s\S])*+")
ASSIGNMENT = re.compile(rf"(?P<modifiers>(?:(?:export|eager) )*)(?P<name>{NAME}) ?:=")
ALIAS = re.compile(rf"alias (?P<name>{NAME}) ?:= ?(?P<target>.*)")
SETTING = re.compile(r"(?:set|import|mod|unexport)\??[ '\"]")
RECIPE = re.compile(rf"@?(?P<name>{NAME})[^:]*+:(?!=)(?P<dependencies>.*)")
# Attributes that only say how `just --list` shows a recipe.
LISTING = re.compile(r"\[ ?(?:private|doc|(?:doc|group) ?(?:\( ?''? ?\)|: ?''))? ?\]")
# Every assignment is evaluated before any recipe runs.
RUNS_AT_ONCE = re.compile(r"`|\bshell ?\(")
LOOKS_ONLY = re.compile(r"`(?:git (?:describe|rev-parse)|date|pwd|uname|nproc)[\w %+:=-]*+`")
CALL = re.compile(r"\bjust(?:_executable\(\))?(?![\w-])([^&|;]*+)")


class Justfile(Entries):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.text, self.offset, self.line = text + "\n", 0, 1
        self.calls: dict[str, list[str]] = defaultdict(list)  # dependencies and `just` commands
        self.dependencies: dict[str, list[str]] = {}  # of recipes that have nothing else to them
        self.ambient: set[str] = set()
        attributes: list[tuple[str, Lines]] = []
        while self.offset < len(self.text):
            statement, bare, where = self.next_statement()
            if statement.startswith("["):
                attributes += [] if LISTING.fullmatch(bare) else [(statement, where)]
            elif statement:
                self.read(statement, bare, [*attributes, (statement, where)])
                attributes = []

    def next_statement(self) -> tuple[str, str, Lines]:
        """Up to the end of a line outside brackets: as it is, and with its strings emptied."""
        first, depth = self.line, 0
        tokens: list[str] = []
        while match := TOKEN.match(self.text, self.offset):
            token = self.consume(match)
            if token in ("`", '"', "'"):
                break
            if tokens[-1:] == ["f"] and token[0] in "\"'":  # a format string
                _refuse_open_braces(token, first)
            depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
            if token == "\n" and depth == 0:
                statement = "".join(tokens).strip()
                bare = "".join("''" if each[0] in "`\"'" else each for each in tokens).strip()
                return statement, bare, Lines(first, self.line - 1)
            if not (match["comment"] or token.isspace() or token == "\\\n"):
                tokens.append(token)
            elif tokens and tokens[-1] != " ":
                tokens.append(" ")
        raise _unparsed(f"a bracket or a quote from line {first} is not closed")

    def consume(self, match: re.Match[str]) -> str:
        self.offset = match.end()
        self.line += match[0].count("\n")
        return match[0]

    def read(self, statement: str, bare: str, lines: list[tuple[str, Lines]]) -> None:
        entry = SETTINGS
        if alias := ALIAS.match(bare):
            entry = "targets", alias["name"]
            self.calls[alias["name"]].append(alias["target"])
        elif assignment := ASSIGNMENT.match(bare):
            entry = "variables", assignment["name"]
            runs = RUNS_AT_ONCE.search(LOOKS_ONLY.sub("", statement))
            if runs or assignment["modifiers"] or len(lines) > 1:
                self.ambient.add(assignment["name"])
        elif recipe := RECIPE.match(bare):
            entry = "targets", recipe["name"]
            lines += self.read_recipe(recipe, lines)
        elif not (SETTING.match(bare) or ":=" in bare):
            raise _unparsed(f"{shorten(statement, 40)!r} is no recipe, variable or setting")
        for line, where in lines:
            self.add(entry, line, where)

    def read_recipe(
        self, header: re.Match[str], above: list[tuple[str, Lines]]
    ) -> list[tuple[str, Lines]]:
        name, dependencies = header["name"], header["dependencies"]
        attributes = " ".join(line for line, _ in above[:-1])
        if "default" in attributes:  # it outranks the first recipe
            self.add(SETTINGS, f"[default] {name}", above[0][1])
        self.offer_default(name, above[-1][1])
        first = self.line
        match = BODY.match(self.text, self.offset)
        text = self.consume(match) if match else ""
        _refuse_open_braces(text, first)
        body = [(line, Lines(n, n)) for n, line in enumerate(text.split("\n")[:-1], first)]
        if not (attributes or "#!" in text or "\\\n" in text):  # each line is a command of its own
            body = [(line.strip(), where) for line, where in body if _is_command(line.strip())]
        goals = CALL.findall(text.replace("\\\n", " "))
        is_plain = not (name in self.calls or attributes or goals or "(" in dependencies)
        self.dependencies[name] = dependencies.split() if is_plain else []
        self.calls[name] += [dependencies, *goals]
        return body

    def needs(self, entry: Key) -> list[Key]:
        names = self.dependencies.get(str(entry[-1]), []) if entry[0] == "targets" else []
        return [("targets", name) for name in names]

    def uses(self, entry: Key) -> Iterator[Key]:
        kind, name = entry[0], str(entry[-1])
        if entry == SETTINGS:
            lines = self.settings
            yield from (("variables", variable) for variable in self.ambient)
            if any(line.startswith("set export") for line in lines):
                yield ("variables",)
        else:
            lines = (self.targets if kind == "targets" else self.variables).get(name, [])
        for word in set(re.findall(NAME, " ".join(lines))) & self.variables.keys():
            yield "variables", word
        if kind == "targets":
            yield SETTINGS
            for goal in set(re.findall(NAME, " ".join(self.calls.get(name, [])))):
                yield "targets", goal


def _is_command(line: str) -> bool:
    """just fills in `{{ }}` in a comment too."""
    return bool(line) and (not line.startswith("#") or "{{" in line)


def _refuse_open_braces(text: str, line: int) -> None:
    if not CLOSED.fullmatch(text):
        raise _unparsed(f"a `{{{{` from line {line} on is not closed on its line")


def _unparsed(reason: str) -> Unreadable:
    return Unreadable(f"It cannot be parsed as a justfile: {reason}.")


def documents(data: bytes) -> list[Document]:
    return [Justfile(decode(data, MAX_BYTES)).document()]
