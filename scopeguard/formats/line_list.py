"""Files of one entry a line, such as CODEOWNERS and ignore files: the list of those entries."""

import re

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document, Place, lazy_lines
from scopeguard.formats.text import decode
from scopeguard.model import Lines

MAX_BYTES = 2**20  # comments must not pad CODEOWNERS to the size at which GitHub ignores it


def documents(data: bytes) -> list[Document]:
    text = decode(data, MAX_BYTES)
    if re.search(r"[\x00-\x08\x0b-\x1f\x85\u2028\u2029]", text):
        raise Unreadable("It holds control characters, so tools disagree on where its lines end.")
    # In some of these formats a backslash joins lines, and then a `#` may start no comment.
    joins_lines = "\\\n" in text
    entries = {
        number: line
        for number, line in enumerate(text.removesuffix("\n").split("\n"), 1)
        if joins_lines or (line.strip(" \t") and not line.startswith("#"))
    }

    def places() -> Place:
        return Place(None, {place: Place(Lines(n, n)) for place, n in enumerate(entries)})

    return [Document(list(entries.values()), lines=lazy_lines(places))]
