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

_ANY = rb"([0-7]++) ([^\0]++)\0(.{20})"
_ORDINARY = rb"100644 (?!\.|opencode)[^\0]++(?<!\.[mM][dD])\0.{20}"
_every_entry = re.compile(_ANY, re.DOTALL).findall
_notable_entries = re.compile(rb"(?:%s)*+(?:%s|\Z)" % (_ORDINARY, _ANY), re.DOTALL).findall
_all_ordinary = re.compile(rb"(?:%s)*+" % _ORDINARY, re.DOTALL).fullmatch


class Survey:
    """Remembers each subtree, so a second commit costs only what changed."""

    def __init__(self, repo: Repository) -> None:
        self._read = repo.tree
        self._known: dict[tuple[str, bool], Landmarks] = {}

    def landmarks(self, tree: str, dotted: bool = False, depth: int = 0) -> Landmarks:
        if (tree, dotted) in self._known:
            return self._known[tree, dotted]
        if depth > MAX_DEPTH:
            raise too_deep()
        read, found = self._read, []
        for written, name, raw_id in (_every_entry if dotted else _notable_entries)(read(tree)):
            if not written:
                continue
            mode, oid = MODES[written], raw_id.hex()
            if mode != TREE:
                found.append((decode(name), Entry(mode, oid)))
                continue
            inside_dotted = dotted or name.startswith(b".")
            if inside_dotted or not _all_ordinary(read(oid)):
                below = self.landmarks(oid, inside_dotted, depth + 1)
                if len(found) + len(below) * 2 > MAX_PATHS:
                    raise too_many("The tree's links and documents come to")
                prefix = decode(name) + "/"
                found += [(prefix + path, entry) for path, entry in below]
        self._known[tree, dotted] = found
        return found
