"""A Make target: its recipe, its prerequisites, and the files that its Makefile includes."""

import re
from collections.abc import Iterator
from functools import lru_cache

from scopeguard.errors import Unreadable
from scopeguard.formats.makefile import JOINT, MAX_BYTES, Makefile
from scopeguard.formats.text import decode
from scopeguard.graph import globs
from scopeguard.graph.files import Files, ReaderInput, as_text, child
from scopeguard.graph.model import UNKNOWN, Edge, Node, Script, Step

_INNERMOST = r"\$(?:\(([^$()]*+)\)|\{([^${}]*+)\}|([\w@<^*?]))"
_PARAMETER = r"\$(?:[({](\d)[)}]|(\d))"
_CONDITIONS = r"^(?:(?:ifn?eq|ifn?def)\b[^;]*; )+"
_BUILT_IN = {"MAKE": ["make"], "CURDIR": ["."], "PWD": ["."]}
_DOLLAR, _OPEN, _CLOSE = "\1", "\2", "\3"  # the shell's own, kept from Make
MAX_STEPS = 12
MAX_LENGTH = 2**20


def _parse(data: bytes) -> Makefile:
    return Makefile(decode(as_text(data).encode(), MAX_BYTES))


class _Project:
    """A Makefile with all that it includes."""

    def __init__(self, source: ReaderInput) -> None:
        self.parts: dict[str, Makefile] = {}
        self.included: list[str] = []
        self.values: dict[str, list[str]] = dict(_BUILT_IN)
        pending = [source.path]
        while pending:
            path = pending.pop(0)
            part = self.parts[path] = source.files.parsed(path, _parse)
            for name, values in part.values.items():
                defined = part.variables[name][0].split("\n")[1:]  # the body of a `define`
                self.values.setdefault(name, []).extend(["\n".join(defined)] if defined else values)
            for line in part.settings:
                found = re.match(r"[-s]?include\s(.*)", re.sub(_CONDITIONS, "", line))
                for word in self.expand(found[1]).split() if found else ():
                    named = source.find(word.replace("${UNKNOWN}", UNKNOWN))
                    self.included += named or source.spellings(word)[:1]
                    new = {p for glob in named for p in source.files.glob(glob)}
                    pending += sorted(new - self.parts.keys() - {*pending})

    def expand(self, text: str) -> str:
        """As the shell gets it. Every value that a variable is ever given counts."""
        room = MAX_LENGTH

        def replace(reference: re.Match[str]) -> str:
            nonlocal room
            value = self._value(reference[1] or reference[2] or reference[3] or "")
            room -= len(value)
            if room < 0:
                raise Unreadable(f"A recipe expands past the limit of {MAX_LENGTH:,} characters.")
            return value

        for _ in range(MAX_STEPS):
            text = re.sub(r"\$\$\(([^$()]*+)\)", rf"{_DOLLAR}{_OPEN}\1{_CLOSE}", text)
            text = re.sub(_INNERMOST, replace, text.replace("$$", _DOLLAR))
        return text.translate(str.maketrans(f"{_DOLLAR}{_OPEN}{_CLOSE}{JOINT}", "$() "))

    def _value(self, expression: str) -> str:
        name, _, arguments = expression.partition(" ")
        if name == "shell":
            return f"{_DOLLAR}{_OPEN}{arguments}{_CLOSE}"
        if name == "call":
            name, _, arguments = arguments.partition(",")
            given = {str(n): word.strip() for n, word in enumerate(arguments.split(","), 1)}
            body = " ".join(self.values.get(name.strip(), [])) or arguments.replace(",", " ")
            return re.sub(_PARAMETER, lambda found: given.get(found[1] or found[2], ""), body)
        if arguments:  # other functions pick from what they are given
            return arguments.replace(",", " ")
        return " ".join(self.values.get(name, [f"{_DOLLAR}{{UNKNOWN}}"])).strip()

    def goals(self, text: str) -> list[str]:
        words = self.expand(text).replace("${UNKNOWN}", UNKNOWN).split()
        return [word for word in words if word.strip("*|:") and not {*"$=()"} & {*word}]

    def rules_for(self, goal: str) -> Iterator[str]:
        for name in dict.fromkeys(name for part in self.parts.values() for name in part.targets):
            spelt = self.goals(name) if "$" in name else [name]
            patterns = [each.replace("%", "*") for each in spelt if each != "%"]
            if goal in spelt or any(_overlap(pattern, goal) for pattern in patterns):
                yield name


def _overlap(one: str, other: str) -> bool:
    return any(UNKNOWN in a and globs.matches(a, b) for a, b in ((one, other), (other, one)))


@lru_cache(maxsize=16)
def _project(files: Files, path: str, directory: str | None) -> _Project:
    return _Project(ReaderInput(files, Node(path, directory=directory)))


def names(files: Files, path: str) -> dict[str, Node]:
    try:
        project = _project(files, path, None)
    except Unreadable:  # any goal leads to the file, where the walk reports it
        return {"%": Node(path, ("targets", "%"), "make")}
    targets = [name for part in project.parts.values() for name in part.targets]
    found = {
        spelt: Node(path, ("targets", name), "make")
        for name in targets
        for spelt in (project.goals(name) if "$" in name else [name])
    }
    defaults = [*project.values.get(".DEFAULT_GOAL", [])[-1:], project.parts[path].default or ""]
    default = next((found[name.strip()] for name in defaults if name.strip() in found), None)
    return found | ({"": default} if default else {})


def steps(source: ReaderInput) -> Iterator[Step]:
    project, key = _project(source.files, source.path, source.node.directory), source.node.key
    yield from (Edge("includes", Node(path, format="leaf")) for path in project.included)
    yield from _stand_ins(source, project)
    for path, part in project.parts.items() if key else ():
        if path != source.path and key[-1] in part.targets:
            yield Edge("includes", Node(path, key, "leaf"))
        for goal in project.goals(" ".join(part.calls.get(key[-1], []))):
            for name in project.rules_for(goal):
                yield Edge("runs", source.node._replace(key=("targets", name)), f"make {name}")
        scripts = [_recipe(project, part, key[-1], line) for line in part.targets.get(key[-1], [])]
        # `.ONESHELL` aside, each line has a shell of its own.
        is_one = any(line.startswith(".ONESHELL") for line in part.settings)
        for script in ["\n".join(scripts)] if is_one else scripts:
            yield Script(script, source.directory)


def _stand_ins(source: ReaderInput, project: _Project) -> Iterator[Edge]:
    """Make does nothing for a target that is not `.PHONY`, once a file has its name."""
    name = source.node.key[-1] if source.node.key else ""
    lines = [line for part in project.parts.values() for line in part.targets.get(name, [])]
    is_phony = any(line.endswith(".PHONY") for line in lines)
    if lines and not is_phony and re.fullmatch(r"[\w-]+", name):
        path = child(source.directory, name)
        if not source.files.is_file(path) and not source.files.is_directory(path):
            yield Edge("includes", Node(f"{path}/**", format="leaf"))


def _recipe(project: _Project, part: Makefile, target: str, line: str) -> str:
    line = re.sub(_CONDITIONS, "", line)
    if line.startswith(f"{target}:") or line == ".PHONY":
        line = line.partition(";")[2]
    first = project.goals(" ".join(part.calls.get(target, [])[:1]))[:1]
    line = line.replace("$<", "".join(first)).replace("$@", target.replace("%", UNKNOWN))
    return re.sub(r"(?m)^[ \t@+-]+", "", project.expand(line))
