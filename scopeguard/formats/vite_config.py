"""Vite's configuration is a program. If it also sets up Vitest, all of it is the key `test`."""

import re

from scopeguard.formats.document import Document
from scopeguard.formats.text import decode

# Not a `test` that is an expression, a string or a function: that is how bundlers select files.
SELECTOR = r"""/[^/*]|["']|\([\w, ]*+\)\s*+=>"""
VITEST = (
    rf"""vitest|[{{,\n][ \t]*+["']?test["']?\s*+(?:[,}}]|:\s*+(?!{SELECTOR}))|\.test\s*+=(?!=)"""
)


def documents(data: bytes) -> list[Document]:
    text = decode(data)
    return [Document({"test": text} if re.search(VITEST, text) else {})]
