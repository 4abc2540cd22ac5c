"""A change as rules see it: its touches, and lazy read-only access to both sides."""

from collections.abc import Callable, Collection, Container, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING

from scopeguard.git.blobs import pair_renames
from scopeguard.git.changes import Comparison, touch_between
from scopeguard.git.links import LinkExpansion
from scopeguard.git.merge import Merge, merge
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import Commit, Revision, history, is_ancestor, reference, tree_of
from scopeguard.git.snapshot import Snapshot
from scopeguard.git.survey import Survey
from scopeguard.git.trees import Entry, Trees
from scopeguard.model import LINK, SUBMODULE, Touch

if TYPE_CHECKING:
    from scopeguard.git.worktree import Edits


class Patch:
    """From the baseline's tree to the tree that would land."""

    def __init__(
        self,
        reader: "Reader",
        baseline: Revision,
        tree: str,
        head: str | None,
        committed: bool = True,
        hidden: Mapping[str, Entry] = {},
        conflicts: Mapping[str, Entry | None] = {},
        unreadable: Collection[str] = (),
    ) -> None:
        self.repo = reader.repo
        self.baseline = baseline
        self.head = head  # the candidate's last commit
        self.candidate = head if committed else None
        self.old = reader.snapshot(baseline.commit)
        self.new = Snapshot(reader.trees, tree)
        comparison = Comparison(self.repo, self.old.tree, tree)
        self.direct, self.confusable = comparison.touches, comparison.confusable
        self._compared = comparison.touches
        self.conflicts = conflicts
        self.unreadable = unreadable  # paths of the work tree that we may not open
        if conflicts:
            self.direct = list(map(self._own_change, self.direct))
        self.survey = reader.survey
        self._is_fetched = False
        self._hidden = [
            touch_between(path, self.old.entry(path), entry)._replace(reach="hidden")
            for path, entry in hidden.items()
            if entry != self.old.entry(path)
        ]

    def _own_change(self, touch: Touch) -> Touch:
        """At a conflict, the baseline's newer work is not the candidate's to answer for."""
        start, end = self.conflicts.get(touch.path), Entry(touch.new_mode, touch.new or "")
        return touch if start is None or start == end else touch_between(touch.path, start, end)

    def without(self, paths: Container[str | None]) -> "Patch":
        """The same trees and links, with the files that it adds at these paths left unlisted."""
        rest = copy(self)
        rest._linked = self._linked
        rest.direct = [
            t for t in self.direct if t.path not in paths or t.op != "add" or not t.is_file
        ]
        for derived in ("by_path", "touches", "renames", "renamed_from"):
            vars(rest).pop(derived, None)
        return rest

    @property
    def is_empty(self) -> bool:
        return not (self.direct or self._hidden)

    @cached_property
    def by_path(self) -> dict[str, Touch]:
        return {touch.path: touch for touch in self.direct}

    @cached_property
    def links(self) -> list[tuple[str, Entry]]:
        """The new tree's symbolic links. They are the old tree's, with the patch's changes."""
        if self.is_empty:
            return []
        links = dict(self.survey.links(self.old.tree))
        for touch in self._compared:
            if touch.new_mode == LINK:
                links[touch.path] = Entry(LINK, touch.new or "")
            elif touch.old_mode == LINK:
                links.pop(touch.path, None)
        return sorted(links.items())

    @cached_property
    def _linked(self) -> dict[Touch, tuple[Touch, ...]]:
        links = {path: entry.id for path, entry in self.links}
        self.repo.prefetch(links.values())
        linked = LinkExpansion(self.old, self.new, self.direct, links).touches()
        if not self._hidden:
            return linked
        # What git does not see can still be a link, or lie behind one.
        entries = {touch.path: Entry(touch.new_mode, touch.new or "") for touch in self._hidden}
        on_disk = Snapshot(self.new.trees, self.new.trees.overlay(self.new.tree, entries))
        all_links = {*links, *(touch.path for touch in self._hidden if touch.new_mode == LINK)}
        unseen = LinkExpansion(self.new, on_disk, self._hidden, all_links).touches()
        return linked | {t._replace(reach="alias"): causes for t, causes in unseen.items()}

    @cached_property
    def indirect(self) -> list[Touch]:
        return [*self._linked, *self._hidden]

    @cached_property
    def touches(self) -> Sequence[Touch]:
        if not self.indirect:
            return self.direct
        indirect = sorted(self.indirect, key=lambda touch: (touch.via or "", touch.op))
        return sorted([*self.direct, *indirect], key=lambda touch: touch.path)

    def causes(self, touch: Touch) -> tuple[Touch, ...]:
        """The changes behind a touch: itself, or the links and files behind another name."""
        return self._linked[touch] if touch.via else (touch,)

    @cached_property
    def renames(self) -> dict[str, str]:
        return pair_renames(self.new.trees, self.direct)

    @cached_property
    def renamed_from(self) -> dict[str, str]:
        return {new: old for old, new in self.renames.items()}

    @cached_property
    def commits(self) -> list[Commit]:
        """The candidate's own commits, newest first."""
        return list(history(self.repo, self.head, self.baseline.commit)) if self.head else []

    def prefetch(self) -> None:
        """In a partial clone, gets both sides of every touch in one round trip."""
        if not self._is_fetched:
            sides = ((t.old, t.new) for t in self.direct if SUBMODULE not in t.modes)
            self.repo.prefetch(oid for pair in sides for oid in pair if oid)
            self._is_fetched = True

    def read(self, oid: str | None) -> bytes:
        """One side of a touch; empty if that side is absent. May raise TooLarge."""
        if not oid:
            return b""
        self.prefetch()
        return self.repo.blob(oid)


class Reader:
    """Makes patches from one repository, and keeps what they can share."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self.trees = Trees(repo)
        self.survey = Survey(repo)

    def snapshot(self, commit: str | None) -> Snapshot:
        return Snapshot(self.trees, tree_of(self.repo, commit))

    def merging(self, baseline: Revision, candidate: str) -> Patch:
        """What merging `candidate` into the baseline would change."""
        if baseline.commit is None:
            return self.replacing(baseline, candidate)
        tree, conflicts = merge(self.trees, baseline.commit, candidate)
        return Patch(self, baseline, tree, candidate, conflicts=conflicts)

    def replacing(self, baseline: Revision, candidate: str) -> Patch:
        """What moving a branch from the baseline to `candidate` would change."""
        return Patch(self, baseline, tree_of(self.repo, candidate), candidate)

    def staged(self, baseline: Revision) -> Patch:
        from scopeguard.git.worktree import Checkout

        head = reference(self.repo, "HEAD")
        return self._uncommitted(baseline, head, Checkout(self.snapshot(head)).staged())

    def work_tree(self, baseline: Revision, protects: Callable[[str], bool]) -> Patch:
        """`protects` says whether a directory could hold protected files."""
        from scopeguard.git.worktree import Checkout

        head = reference(self.repo, "HEAD")
        edits = Checkout(self.snapshot(head)).everything(self.snapshot(baseline.commit), protects)
        return self._uncommitted(baseline, head, edits)

    def _uncommitted(self, baseline: Revision, head: str | None, edits: "Edits") -> Patch:
        tree, conflicts = Merge(self.trees.overlay(tree_of(self.repo, head), edits.visible))
        if head and baseline.commit and not is_ancestor(self.repo, baseline.commit, head):
            merging = self.repo.git("rev-parse", "-q", "--verify", "MERGE_HEAD", accept=(0, 1))
            pending = self.repo.write_commit(tree, [head, *merging.decode().split()])
            tree, conflicts = merge(self.trees, baseline.commit, pending)
        return Patch(
            self,
            baseline,
            tree,
            head,
            committed=False,
            hidden=edits.hidden,
            conflicts=conflicts,
            unreadable=edits.unreadable,
        )
