"""Keeps file names and policy text as text: in a terminal, a workflow log or a command."""

import json
import shlex
from typing import Any

MAX_CHARACTERS = 1000  # of one name or sentence; a candidate can make either as long as it likes


def printable(text: str) -> str:
    """One line that moves no cursor and starts no workflow command."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else _escaped(char) for char in text)
    text = text.replace("##[", "##\\[").replace("##vso[", "##vso\\[")
    return text.replace("::", "\\::", 1) if text.lstrip().startswith("::") else text


def _escaped(char: str) -> str:
    if 0xDC80 <= ord(char) <= 0xDCFF:  # a byte of a name that is not UTF-8
        return f"\\x{ord(char) - 0xDC00:02x}"
    return char.encode("unicode_escape").decode()


def shell_word(text: str) -> str:
    """Quoted for pasting into bash or zsh."""
    if text.isprintable() and "##" not in text:
        return shlex.quote(text)
    raw = text.encode("utf-8", "surrogateescape")
    plain = set(range(32, 127)) - set(b"'\\#!")
    return "$'" + "".join(chr(byte) if byte in plain else f"\\{byte:03o}" for byte in raw) + "'"


def json_text(value: Any, indent: int | None = None) -> str:
    """ASCII JSON. A workflow log obeys `##[` even inside a string, so that is escaped too."""
    return json.dumps(value, indent=indent).replace("##[", "##\\u005b")


def clipped(text: str) -> str:
    """Printable, and of a bounded length."""
    text = printable(text)
    return text if len(text) <= MAX_CHARACTERS else text[: MAX_CHARACTERS - 3] + "..."
