"""What every rule is given."""

import re
from functools import cached_property

from scopeguard.git.patch import Patch
from scopeguard.model import Finding, Touch
from scopeguard.policy.protection import Cover, Protection, protection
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

    def manifests(self, name: str) -> list[str]:
        """The baseline's files of that name, in the top directories that the patch changes."""
        wanted = re.compile(name).fullmatch
        return [
            place + each for place, names in self.patch.listings for each in names if wanted(each)
        ]

    def finding(
        self,
        rule: str,
        touch: Touch,
        message: str,
        remedy: str = "Revert it",
        basis: str | None = None,
        line: int | None = None,
    ) -> Finding:
        level, causes = self.policy.levels[rule], self.patch.causes(touch)
        return Finding(rule, level, touch.path, message, remedy, basis, line, causes)
