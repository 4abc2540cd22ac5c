"""One quick pass over a whole tree, for its links and for the names that a caller asks for."""

import re

from scopeguard.git.command import decode
from scopeguard.git.repository import Repository
from scopeguard.git.trees import MAX_DEPTH, MAX_PATHS, MODES, Entry, too_deep, too_many
from scopeguard.model import LINK, TREE
from scopeguard.parallel import shared_map

Found = list[tuple[str, Entry]]

_ENTRY = rb"([0-7]++) ([^\0]++)\0(.{20})"
_NO_NAME = rb"(?!)"
_TREES_FOR_A_PROCESS = 1500
_Row = tuple[bytes, bytes, bytes]  # a mode, a name and an id, as the tree has them


class Survey:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._searches: dict[tuple[bytes, tuple[bytes, ...]], Search] = {}

    def search(self, names: bytes, prefixes: tuple[bytes, ...] = ()) -> "Search":
        """For links, files whose name matches, and all below a directory with such a prefix."""
        if (names, prefixes) not in self._searches:
            self._searches[names, prefixes] = Search(self._repo, names, prefixes)
        return self._searches[names, prefixes]

    def links(self, tree: str) -> Found:
        """Every search finds them, so one that was asked for serves, and the tree is read once."""
        search = next(reversed(self._searches.values()), None) or self.search(_NO_NAME)
        return [(path, entry) for path, entry in search.find(tree) if entry.mode == LINK]


class Search:
    """Remembers each subtree, so a second commit costs only what changed."""

    def __init__(self, repo: Repository, names: bytes, prefixes: tuple[bytes, ...]) -> None:
        self._repo, self._prefixes = repo, prefixes
        # The regular expression steps over ordinary files, which is most of the work.
        ordinary = rb"(?:100(?:644|755) (?!(?:%s)\0)[^\0]++\0.{20})*+" % names
        self._others = re.compile(rb"%s(?:%s|\Z)" % (ordinary, _ENTRY), re.DOTALL).findall
        self._every_entry = re.compile(_ENTRY, re.DOTALL).findall
        self._rows: dict[bytes, list[_Row]] = {}
        self._known: dict[tuple[bytes, bool], Found] = {}

    def find(self, tree: str) -> Found:
        root = bytes.fromhex(tree)
        self._read_ahead(root)
        return self._below(root, False, 0)

    def _read_ahead(self, root: bytes) -> None:
        """A level at a time, so that the processors can share a wide one."""
        level = [root]
        for _ in range(MAX_DEPTH + 1):
            if not (level := [tree for tree in dict.fromkeys(level) if tree not in self._rows]):
                return
            read = shared_map(self._rows_of, level, _TREES_FOR_A_PROCESS)
            self._rows.update(zip(level, read, strict=True))
            level = [raw_id for rows in read for mode, _, raw_id in rows if MODES[mode] == TREE]

    def _rows_of(self, tree: bytes) -> list[_Row]:
        return [row for row in self._others(self._repo.tree_once(tree.hex())) if row[1]]

    def _below(self, tree: bytes, everything: bool, depth: int) -> Found:
        if (tree, everything) in self._known:
            return self._known[tree, everything]
        if depth > MAX_DEPTH:
            raise too_deep()
        found: Found = []
        if everything:
            rows = self._every_entry(self._repo.tree(tree.hex()))
        else:
            rows = self._rows.get(tree) or self._rows_of(tree)
        for written, name, raw_id in rows:
            if (mode := MODES[written]) != TREE:
                found.append((decode(name), Entry(mode, raw_id.hex())))
                continue
            takes_all = everything or name.startswith(self._prefixes)
            if not takes_all and self._rows.get(raw_id) == []:
                continue
            below = self._below(raw_id, takes_all, depth + 1)
            if len(found) + len(below) * 2 > MAX_PATHS:
                raise too_many("The tree's links and documents come to")
            prefix = decode(name) + "/"
            found += [(prefix + path, entry) for path, entry in below]
        self._known[tree, everything] = found
        return found
