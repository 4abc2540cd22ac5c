"""Which trees the checks run on. It follows from the repository alone, so anyone can redo it."""

from collections.abc import Iterable
from functools import cached_property, partial

from scopeguard.git.patch import Patch
from scopeguard.git.snapshot import Snapshot
from scopeguard.graph.places import is_code
from scopeguard.model import Report
from scopeguard.policy.terms import Check, Policy
from scopeguard.verify.additions import Additions, Edits, as_in
from scopeguard.verify.changes import Changes
from scopeguard.verify.contents import content
from scopeguard.verify.evidence import Role


class Plan:
    def __init__(self, patch: Patch, policy: Policy, report: Report) -> None:
        self.patch, self.policy, self.report = patch, policy, report
        self.changes = Changes(patch, policy, report)
        self._additions = Additions(patch, self.changes)
        self.candidate = self.reverting(self.changes.put_back)

    def trees(self, check: Check) -> dict[Role, str]:
        """The runs that a check always needs, with new tests last: they could leave traces."""
        trees: dict[Role, str] = {"baseline": self.patch.old.tree} if check.writes_report else {}
        if check.writes_report and any(each.rule == "tests" for each in self.changes.lifted):
            trees["old-tests"] = self.old_tests
        trees |= {"without-new-tests": self.without_new_tests, "candidate": self.candidate}
        return trees

    def reverting(self, paths: Iterable[str]) -> str:
        """The tree that would land, with these paths as the baseline has them."""
        return self._edited(self.patch.new.tree, as_in(self.patch.old, paths))

    @cached_property
    def without_new_tests(self) -> str:
        """Approved changes stay, with the new files that they need."""
        staying = {*self.changes.kept, *self._additions.needed_by_kept()}
        edits = {path: e for path, e in self._additions.undone.items() if path not in staying}
        return self._edited(self.candidate, edits)

    @cached_property
    def keeps_new_data(self) -> bool:
        """Whether data that nobody approved stays there too, and may be what decides a test."""
        old = {*self.changes.kept, *self.changes.renames.values()}
        return any(
            path not in old and not is_code(path) for path in self._additions.needed_by_kept()
        )

    @cached_property
    def old_tests(self) -> str:
        """The candidate's code under the baseline's tests and settings."""
        kept = (path for path in self.changes.kept if not self.changes.is_source(path))
        return self._edited(self.candidate, as_in(self.patch.old, kept) | self._additions.undone)

    @cached_property
    def old_code(self) -> str:
        """The baseline's code under the candidate's tests."""
        old, new = self.patch.old, self.patch.new
        inline = self._additions.inline_tests(old, partial(content, new))
        return self._edited(old.tree, as_in(new, self.changes.tests) | inline)

    def side(self, tree: str) -> Snapshot:
        return Snapshot(self.patch.new.trees, tree)

    def _edited(self, tree: str, edits: Edits) -> str:
        return self.patch.new.trees.overlay(tree, edits)
