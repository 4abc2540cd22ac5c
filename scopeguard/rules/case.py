"""What every rule is given."""

import re
from collections.abc import Collection
from functools import cached_property

from scopeguard.git.patch import Patch
from scopeguard.model import LEVELS, Finding, Observation, Touch
from scopeguard.policy.protection import DIRECTORY_LIKE, Cover, Protection, protection
from scopeguard.policy.terms import Policy


class Case:
    def __init__(self, patch: Patch, policy: Policy) -> None:
        self.patch = patch
        self.policy = policy
        self.protection: Protection = protection(policy)

    @cached_property
    def _hits(self) -> dict[str, list[tuple[Touch, Cover]]]:
        hits: dict[str, list[tuple[Touch, Cover]]] = {}
        for group, touch, cover in self.protection.hits(self.patch.touches):
            hits.setdefault(group, []).append((touch, cover))
        return hits

    def covered(self, group: str) -> list[tuple[Touch, Cover]]:
        """The touches that a group's patterns match, whatever their op."""
        return self._hits.get(group, [])

    def extends_to(self, group: str, touch: Touch, unless_in: Collection[str] = ()) -> bool:
        """Whether a group that finds a path by other means than its patterns should report it.

        Not if the op is permitted or a task lifts the path, and not if a pattern has already
        decided: one of this group's, or of a group in `unless_in`.
        """
        if touch.ops <= self.policy.groups[group].permit or self.protection.unprotected(touch.path):
            return False
        covers = self.protection.covers(touch.path, not DIRECTORY_LIKE.isdisjoint(touch.modes))
        return covers.keys().isdisjoint([group, *unless_in])

    def manifests(self, name: str) -> list[str]:
        """The baseline's files of that name, in the top directories that the patch changes."""
        wanted = re.compile(name).fullmatch
        return [
            place + each for place, names in self.patch.listings for each in names if wanted(each)
        ]

    def finding(
        self,
        rule: str,
        touch: Touch | None,
        seen: Observation,
        remedy: str = "Revert it",
        basis: str | None = None,
    ) -> Finding:
        """With no touch, it is about the whole patch, and an approval binds to all of that."""
        levels = {kind: self.policy.levels[f"{rule}.{kind}"] for kind in (seen.kind, *seen.also)}
        kind = max(levels, key=lambda each: LEVELS.index(levels[each]))
        return Finding(
            rule=rule,
            kind=kind,
            level=levels[kind],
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
        )
