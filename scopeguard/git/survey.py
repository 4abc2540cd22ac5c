"""One pass over a whole tree, for the entries that can give a changed file another role.

Those are links, and the files in which agents and CI name other files: Markdown, dot files,
anything in a dot directory, and OpenCode's settings.
"""

import re

from scopeguard.git.command import decode
from scopeguard.git.repository import Repository
from scopeguard.git.trees import MAX_DEPTH, MAX_PATHS, MODES, Entry, too_deep, too_many
from scopeguard.model import TREE

Landmarks = list[tuple[str, Entry]]

_DOT = ord(".")
_ANY = rb"([0-7]++) ([^\0]++)\0(.{20})"
_ORDINARY = rb"100644 (?!\.|opencode)[^\0]++(?<!\.[mM][dD])\0.{20}"
_every_entry = re.compile(_ANY, re.DOTALL).findall
_notable_entries = re.compile(rb"(?:%s)*+(?:%s|\Z)" % (_ORDINARY, _ANY), re.DOTALL).findall
_all_ordinary = re.compile(rb"(?:%s)*+" % _ORDINARY, re.DOTALL).fullmatch


class Survey:
    """Remembers each subtree, so a second commit costs only what changed."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._known: dict[tuple[bytes, bool], Landmarks] = {}

    def landmarks(self, tree: str) -> Landmarks:
        return self._below(self._repo.tree(tree), False, 0)

    def _below(self, raw: bytes, dotted: bool, depth: int) -> Landmarks:
        if (raw, dotted) in self._known:
            return self._known[raw, dotted]
        if depth > MAX_DEPTH:
            raise too_deep()
        read, found = self._repo.tree_once, []
        for written, name, raw_id in (_every_entry if dotted else _notable_entries)(raw):
            if not name or MODES[written] != TREE:
                found += [(decode(name), Entry(MODES[written], raw_id.hex()))] if name else []
                continue
            inner, inside_dotted = read(raw_id.hex()), dotted or name[0] == _DOT
            if inside_dotted or not _all_ordinary(inner):
                below = self._below(inner, inside_dotted, depth + 1)
                if len(found) + len(below) * 2 > MAX_PATHS:
                    raise too_many("The tree's links and documents come to")
                prefix = decode(name) + "/"
                found += [(prefix + path, entry) for path, entry in below]
        self._known[raw, dotted] = found
        return found
