"""The direct touches between two trees. Subtrees with equal ids are never opened."""

from operator import itemgetter

from scopeguard.git.command import decode
from scopeguard.git.repository import EMPTY_TREE, Repository
from scopeguard.git.trees import (
    MAX_DEPTH,
    MAX_PATHS,
    MODES,
    NOTHING,
    Entry,
    malformed,
    parse_entry,
    split_entries,
    split_names,
    too_deep,
    too_many,
)
from scopeguard.model import ABSENT, REGULAR, TREE, Op, Touch
from scopeguard.patterns import fold


def touch_between(path: str, old: Entry, new: Entry) -> Touch:
    (old_mode, old_id), (new_mode, new_id) = old, new
    op: Op
    if old_mode == ABSENT:
        op = "add"
    elif new_mode == ABSENT:
        op = "delete"
    elif old_mode != new_mode and not (old_mode in REGULAR and new_mode in REGULAR):
        op = "type"
    else:
        op = "modify" if old_id != new_id else "mode"
    return Touch(path, op, old_id or None, new_id or None, old_mode, new_mode)


def changes(repo: Repository, old_tree: str, new_tree: str, prefix: str = "") -> list[Touch]:
    return Comparison(repo, old_tree, new_tree, prefix).touches


class Comparison:
    def __init__(self, repo: Repository, old_tree: str, new_tree: str, prefix: str = "") -> None:
        self.touches: list[Touch] = []  # sorted by path; a rename is a delete and an add
        self.confusable: set[str] = set()  # changed directories in which two names fold alike
        self._repo = repo
        self._others = 0  # directories, and the paths of the repeats
        self._sizes: dict[str, int] = {}
        self._repeats: list[tuple[str, str, str, int]] = []
        self._expanding_repeats = False
        if old_tree != new_tree:
            self._compare(old_tree, new_tree, prefix, 0)
        self._expanding_repeats = True
        for repeat in self._repeats:
            self._compare(*repeat)
        self.touches.sort(key=itemgetter(0))

    def _compare(self, old_tree: str, new_tree: str, prefix: str, depth: int) -> None:
        pair, before = old_tree + new_tree, len(self.touches) + self._others
        if depth > MAX_DEPTH:
            raise too_deep()
        if pair in self._sizes and not self._expanding_repeats:
            # Counted now and built last, so a few trees that name billions of paths cost little.
            self._others += self._sizes[pair]
            self._repeats.append((old_tree, new_tree, prefix, depth))
        else:
            self._others += 1
            old, new = self._repo.tree(old_tree), self._repo.tree_once(new_tree)
            if len(old) != len(new) or not self._same_names(old, new, prefix, depth):
                self._other_names(old, new, new_tree, prefix, depth)
        after = len(self.touches) + self._others
        self._sizes[pair] = after - before
        if after > MAX_PATHS and not self._expanding_repeats:
            raise too_many("The change reaches")

    def _same_names(self, old: bytes, new: bytes, prefix: str, depth: int) -> bool:
        """The usual case, done quickly: only ids differ. False, with nothing done, if not."""
        changed, end = [], 0
        for entry in split_entries(new):
            start, end = end, end + len(entry)
            if entry != (was := old[start:end]):
                if (head := entry[:-20]) != was[:-20]:
                    return False
                changed.append((head, was[-20:].hex(), entry[-20:].hex()))
        if end != len(new):
            return False
        for head, old_id, new_id in changed:
            written, _, name = head.partition(b" ")
            mode, path = MODES[written], prefix + name[:-1].decode("utf-8", "surrogateescape")
            if mode == TREE:
                self._compare(old_id, new_id, path + "/", depth + 1)
            else:
                self.touches.append(Touch(path, "modify", old_id, new_id, mode, mode))
        return True

    def _other_names(self, old: bytes, new: bytes, new_tree: str, prefix: str, depth: int) -> None:
        entries = split_entries(new)
        if len(b"".join(entries)) != len(new):
            raise malformed(new_tree, "an unreadable entry")
        old_set, new_set = set(split_entries(old)), set(entries)
        gone = dict(map(parse_entry, old_set - new_set))
        come = dict(map(parse_entry, new_set - old_set))
        if come or not gone or len(new_set) != len(entries):
            self._check_names(new, entries, new_tree, prefix)
        for name in gone | come:
            before, after = gone.get(name, NOTHING), come.get(name, NOTHING)
            if TREE in (before[0], after[0]):
                inside = [side.id if side.mode == TREE else EMPTY_TREE for side in (before, after)]
                self._compare(inside[0], inside[1], f"{prefix}{name}/", depth + 1)
                before, after = (NOTHING if side.mode == TREE else side for side in (before, after))
            if before != after:
                self.touches.append(touch_between(prefix + name, before, after))

    def _check_names(self, raw: bytes, entries: list[bytes], tree: str, prefix: str) -> None:
        """Refuse a tree that different programs would read differently."""
        names = split_names(raw)
        joined = decode(b"\0".join(names))
        if "/" in joined:
            name = next(name for name in joined.split("\0") if "/" in name)
            raise malformed(tree, f"the unsafe path '{name}', a single name with a slash")
        if len(set(fold(joined).split("\0"))) < len(names):
            if len(set(names)) < len(names):
                raise malformed(tree, "a duplicate entry")
            self.confusable.add(prefix)
        if b"40000 " in raw or names != sorted(names):
            is_tree = [MODES[entry.partition(b" ")[0]] == TREE for entry in entries]
            order = [name + b"/" * slash for name, slash in zip(names, is_tree, strict=True)]
            if order != sorted(order):
                raise malformed(tree, "entries that are not sorted")
