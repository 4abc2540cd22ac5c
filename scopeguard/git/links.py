"""Links reach both ways: to what they point at, and from what is changed behind them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from scopeguard.errors import CannotJudge
from scopeguard.git.changes import changes, touch_between
from scopeguard.git.repository import EMPTY_TREE
from scopeguard.git.snapshot import Destination, Snapshot
from scopeguard.git.trees import NOTHING, Entry
from scopeguard.model import LINK, TREE, Touch

MAX_LINKED_PATHS = 200_000
MAX_TURNS = 2

# An indirect touch, and the direct touches that cause it.
Reached = tuple[Touch, tuple[Touch, ...]]


def _below(paths: Sequence[str], directory: str) -> Sequence[str]:
    """The part of a sorted list that lies in a directory. "0" is the character after "/"."""
    if not directory:
        return paths
    return paths[bisect_left(paths, directory + "/") : bisect_left(paths, directory + "0")]


class LinkExpansion:
    def __init__(
        self, old: Snapshot, new: Snapshot, direct: Sequence[Touch], links: Iterable[str]
    ) -> None:
        """`links` are those of the new tree; the old tree's follow from the direct touches."""
        self.old, self.new, self._direct = old, new, direct
        self.new_links = sorted(links)
        self.relinked = {t.path: t for t in direct if LINK in (t.old_mode, t.new_mode)}
        self.links = sorted({*self.new_links, *self.relinked})
        self.spent = 0

    @cached_property
    def direct(self) -> dict[str, Touch]:
        return {touch.path: touch for touch in self._direct}

    def touches(self) -> dict[Touch, tuple[Touch, ...]]:
        found: dict[Touch, tuple[Touch, ...]] = {}
        for link in self.new_links:
            if link in self.relinked:
                found.update(self._targets(self.relinked[link]))
        for link in self.links:
            ends = self.old.resolve(link), self.new.resolve(link)
            found.update(self._aliases(link, *ends, (link.rpartition("/")[0],), 0))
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
            if end.entry.mode == TREE and not end.fault:
                files = self.new.trees.files(end.entry.id, end.path + "/")
                reached += islice(files, MAX_LINKED_PATHS + 1)
                pending += set(_below(self.new_links, end.path)) - seen
                seen.update(pending)
            self._spend(len(reached))
            for path, (mode, oid) in dict(reached).items():
                if path != link.path:
                    at = oid if oid and mode != LINK else None
                    yield Touch(path, "link", at, at, mode, mode, link.path, "target"), (link,)

    def _aliases(
        self, name: str, old: Destination, new: Destination, inside: tuple[str, ...], turns: int
    ) -> Iterator[Reached]:
        """How what a checkout shows under `name` differs between the two trees.

        `inside` are the real directories that the name has passed through. A link back to one
        of them, or above, gives names without end; MAX_TURNS of those are followed.
        """
        if (old.fault == "root") != (new.fault == "root"):  # that is for unsafe-link to report
            old, new = (end._replace(entry=NOTHING) if end.fault else end for end in (old, new))
        directories = tuple(dict.fromkeys(e.path for e in (old, new) if e.entry.mode == TREE))
        turns += any(
            not end or f"{seen}/".startswith(f"{end}/") for seen in inside for end in directories
        )
        self._spend(len(inside) - 1)  # a name costs more with each link in it
        if turns > MAX_TURNS or not self._may_differ(old, new):
            return
        relinked = [self.relinked[link] for link in new.links + old.links if link in self.relinked]
        for touch in self._differences(name, old.entry, new.entry):
            rest = touch.path[len(name) :]
            behind = [self._changed_at(end, rest) for end in (new, old)]
            causes = tuple(dict.fromkeys(filter(None, [*behind, *relinked])))
            # A changed link is reported under its own name already.
            if others := [cause for cause in causes if cause.path != touch.path]:
                yield touch._replace(via=others[0].path, reach="alias"), causes
        for directory in directories:
            for inner in _below(self.links, directory):
                rest = "/" + inner[len(directory) :].lstrip("/")
                here = (*inside, inner.rpartition("/")[0])
                ends = self.old.onward(old, rest), self.new.onward(new, rest)
                yield from self._aliases(name + rest, *ends, here, turns)

    def _may_differ(self, old: Destination, new: Destination) -> bool:
        if old.entry != new.entry:
            return True
        return old.entry.mode == TREE and (
            old.path != new.path or old.path in self._changed_through_links
        )

    @cached_property
    def _changed_through_links(self) -> set[str]:
        """Directories that may show something new through the links inside them."""
        ends = {link: (self.old.resolve(link), self.new.resolve(link)) for link in self.links}
        pointing: dict[str, list[str]] = {}
        for link, (_, new) in ends.items():
            pointing.setdefault(new.path, []).append(link)
        pending = [
            link
            for link, (old, new) in ends.items()
            if (old.path, old.entry) != (new.path, new.entry)
        ]
        directories = {""}
        while pending:
            directory = pending.pop().rpartition("/")[0]
            if directory not in directories:
                directories.add(directory)
                pending += [directory, *pointing.get(directory, ())]
        return directories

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
        path = (end.path + rest).lstrip("/") if end.fault in (None, "root") else ""
        while path and path not in self.direct:
            path = path.rpartition("/")[0]
        return self.direct.get(path)
