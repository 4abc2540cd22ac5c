"""Links reach both ways: to what they point at, and from what is changed behind them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence

from scopeguard.errors import CannotJudge
from scopeguard.git.changes import changes, touch_between
from scopeguard.git.repository import EMPTY_TREE
from scopeguard.git.snapshot import Destination, Snapshot
from scopeguard.git.trees import NOTHING, Entry
from scopeguard.model import LINK, TREE, Touch

MAX_LINKED_PATHS = 200_000

# An indirect touch, and the direct touches that cause it.
Reached = tuple[Touch, tuple[Touch, ...]]


def _below(paths: Sequence[str], directory: str) -> Sequence[str]:
    """The part of a sorted list that lies in a directory. "0" is the character after "/"."""
    return paths[bisect_left(paths, directory + "/") : bisect_left(paths, directory + "0")]


class LinkExpansion:
    def __init__(
        self, old: Snapshot, new: Snapshot, direct: Mapping[str, Touch], links: Iterable[str]
    ) -> None:
        """`links` are those of the new tree; the old tree's follow from the direct touches."""
        self.old, self.new, self.direct = old, new, direct
        self.new_links = sorted(links)
        removed = [touch.path for touch in direct.values() if touch.old_mode == LINK]
        self.links = sorted({*self.new_links, *removed})
        self.spent = 0

    def touches(self) -> dict[Touch, tuple[Touch, ...]]:
        found: dict[Touch, tuple[Touch, ...]] = {}
        for link in self.new_links:
            if link in self.direct:
                found.update(self._targets(self.direct[link]))
        for link in self.links:
            found.update(self._aliases(link, ()))
        return found

    def _spend(self, paths: int) -> None:
        self.spent += paths
        if self.spent > MAX_LINKED_PATHS:
            raise CannotJudge(
                f"Symbolic links reach more than {MAX_LINKED_PATHS:,} paths, the limit.",
                "Remove the links that point at large directories, or at each other.",
            )

    def _targets(self, link: Touch) -> Iterator[Reached]:
        """Everything that can be written through a new or retargeted link."""
        pending, seen = [link.path], {link.path}
        while pending:
            end = self.new.resolve(pending.pop())
            reached = [(name, Entry(LINK, "")) for name in (*end.links[1:], *end.names)]
            if not end.fault:
                reached.append((end.path, end.entry))
            if end.entry.mode == TREE:
                reached += self.new.trees.files(end.entry.id, end.path + "/")
                pending += set(_below(self.new_links, end.path)) - seen
                seen.update(pending)
            self._spend(len(reached))
            for path, (mode, oid) in dict(reached).items():
                if path != link.path:
                    at = oid if oid and mode != LINK else None
                    yield Touch(path, "link", at, at, mode, mode, link.path, "target"), (link,)

    def _aliases(self, name: str, entered: tuple[tuple[str, str], ...]) -> Iterator[Reached]:
        """How what a checkout shows under `name` differs between the two trees."""
        old, new = self.old.resolve(name), self.new.resolve(name)
        if not self._may_differ(old, new) or (old.path, new.path) in entered:
            return
        self._spend(1)
        relinked = [self.direct[link] for link in (*new.links, *old.links) if link in self.direct]
        for touch in self._differences(name, old.entry, new.entry):
            rest = touch.path[len(name) :]
            behind = [self._changed_at(end, rest) for end in (new, old)]
            causes = tuple(dict.fromkeys(filter(None, [*behind, *relinked])))
            # A changed link is reported under its own name already.
            if others := [cause for cause in causes if cause.path != touch.path]:
                yield touch._replace(via=others[0].path, reach="alias"), causes
        for end in {end.path for end in (old, new) if end.entry.mode == TREE}:
            for inner in _below(self.links, end):
                self._spend(1)
                yield from self._aliases(name + inner[len(end) :], (*entered, (old.path, new.path)))

    def _may_differ(self, old: Destination, new: Destination) -> bool:
        """Equal directories can still show different things, through the links inside them."""
        pending, seen = [(old, new)], set()
        while pending:
            old, new = pending.pop()
            if old.entry != new.entry or (old.path != new.path and old.entry.mode == TREE):
                return True
            if old.entry.mode == TREE and old.path not in seen:
                seen.add(old.path)
                inner = _below(self.links, old.path)
                pending += [(self.old.resolve(link), self.new.resolve(link)) for link in inner]
        return False

    def _differences(self, name: str, old: Entry, new: Entry) -> list[Touch]:
        inside = [side.id if side.mode == TREE else EMPTY_TREE for side in (old, new)]
        found = changes(self.new.trees.repo, inside[0], inside[1], name + "/")
        old, new = (NOTHING if side.mode == TREE else side for side in (old, new))
        if old != new:
            found.append(touch_between(name, old, new))
        self._spend(len(found))
        return found

    def _changed_at(self, end: Destination, rest: str) -> Touch | None:
        """The direct touch on the real file, or on the submodule that holds it."""
        path = "" if end.fault else end.path + rest
        while path and path not in self.direct:
            path = path.rpartition("/")[0]
        return self.direct.get(path)
