"""The test wiring of a Meson script or its options. See wiring.py for its keys."""

import re
from collections.abc import Iterable, Iterator

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document
from scopeguard.formats.text import decode
from scopeguard.formats.wiring import ABOUT_TESTS, MAX_BYTES, SILENCES_CHECKS, SOURCE_FILE, Wiring
from scopeguard.model import Lines

STRING = r"""f?'''.*?(?:'''|\Z)|f?'(?:[^'\\\n]|\\.)*+'?"""
TOKEN = re.compile(rf"{STRING}|#[^\n]*|\\\n|\w+|[-+=!<>]=|\n|\S", re.DOTALL)
KEYWORDS = {"if", "elif", "else", "foreach", "unless", "and", "or", "not", "in", "true", "false"}
# What these build is the product's affair, but for the sources of a program that a test runs.
TARGETS = re.compile(r"executable|\w*librar(?:y|ies)|shared_module|\w*dependency")
CHECKING_OPTION = re.compile(r"'(?:b_ndebug|b_sanitize|werror)\b.*")
OPENING, CLOSING = ("(", "[", "{"), (")", "]", "}")


class MesonScript(Wiring):
    def __init__(self) -> None:
        super().__init__()
        self.programs: dict[str, tuple[list[str], Lines]] = {}  # the sources of each executable

    def names_in(self, text: str) -> Iterable[str]:
        code = re.sub(STRING, "", text, flags=re.DOTALL)
        return set(re.findall(r"(?<!\. )\b[A-Za-z_]\w*+(?! ?[(:])", code)) - KEYWORDS

    def read(self, tokens: list[str], lines: Lines) -> None:
        first, text = tokens[0], " ".join(tokens)
        for flag in filter(SILENCES_CHECKS.search, tokens):
            self.add_setting(flag, lines)
        if first == "if":
            self.enter(text)
        elif first in ("elif", "else"):
            self.branch(text)
        elif first in ("endif", "endforeach"):
            self.leave()
        elif first == "foreach" and ":" in tokens:
            names = [name for name in tokens[1 : tokens.index(":")] if name != ","]
            for name in names:
                self.assign(name, text, _items(tokens[tokens.index(":") + 1 :]), True, lines)
            self.enter(f"foreach {' '.join(names)}", loop_variables=names)
        elif first in ("subdir_done", "continue", "break"):
            self.exit_early(first)
        elif tokens[1:2] in (["="], ["+="]):
            self.read_assignment(tokens, lines)
        elif tokens[1:2] == ["("] and tokens[2:]:
            self.read_call(tokens, lines)

    def read_assignment(self, tokens: list[str], lines: Lines) -> None:
        name, operator, *value = tokens
        if value and TARGETS.fullmatch(value[0]):
            self.assign(name, f"{name} = {value[0]} ()", [], False, lines)
            if value[0] == "executable":
                self.programs[name] = (_sources(value[2:-1]), lines)
        else:
            self.assign(name, " ".join(tokens), _items(value), operator == "+=", lines)
        if ABOUT_TESTS.search(name):  # other directories may read it
            self.use(name, as_list=value[:1] not in (["true"], ["false"], ["get_option"]))

    def read_call(self, tokens: list[str], lines: Lines) -> None:
        function, text, name = tokens[0], " ".join(tokens), tokens[2].strip("'")
        if function == "test":
            self.read_test(name, _split(tokens[2:-1]), lines)
        elif function == "subdir":
            self.add_items("loaded", [text], lines)
        elif function in ("add_test_setup", "set_variable", "unset_variable"):
            self.add_setting(text, lines)
        elif function == "option" and ABOUT_TESTS.search(name):
            kept = [each for each in _split(tokens[2:-1]) if each[0] != "description"]
            self.add_test(name, " , ".join(map(" ".join, kept)), lines)
        elif function == "project":
            for option in filter(CHECKING_OPTION.fullmatch, tokens):
                self.add_setting(option, lines)

    def read_test(self, name: str, arguments: list[list[str]], lines: Lines) -> None:
        program = arguments[1] if arguments[1:] else []
        if program[:1] == ["executable"]:
            self.add_items(name, _sources(program[2:-1]), lines)
            arguments[1] = ["executable", "(", ")"]
        elif len(program) == 1 and program[0] in self.programs:
            self.add_items(name, *self.programs[program[0]])
        self.add_test(name, f"test ( {' , '.join(map(' '.join, arguments))} )", lines)


def documents(data: bytes) -> list[Document]:
    script = MesonScript()
    for tokens, lines in _statements(decode(data, MAX_BYTES)):
        script.read(tokens, lines)
    return [script.document()]


def _sources(arguments: list[str]) -> list[str]:
    """Of `executable(...)`: what follows its name, without what it links to."""
    kept = [each for each in _split(arguments)[1:] if each[1:2] != [":"] or each[0] == "sources"]
    tokens = [token for each in kept for token in each if token not in ("sources", "files")]
    return [token for token in tokens if SOURCE_FILE.fullmatch(token) or token.isidentifier()]


def _items(value: list[str]) -> list[str]:
    """The items of `[...]`, `{...}` or `files(...)`; any other value is one item."""
    inside = value[value[:1] == ["files"] :]
    if inside and inside[0] in OPENING and inside[-1] in CLOSING:
        return [" ".join(item) for item in _split(inside[1:-1])]
    return [" ".join(value)]


def _split(tokens: list[str]) -> list[list[str]]:
    """At the commas that no bracket holds."""
    items: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token in OPENING) - (token in CLOSING)
        if token == "," and depth == 0:
            items.append([])
        else:
            items[-1].append(token)
    return [item for item in items if item]


def _statements(text: str) -> Iterator[tuple[list[str], Lines]]:
    tokens: list[str] = []
    depth, line, first_line = 0, 1, 1
    for token in TOKEN.findall(text + "\n"):
        if token == "\n" and depth == 0 and tokens:
            yield tokens, Lines(first_line, line)
            tokens = []
        elif not token.startswith(("#", "\n", "\\")):
            first_line = first_line if tokens else line
            if token in CLOSING and tokens[-1:] == [","]:
                tokens.pop()
            tokens.append(token)
            depth += (token in OPENING) - (token in CLOSING)
        line += token.count("\n")
    if tokens:
        raise Unreadable("It cannot be parsed as Meson: a bracket or a string is not closed.")
