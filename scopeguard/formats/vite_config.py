"""Vite's configuration is a program. If it also sets up Vitest, all of it is the key `test`."""

import re

from scopeguard.formats.document import Document, Place, lazy_lines
from scopeguard.formats.program import Program
from scopeguard.formats.text import decode
from scopeguard.model import Lines

# Not a `test` that is an expression, a string or a function: that is how bundlers select files.
SELECTOR = r"""/[^/*]|["']|\([\w, ]*+\)\s*+=>"""
VITEST = (
    rf"""vitest|[{{,\n][ \t]*+["']?test["']?\s*+(?:[,}}]|:\s*+(?!{SELECTOR}))|\.test\s*+=(?!=)"""
)


def documents(data: bytes) -> list[Document]:
    text = decode(data)
    if not re.search(VITEST, text):
        return [Document({})]
    lines = Program("typescript", data).code()

    def places() -> Place:
        inside: dict[str | int, Place] = {n: Place(each.where) for n, each in enumerate(lines)}
        return Place(None, {"test": Place(Lines(1, text.count("\n") + 1), inside)})

    return [Document({"test": [each.text for each in lines]}, lines=lazy_lines(places))]
