"""INI: each section is a table, which also holds what `[DEFAULT]` gives it."""

import configparser
import re
from typing import Any

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document
from scopeguard.formats.text import decode, parsing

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
    # Among sections like `[mypy-*.tests]` the last that matches wins, so their order counts.
    for position, name in enumerate(name for name in sections if "*" in name):
        sections[name]["(position)"] = str(position)
    top = sections.pop(TOP)
    return top | sections | ({"DEFAULT": dict(parser.defaults())} if parser.defaults() else {})


def documents(data: bytes) -> list[Document]:
    return [Document(load(data))]
