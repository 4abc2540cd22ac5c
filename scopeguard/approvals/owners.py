"""Who must approve a finding, and how many of them."""

from collections.abc import Iterable
from functools import cached_property

from scopeguard.approvals.codeowners import CodeOwners
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import Finding, Quorum
from scopeguard.policy.terms import Group, Policy


class Owners:
    def __init__(self, policy: Policy, baseline: Snapshot) -> None:
        self._policy = policy
        self._baseline = baseline

    def assign(self, finding: Finding) -> Finding:
        if finding.level != "review":
            return finding
        quorums = self._quorums(finding)
        owners = dict.fromkeys(owner for quorum in quorums for owner in quorum.owners)
        return finding._replace(quorums=quorums, owners=tuple(owners))

    def _quorums(self, finding: Finding) -> tuple[Quorum, ...]:
        """The repository's, and on top of them the organisation's."""
        floor = self._policy.floor
        required = floor and floor_quorum(floor, finding.rule)
        if not required:
            return self._own_quorums(finding)
        if required.owners and self._policy.levels[finding.label] in ("off", "note"):
            return (required,)  # the repository asks for nothing here
        own = self._own_quorums(finding)
        if not required.owners:  # its number is then of the repository's owners, not of anyone
            own = _at_least(required.needed, own)
        return (*(each for each in own if not _implies(required, each)), required)

    def _own_quorums(self, finding: Finding) -> tuple[Quorum, ...]:
        """From its group's owners, else the policy's, else CODEOWNERS, else anyone."""
        stated = stated_quorum(self._policy, finding.rule)
        if stated.owners:
            return (stated,)
        if finding.path:
            found = self._code_owners.quorums(finding.path)
        else:  # about the whole patch, so an owner of any part of it will do
            parts = (q for cause in finding.causes for q in self._code_owners.quorums(cause.path))
            found = [Quorum(tuple(dict.fromkeys(owner for q in parts for owner in q.owners)))]
        return _at_least(stated.needed, found) or (stated,)

    @cached_property
    def _code_owners(self) -> CodeOwners:
        tree = self._policy.code_owners_tree
        return CodeOwners(Snapshot(self._baseline.trees, tree) if tree else self._baseline)


def stated_quorum(policy: Policy, rule: str) -> Quorum:
    group = policy.groups.get(rule, Group())
    return Quorum(group.owners or policy.owners, group.approvals or policy.approvals)


def floor_quorum(floor: Policy, rule: str) -> Quorum | None:
    """What the organisation asks of this rule's approvals, if anything."""
    stated = stated_quorum(floor, rule)
    # The repository could enrol any key under an owner's name.
    if stated.owners or (floor.signers and rule in floor.rules and floor.is_on(rule)):
        return stated._replace(of_organisation=True)
    return stated if stated.needed > 1 else None


def _at_least(needed: int, quorums: Iterable[Quorum]) -> tuple[Quorum, ...]:
    return tuple(each._replace(needed=max(each.needed, needed)) for each in quorums)


def _implies(met: Quorum, other: Quorum) -> bool:
    """Whether those who meet the first always meet the second."""
    among = not other.owners or (bool(met.owners) and set(met.owners) <= set(other.owners))
    return among and met.needed >= other.needed
