"""Cuts pnpm-lock.yaml into small YAML documents, one for each entry.

Two versions of a lock file share nearly all their entries, so each need be parsed only once.
"""

import re

MAX_PIECES = 100_000
MAX_PIECE_LENGTH = 50_000  # pieces are remembered, so they must be small
SECTION_START = re.compile(r"\n(?:---\n)?(?=[a-z]\w*:)")
ENTRY_START = re.compile(r"""\n\n(?=  ['"\w/.])""")
ANCHOR = re.compile(r"&\S")


def pieces(text: str) -> list[tuple[str, str]]:
    """Each entry as the name of its section and the text after that name's colon.

    Empty if the file is not laid out as pnpm writes it. A cut inside a string or a bracket leaves
    a piece that does not parse, which is how the caller learns of it.
    """
    start, *sections = SECTION_START.split("\n" + text)
    if start or ANCHOR.search(text):
        return []
    found = []
    for section in sections:
        name, _, body = section.partition(":")
        before, *entries = ENTRY_START.split(body)
        if before or not entries:
            found.append((name, body))
        else:
            found += [(name, "\n" + entry) for entry in entries]
    if len(found) > MAX_PIECES or any(len(body) > MAX_PIECE_LENGTH for _, body in found):
        return []
    return found
