"""The test wiring of a CMake script. See wiring.py for its keys."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document
from scopeguard.formats.text import decode
from scopeguard.formats.wiring import ABOUT_TESTS, MAX_BYTES, SILENCES_CHECKS, SOURCE_FILE, Wiring
from scopeguard.model import Lines

TOKEN = re.compile(
    r"""#?\[(=*)\[.*?(?:\]\1\]|\Z)|#[^\n]*|[()]|(?:"(?:[^"\\]|\\.)*+"?|[^\s()#"\\]|\\.)++""",
    re.DOTALL,
)
# Variables that CMake or CTest reads by itself.
AMBIENT = re.compile(
    r"CTEST_\w+|CMAKE_(?:CTEST_\w+|TEST_LAUNCHER|CROSSCOMPILING_EMULATOR)|BUILD_TESTING"
)
STEERS_CTEST = re.compile(r"TEST_INCLUDE_FILE|CTestCustom|CTestTestfile|_EMULATOR|TEST_LAUNCHER")
LISTS = re.compile(r"(?i).*(?:sources?|srcs?|files|headers|libs|libraries|deps|dirs)")
SCOPES = ("PRIVATE", "PUBLIC", "INTERFACE")
COMPILE_FLAGS = re.compile(r"(?:add|target)_(?:compile_)?(?:definitions|options)")
EVERY_BUILD = r"CMAKE_\w+_FLAGS(?:_DEBUG)?"
BLOCKS = ("if", "while", "foreach", "function", "macro")
CONDITION = re.compile(r"\b(?:if|elseif|while)\(([^;]*)")


class CMakeCommand(NamedTuple):
    name: str
    arguments: list[str]
    lines: Lines

    def __str__(self) -> str:
        return f"{self.name}({' '.join(self.arguments)})"


class CMakeScript(Wiring):
    def __init__(self, commands: list[CMakeCommand]) -> None:
        super().__init__()
        self.wrappers = _wrappers_of_tests(commands)
        tests = (each for each in commands if self.declares_test(each))
        self.named_by_tests = {word for each in tests for word in _words(each.arguments)}
        for command in commands:
            self.read(command)

    def names_in(self, text: str) -> Iterable[str]:
        # A condition may name a variable without `${}`.
        bare = re.findall(r"[A-Za-z_][\w-]*", " ".join(CONDITION.findall(text)))
        return [*re.findall(r"\$\{([\w.-]+)\}", text), *bare]

    def declares_test(self, command: CMakeCommand) -> bool:
        is_other = command.name in ("set_tests_properties", "enable_testing", "get_test_property")
        return command.name in self.wrappers or bool(
            ABOUT_TESTS.search(command.name) and not is_other
        )

    def read(self, command: CMakeCommand) -> None:
        name, arguments, lines = command
        first = arguments[0].strip('"') if arguments else ""
        if name.removeprefix("end") in BLOCKS or name in ("else", "elseif"):
            self.read_block(command, first)
        elif name in ("return", "continue", "break"):
            self.exit_early(name)
        elif name == "file" and STEERS_CTEST.search(str(command)):
            self.add_setting(str(command), lines)
        elif name in ("set", "unset", "option", "cmake_dependent_option", "list", "file", "string"):
            self.read_assignment(command)
        elif self.declares_test(command):
            self.read_test(arguments[1] if first == "NAME" and arguments[1:] else first, command)
        elif name == "set_tests_properties" or (name, first) == ("set_property", "TEST"):
            self.read_properties(command)
        elif name in ("enable_testing", "add_subdirectory", "subdirs") or (
            name == "include" and ABOUT_TESTS.search(first)
        ):
            self.add_items("loaded", [f"{name}({first})"], lines)
        elif name == "add_custom_target" and (ABOUT_TESTS.search(str(command)) or first == "check"):
            self.read_test(first, command)
        elif name in ("add_executable", "target_sources") and self.is_test_program(first):
            self.add_items(first, arguments[1:], lines)
        elif name == "target_link_libraries" and self.is_test_program(first):
            self.add_items(first, (each for each in arguments[1:] if each not in SCOPES), lines)
        elif (
            name == "cmake_language"
            or STEERS_CTEST.search(str(command))
            or (COMPILE_FLAGS.fullmatch(name) and self.silences_assert(command, first))
        ):
            self.add_setting(str(command), lines)

    def is_test_program(self, target: str) -> bool:
        return target in self.named_by_tests or bool(ABOUT_TESTS.search(target))

    def silences_assert(self, command: CMakeCommand, first: str) -> bool:
        reaches_tests = command.name.startswith("add") or self.is_test_program(first)
        return reaches_tests and bool(SILENCES_CHECKS.search(str(command)))

    def read_block(self, command: CMakeCommand, first: str) -> None:
        if command.name.startswith("end"):
            self.leave()
        elif command.name.startswith("else"):
            self.branch(str(command))
        elif command.name == "foreach" and "RANGE" not in command.arguments:
            listed = command.arguments[1:]
            items = [f"${{{each}}}" for each in listed[2:]] if "LISTS" in listed else listed
            self.assign(first, str(command), items, True, command.lines)
            self.enter(f"foreach({first})", loop_variables=[first])
        else:
            is_definition = command.name in ("function", "macro")
            if is_definition and first.lower() in (
                "add_test",
                "enable_testing",
                "add_subdirectory",
            ):
                self.add_setting(str(command), command.lines)
            if is_definition:  # a second definition replaces the first
                self.assign(first.lower(), command.name, [], False, command.lines)
            self.enter(f"{command.name} {first}" if is_definition else str(command), is_definition)

    def read_assignment(self, command: CMakeCommand) -> None:
        name, arguments, lines = command
        has_verb = name in ("list", "file", "string")
        verb, (variable, *value) = (arguments[:1] if has_verb else []), arguments[has_verb:] or [""]
        if name.endswith("option"):
            value = value[1:]  # its help text is free
        is_list = name == "set" or verb in (["APPEND"], ["PREPEND"], ["GLOB"], ["GLOB_RECURSE"])
        text = f"{name}({' '.join([*verb, variable, *value])})"
        appends = verb in (["APPEND"], ["PREPEND"]) or f"${{{variable}}}" in value
        self.assign(variable, text, value if is_list else [], appends, lines)
        is_ambient = AMBIENT.fullmatch(variable) and (name, value) != ("option", ["ON"])
        if is_ambient or (re.fullmatch(EVERY_BUILD, variable) and SILENCES_CHECKS.search(text)):
            self.add_setting(text, lines)
        elif ABOUT_TESTS.search(variable) and not has_verb:  # other directories may read it
            is_switch = name != "set" or (len(value) == 1 or "CACHE" in value)
            self.use(variable, as_list=bool(LISTS.fullmatch(variable)) or not is_switch)

    def read_test(self, name: str, command: CMakeCommand) -> None:
        sources = [each for each in command.arguments if _is_source_list(each)]
        rest = [each for each in command.arguments if not _is_source_list(each)]
        name = name.strip('"') or command.name
        self.add_test(name, str(command._replace(arguments=rest)), command.lines)
        self.add_items(name, sources, command.lines)
        self.use(command.name)

    def read_properties(self, command: CMakeCommand) -> None:
        names = re.split(r"\b(?:APPEND|PROPERT|DIRECTORY)", " ".join(command.arguments))[0].split()
        for name in (each.strip('"') for each in names if each != "TEST"):
            if self.has_test(name):
                self.add_test(name, str(command), command.lines)
            # A computed name, or a fixture, can reach a test that is not this one.
            if not self.has_test(name) or "$" in name or "FIXTURES_SETUP" in command.arguments:
                self.add_setting(str(command), command.lines)


def documents(data: bytes) -> list[Document]:
    return [CMakeScript(list(_commands(decode(data, MAX_BYTES)))).document()]


def _is_source_list(argument: str) -> bool:
    return bool(SOURCE_FILE.fullmatch(argument) or LISTS.fullmatch(argument.removesuffix("}")))


def _words(arguments: list[str]) -> list[str]:
    return re.findall(r"[\w${}.-]+", " ".join(arguments))


def _wrappers_of_tests(commands: list[CMakeCommand]) -> set[str]:
    """The file's own functions and macros that declare a test."""
    wrappers, open_definitions = set(), []
    for name, arguments, _ in commands:
        if name in ("function", "macro"):
            open_definitions.append("".join(arguments[:1]).lower())
        elif name in ("endfunction", "endmacro"):
            del open_definitions[-1:]
        elif name in wrappers or ABOUT_TESTS.search(name):
            wrappers.update(open_definitions[-1:])
    return wrappers


def _commands(text: str) -> Iterator[CMakeCommand]:
    tokens: list[str] = []
    depth = counted = 0
    line = first_line = 1
    for match in TOKEN.finditer(text):
        token = match.group()
        if token.startswith("#"):
            continue
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        first_line = first_line if tokens else line
        tokens.append(token)
        depth += (token == "(") - (token == ")")
        if len(tokens) == 2 and token != "(":
            raise Unreadable(f"It cannot be parsed as CMake: line {line} is no command.")
        if token == ")" and depth <= 0:
            yield CMakeCommand(tokens[0].lower(), tokens[2:-1], Lines(first_line, line))
            tokens, depth = [], 0
    if tokens:
        raise Unreadable("It cannot be parsed as CMake: it ends inside a command.")
