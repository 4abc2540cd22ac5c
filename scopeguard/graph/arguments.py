"""The settings and data that a program is given. The code that it is given is its subject."""

import re
from collections.abc import Iterator

from scopeguard.graph import places
from scopeguard.graph.files import ReaderInput
from scopeguard.graph.model import Edge, EdgeKind, Node
from scopeguard.graph.modules import javascript_module, python_module, ruby_module
from scopeguard.graph.options import Words, language_of, options, programs


def argument_files(source: ReaderInput, program: str, arguments: Words) -> Iterator[Edge]:
    for option, value in _option_values(arguments):
        kind: EdgeKind = "loads"
        if (program, option) == ("pytest", "-p"):
            paths = [path for name in value.split(",") for path in python_module(source, name)]
        elif value.startswith("@"):  # a file of more arguments
            paths = source.find(value[1:])
        elif option == "--rulesdir":
            paths = source.files.below(source.find_directory(value) or value)
        elif _loads(program, option):
            module = ruby_module if program in ("ruby", "rspec") else javascript_module
            paths = source.find(value) or module(source, value)
        elif program in programs("readers"):
            kind, paths = "reads", source.find(value)
        elif places.is_code(value) or not places.ending(value) or option in ("-o", "--output"):
            continue
        else:
            kind = "reads"
            lists = re.search("ignore|exclude|allow|skip|suppress", option)
            paths = [
                p for p in source.find(value) if lists or places.is_named(p, "check", "expectation")
            ]
        yield from (Edge(kind, Node(path)) for path in paths if source.files.is_file(path))


def requirements(source: ReaderInput, arguments: Words) -> Iterator[Edge]:
    for option, value in _option_values(arguments):
        if option in ("-r", "-c", "--requirement", "--constraint"):
            for path in source.find(value):
                yield Edge("requires", Node(path, format="requirements"))


def _option_values(arguments: Words) -> Iterator[tuple[str, str]]:
    """Each word, with the option before it."""
    for previous, word in zip(("", *arguments), arguments, strict=False):
        if word.startswith("-") or re.match(r"\w+=", word):
            option, equals, value = word.partition("=")
            yield from [(option, value)] if equals else []
        else:
            yield previous if previous.startswith("-") else "", word


def _loads(program: str, option: str) -> bool:
    if option == "-c":
        return not language_of(program) and program not in programs("other-c")
    if option == "-r":
        is_interpreter = language_of(program) in ("javascript", "ruby")
        return is_interpreter or program in ("mocha", "rspec", "tape")
    return option.lower() in options("loading") or (program == "tsc" and option in ("-p", "-b"))
