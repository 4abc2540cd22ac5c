"""The direct touches between two trees. Subtrees with equal ids are never opened."""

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
    too_deep,
    too_many,
)
from scopeguard.model import ABSENT, REGULAR, TREE, Op, Touch


def touch_between(path: str, old: Entry, new: Entry) -> Touch:
    op: Op
    if old.mode == ABSENT:
        op = "add"
    elif new.mode == ABSENT:
        op = "delete"
    elif old.mode != new.mode and not (old.mode in REGULAR and new.mode in REGULAR):
        op = "type"
    else:
        op = "modify" if old.id != new.id else "mode"
    return Touch(path, op, old.id or None, new.id or None, old.mode, new.mode)


def changes(repo: Repository, old_tree: str, new_tree: str, prefix: str = "") -> list[Touch]:
    """Sorted by path. A rename is a delete and an add."""
    walk = _Walk(repo)
    if old_tree != new_tree:
        walk.compare(old_tree, new_tree, prefix, 0)
    return sorted(walk.touches, key=lambda touch: touch[0])


class _Walk:
    def __init__(self, repo: Repository) -> None:
        self.read = repo.tree
        self.touches: list[Touch] = []
        self.directories = 0
        self.sizes: dict[tuple[str, str], int] = {}

    def compare(self, old_tree: str, new_tree: str, prefix: str, depth: int) -> None:
        # A pair seen before has a known size, so a few trees that name millions of paths are
        # refused before those paths are built.
        before = len(self.touches) + self.directories
        if before + self.sizes.get((old_tree, new_tree), 0) * 2 > MAX_PATHS:
            raise too_many("The change reaches")
        if depth > MAX_DEPTH:
            raise too_deep()
        self.directories += 1
        old_raw, new_raw = self.read(old_tree), self.read(new_tree)
        old, new = split_entries(old_raw), split_entries(new_raw)
        if sum(map(len, new)) != len(new_raw):
            raise malformed(new_tree, "an unreadable entry")
        if not (len(old_raw) == len(new_raw) and self.same_names(old, new, prefix, depth)):
            self.other_names(old, new, new_tree, prefix, depth)
        self.sizes[old_tree, new_tree] = len(self.touches) + self.directories - before

    def same_names(self, old: list[bytes], new: list[bytes], prefix: str, depth: int) -> bool:
        """The usual case, done quickly: only ids differ. False, with nothing done, if not."""
        if len(old) != len(new):
            return False
        pairs = [(a, b) for a, b in zip(old, new, strict=True) if a != b]
        for a, b in pairs:
            if a[:-20] != b[:-20]:
                return False
        for a, b in pairs:
            written, _, name = b[:-21].partition(b" ")
            mode, path = MODES[written], prefix + name.decode("utf-8", "surrogateescape")
            if mode == TREE:
                self.compare(a[-20:].hex(), b[-20:].hex(), path + "/", depth + 1)
            else:
                fields = (path, "modify", a[-20:].hex(), b[-20:].hex(), mode, mode, None, "direct")
                self.touches.append(tuple.__new__(Touch, fields))
        return True

    def other_names(
        self, old: list[bytes], new: list[bytes], new_tree: str, prefix: str, depth: int
    ) -> None:
        old_set, new_set = set(old), set(new)
        gone = dict(map(parse_entry, old_set - new_set))
        come = dict(map(parse_entry, new_set - old_set))
        if come or not gone or len(new_set) != len(new):
            _check_names(new, new_tree)
        for name in gone | come:
            before, after = gone.get(name, NOTHING), come.get(name, NOTHING)
            if TREE in (before.mode, after.mode):
                inside = [side.id if side.mode == TREE else EMPTY_TREE for side in (before, after)]
                self.compare(inside[0], inside[1], f"{prefix}{name}/", depth + 1)
                before, after = (NOTHING if side.mode == TREE else side for side in (before, after))
            if before != after:
                self.touches.append(touch_between(prefix + name, before, after))


def _check_names(entries: list[bytes], tree: str) -> None:
    """Refuse a tree that different programs would read differently."""
    rows = [entry[:-21].partition(b" ") for entry in entries]
    names = {name for _, _, name in rows}
    if len(names) != len(rows):
        raise malformed(tree, "a duplicate entry")
    if b"/" in b"".join(names):
        name = min(name for name in names if b"/" in name)
        raise malformed(tree, f"the unsafe path '{decode(name)}', a single name with a slash")
    order = [name + b"/" if MODES[mode] == TREE else name for mode, _, name in rows]
    if order != sorted(order):
        raise malformed(tree, "entries that are not sorted")
