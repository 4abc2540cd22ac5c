"""A file that is protected whole: comments pass, and data is compared key by key."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import Any

from scopeguard.errors import Unreadable
from scopeguard.formats import format_of, read_documents
from scopeguard.formats.document import Document
from scopeguard.formats.program import Program, language_of
from scopeguard.formats.tree import ABSENT
from scopeguard.model import Observation
from scopeguard.settings.changes import Change, Harmless, changes, reorderings, within_limit
from scopeguard.settings.wording import observe

# The formats whose tree holds all that the file says.
DATA = ("json", "json5", "package_json", "toml", "yaml", "ini", "xml", "neon", "line_list")
# YAML 1.1 ends a line at these, and YAML 1.2 does not, so a comment could swallow a key.
YAML_LINE_ENDS = [character.encode() for character in "\x85\u2028\u2029"]


def is_data(path: str) -> bool:
    return format_of(path) in DATA


def document_pairs(
    path: str, old: bytes | None, new: bytes | None, missing: Any = ABSENT
) -> list[tuple[Document, Document]]:
    """Each document of a file, on both sides. `missing` is the tree of one that a side lacks."""
    if format_of(path) in ("yaml", "neon") and new and any(end in new for end in YAML_LINE_ENDS):
        raise Unreadable("Tools disagree on where its lines end.")
    before, after = ([] if data is None else read_documents(path, data) for data in (old, new))
    return list(zip_longest(before, after, fillvalue=Document(missing)))


def changed_data(
    path: str, was: Document, now: Document, harmless: Harmless = lambda change: False
) -> Iterator[Observation]:
    top = Change((), (), was.tree, now.tree)
    # Some tools go by the order of keys: Cirrus runs scripts in it, and pylint enables in it.
    moved = () if format_of(path) == "toml" else reorderings(top)
    for change in within_limit(chain(changes(top, harmless), moved)):
        yield observe(change, was, now)


def only_comments_differ(path: str, old: bytes, new: bytes) -> bool:
    """For the files that are not compared key by key, or whose keys do not show every change."""
    if format_of(path) == "xml":
        from scopeguard.formats import xml_file

        return xml_file.load(old).content() == xml_file.load(new).content()
    if is_data(path):
        return True
    language = language_of(path, old)
    if language is None:
        return False
    try:
        before, after = (Program(language, side).code() for side in (old, new))
    except Unreadable:  # the grammars lack corners of their languages; the change is shown whole
        return False
    return [line.text for line in before] == [line.text for line in after]
