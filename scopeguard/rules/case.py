"""What every rule is given."""

from scopeguard.git.patch import Patch
from scopeguard.graph.judges import Judges
from scopeguard.graph.model import GRAPH_RULES
from scopeguard.model import LEVELS, Finding, Observation, Touch
from scopeguard.policy.protection import DIRECTORY_LIKE, Cover, Protection, protection
from scopeguard.policy.terms import Policy
from scopeguard.rules.coverage import Coverage


class Case:
    def __init__(self, patch: Patch, policy: Policy) -> None:
        self.patch = patch
        self.policy = policy
        self.protection: Protection = protection(policy)
        self.coverage = Coverage(patch, policy)
        self.graph: Judges = self.coverage.baseline  # what judges a patch on the baseline

    def covered(self, group: str) -> list[tuple[Touch, Cover]]:
        """The touches that a group's patterns match or the graph gives it, whatever their op."""
        reached = self.coverage.reached.get(group, []) if group in GRAPH_RULES else []
        whole = {touch for touch, cover in reached if not cover.keys}
        return [pair for pair in self.covered_by_name(group) if pair[0] not in whole] + reached

    def covered_by_name(self, group: str) -> list[tuple[Touch, Cover]]:
        return self.coverage.named.get(group, [])

    def reaches_alike(self, old_manifest: str, new_manifest: str) -> bool:
        """Whether the workspaces and commands that reached a manifest reach it where it moved."""
        return self.coverage.reaches_alike(old_manifest, new_manifest)

    def extends_to(self, group: str, touch: Touch) -> bool:
        """Whether a group that finds a path by means of its own should report it.

        Not if the op is permitted or a task lifts the path, and not if one of the group's patterns
        or the graph has already decided.
        """
        if touch.ops <= self.policy.groups[group].permit or self.protection.unprotected(touch.path):
            return False
        covers = self.protection.covers(touch.path, not DIRECTORY_LIKE.isdisjoint(touch.modes))
        return group not in covers and (group, touch) not in self.coverage.reached_touches

    def finding(
        self,
        rule: str,
        touch: Touch | None,
        seen: Observation,
        remedy: str = "Revert it",
        basis: str | None = None,
        revertible: bool = False,
    ) -> Finding:
        """With no touch, it is about the whole patch, and an approval binds to all of that."""
        levels, kind = self.policy.levels, seen.kind
        if seen.also:
            kind = max((kind, *seen.also), key=lambda k: LEVELS.index(levels[f"{rule}.{k}"]))
        return Finding(
            rule=rule,
            kind=kind,
            level=levels[f"{rule}.{kind}"],
            path=touch.path if touch else None,
            message=seen.message,
            remedy=remedy,
            basis=basis,
            subject=seen.subject,
            old=seen.old,
            new=seen.new,
            before=seen.before,
            after=seen.after,
            causes=self.patch.causes(touch) if touch else tuple(self.patch.direct),
            revertible=revertible,
        )
