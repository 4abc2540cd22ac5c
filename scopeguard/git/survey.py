"""One quick pass over a whole tree, for its links and for the names that a caller asks for."""

import re

from scopeguard.git.command import decode
from scopeguard.git.repository import Repository
from scopeguard.git.trees import MAX_DEPTH, MAX_PATHS, MODES, Entry, too_deep, too_many
from scopeguard.model import LINK, TREE

Found = list[tuple[str, Entry]]

_ENTRY = rb"([0-7]++) ([^\0]++)\0(.{20})"
_NO_NAME = rb"(?!)"
_every_entry = re.compile(_ENTRY, re.DOTALL).findall


class Survey:
    """Remembers each subtree, so a second commit costs only what changed."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._searches: dict[tuple[bytes, tuple[bytes, ...]], _Search] = {}

    def links(self, tree: str) -> Found:
        return self.find(tree, _NO_NAME)

    def find(self, tree: str, names: bytes, prefixes: tuple[bytes, ...] = ()) -> Found:
        """The links, the files whose name matches, and all below a directory with such a prefix."""
        if (names, prefixes) not in self._searches:
            self._searches[names, prefixes] = _Search(self._repo, names, prefixes)
        return self._searches[names, prefixes].below(tree, False, 0)


class _Search:
    def __init__(self, repo: Repository, names: bytes, prefixes: tuple[bytes, ...]) -> None:
        self._repo, self._prefixes = repo, prefixes
        # The regular expression steps over ordinary files, which is most of the work.
        ordinary = rb"100(?:644|755) (?!(?:%s)\0)[^\0]++\0.{20}" % names
        self._others = re.compile(rb"(?:%s)*+(?:%s|\Z)" % (ordinary, _ENTRY), re.DOTALL).findall
        self._is_wanted = re.compile(names, re.DOTALL).fullmatch
        self._known: dict[tuple[str, bool], Found] = {}

    def below(self, tree: str, everything: bool, depth: int) -> Found:
        if (tree, everything) in self._known:
            return self._known[tree, everything]
        if depth > MAX_DEPTH:
            raise too_deep()
        found: Found = []
        entries = (_every_entry if everything else self._others)(self._repo.tree(tree))
        for written, name, raw_id in entries:
            if not name:
                continue
            mode = MODES[written]
            if mode == TREE:
                inside = everything or name.startswith(self._prefixes)
                if below := self.below(raw_id.hex(), inside, depth + 1):
                    if len(found) + len(below) * 2 > MAX_PATHS:
                        raise too_many("The tree's links and documents come to")
                    prefix = decode(name) + "/"
                    found += [(prefix + path, entry) for path, entry in below]
            elif everything or mode == LINK or self._is_wanted(name):
                found.append((decode(name), Entry(mode, raw_id.hex())))
        self._known[tree, everything] = found
        return found
