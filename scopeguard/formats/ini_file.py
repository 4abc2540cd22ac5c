"""INI: each section is a table, which also holds what `[DEFAULT]` gives it."""

import configparser
import re
from typing import Any

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document, Place, lazy_lines, spanning
from scopeguard.formats.text import decode, parsing
from scopeguard.model import Lines

MAX_BYTES = 2**20
MAX_LINES = 10_000
TOP = "\0"  # stands for the lines before the first section


class Parser(configparser.RawConfigParser):
    # Stricter than the standard one, so that a section ends where pytest also sees it end.
    SECTCRE = re.compile(r"\[\s*+(?P<header>[^]#;]++)\]\s*+(?:[#;].*)?$")
    # The standard one takes quadratic time on a line of spaces.
    OPTCRE = re.compile(r"(?P<option>[^=:]*+)(?P<vi>[=:])\s*+(?P<value>.*)$")

    def optionxform(self, optionstr: str) -> str:
        return optionstr


def load(data: bytes) -> dict[str, Any]:
    text = decode(data, MAX_BYTES)
    if text.count("\n") > MAX_LINES:
        raise Unreadable(f"It is longer than the limit of {MAX_LINES:,} lines.")
    parser = Parser()
    with parsing("INI", configparser.Error):
        if re.search(r"[\r\v\f\x1c-\x1e\x85\u2028\u2029]", text):
            raise ValueError("tools disagree on where its lines end")
        parser.read_string(f"[{TOP}]\n{text}", "the file")
    if len(parser.defaults()) * len(parser) > 100 * MAX_LINES:
        raise Unreadable("Its [DEFAULT] section expands past the size limit.")
    sections = {name: dict(section) for name, section in parser.items() if name != "DEFAULT"}
    top = sections.pop(TOP)
    return top | sections | ({"DEFAULT": dict(parser.defaults())} if parser.defaults() else {})


def documents(data: bytes) -> list[Document]:
    return [Document(load(data), lines=lazy_lines(lambda: _places(decode(data))))]


def _places(text: str) -> Place:
    """configparser keeps no positions, so its rules are applied again to text that it accepts."""
    headers: dict[str, Lines] = {}
    options: dict[str, dict[str | int, Place]] = {TOP: {}, "DEFAULT": {}}
    section, option, first, option_indent = TOP, None, 0, 0
    for number, line in enumerate(text.split("\n"), 1):
        content = line.strip()
        if not content or content.startswith(("#", ";")):
            continue
        indent = len(line) - len(line.lstrip())
        if option is None or indent <= option_indent:
            if header := Parser.SECTCRE.match(content):
                section, option = header["header"], None
                headers[section] = Lines(number, number)
                options.setdefault(section, {})
                continue
            option, first, option_indent = re.split("[=:]", content)[0].rstrip(), number, indent
        options[section][option] = Place(Lines(first, number))
    inside = dict(options[TOP])
    for name, header_line in headers.items():
        lines = spanning([header_line, *(place.lines for place in options[name].values())])
        inside[name] = Place(lines, options["DEFAULT"] | options[name])
    return Place(None, inside)
