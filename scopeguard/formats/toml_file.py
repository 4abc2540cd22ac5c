"""TOML."""

import re
import tomllib
from typing import Any

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document
from scopeguard.formats.text import MAX_DEPTH, TOO_DEEP, decode, parsing
from scopeguard.formats.tree import within_depth

# The parser takes quadratic time on a long dotted key, so one is refused beforehand.
NAME = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
LONG_KEY = rf"\.(?:{NAME}\.){{{MAX_DEPTH}}}"


def load(data: bytes) -> Any:
    text = decode(data)
    if any(line.count(".") > MAX_DEPTH and re.search(LONG_KEY, line) for line in text.split("\n")):
        raise Unreadable(TOO_DEEP)
    with parsing("TOML"):
        return within_depth(tomllib.loads(text))


def documents(data: bytes) -> list[Document]:
    return [Document(load(data))]
