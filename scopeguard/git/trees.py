"""Trees, parsed from their raw bytes: libgit2's own objects hide odd modes and bad order."""

import re
import stat
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.git.command import decode, encode
from scopeguard.git.repository import EMPTY_TREE, Repository
from scopeguard.model import ABSENT, EXECUTABLE, FILE, LINK, SUBMODULE, TREE

MAX_PATHS = 1_000_000
MAX_DEPTH = 200

split_entries = re.compile(rb"[0-7]++ [^\0]++\0.{20}", re.DOTALL).findall
split_names = re.compile(rb"[0-7]++ ([^\0]++)\0.{20}", re.DOTALL).findall


class Entry(NamedTuple):
    mode: int
    id: str


NOTHING = Entry(ABSENT, "")


class _Modes(dict[bytes, int]):
    """Git's reading of a stored mode: to git, 120777 is a link and 100664 a plain file."""

    def __missing__(self, written: bytes) -> int:
        mode = int(written, 8) & 0o177777
        if stat.S_ISREG(mode):
            return EXECUTABLE if mode & stat.S_IXUSR else FILE
        return LINK if stat.S_ISLNK(mode) else TREE if stat.S_ISDIR(mode) else SUBMODULE


MODES = _Modes({b"%o" % mode: mode for mode in (FILE, EXECUTABLE, LINK, SUBMODULE, TREE)})


def parse_entry(raw: bytes) -> tuple[str, Entry]:
    mode, _, name = raw[:-21].partition(b" ")
    return decode(name), Entry(MODES[mode], raw[-20:].hex())


def malformed(tree: str, fault: str) -> CannotJudge:
    return CannotJudge(
        f"Tree {tree} is malformed: it holds {fault}.",
        "Git never writes such a tree. Find its commit with `git fsck`, and make that again.",
    )


def too_many(what: str) -> CannotJudge:
    return CannotJudge(f"{what} more than {MAX_PATHS:,} paths, the limit. Split the change.")


def too_deep() -> CannotJudge:
    return CannotJudge(f"Directories nest more than {MAX_DEPTH} deep, the limit. Flatten them.")


class Trees:
    """Looks into, and builds, the trees of one repository."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self._entries: dict[str, dict[str, Entry]] = {}
        self._link_texts: dict[str, bytes] = {}

    def link_text(self, oid: str) -> bytes:
        if oid not in self._link_texts:
            self._link_texts[oid] = self.repo.blob(oid)
        return self._link_texts[oid]

    def entries(self, tree: str) -> Mapping[str, Entry]:
        if tree not in self._entries:
            raw = self.repo.tree(tree)
            listed = split_entries(raw)
            entries = dict(map(parse_entry, listed))
            if len(entries) != len(listed) or sum(map(len, listed)) != len(raw):
                raise malformed(tree, "a duplicate or unreadable entry")
            self._entries[tree] = entries
        return self._entries[tree]

    def names(self, tree: str) -> list[str]:
        """Building no entries saves a third of a large move."""
        return list(map(decode, split_names(self.repo.tree(tree))))

    def lookup(self, tree: str, path: str) -> Entry:
        """The entry at `path`, following no links."""
        entry = Entry(TREE, tree)
        for name in path.split("/") if path else ():
            if entry.mode != TREE:
                return NOTHING
            entry = self.entries(entry.id).get(name, NOTHING)
        return entry

    def files(self, tree: str, prefix: str = "") -> Iterator[tuple[str, Entry]]:
        """Every entry below `tree` that is not itself a tree."""
        pending, seen = [(prefix, tree)], 0
        while pending:
            prefix, tree = pending.pop()
            for name, entry in self.entries(tree).items():
                seen += 1
                if seen > MAX_PATHS:
                    raise too_many("A directory holds")
                if entry.mode == TREE:
                    pending.append((f"{prefix}{name}/", entry.id))
                else:
                    yield prefix + name, entry

    def overlay(self, tree: str, edits: Mapping[str, Entry], depth: int = 0) -> str:
        """A scratch tree: `tree` with these paths replaced, or removed by NOTHING."""
        if not edits:
            return tree
        if depth > MAX_DEPTH:
            raise too_deep()
        entries = dict(self.entries(tree))
        below: dict[str, dict[str, Entry]] = {}
        for path, entry in edits.items():
            name, _, rest = path.partition("/")
            if rest:
                below.setdefault(name, {})[rest] = entry
            elif entry.mode != ABSENT or entries.get(name, NOTHING).mode != TREE:
                entries[name] = entry
        for name, inner in below.items():
            old = entries.get(name, NOTHING)
            new = self.overlay(old.id if old.mode == TREE else EMPTY_TREE, inner, depth + 1)
            if new != EMPTY_TREE:
                entries[name] = Entry(TREE, new)
            elif old.mode == TREE:
                del entries[name]
        rows = sorted(
            (encode(name) + (b"/" if mode == TREE else b""), mode, encode(name), oid)
            for name, (mode, oid) in entries.items()
            if mode != ABSENT
        )
        raw = b"".join(b"%o %s\0%s" % (mode, name, bytes.fromhex(i)) for _, mode, name, i in rows)
        return self.repo.write_tree(raw)
