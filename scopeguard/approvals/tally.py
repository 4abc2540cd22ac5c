"""Counts reviews and signatures toward each finding's quorums."""

from collections.abc import Callable, Iterable, Sequence

from scopeguard.approvals.coverage import ApprovalCoverage
from scopeguard.approvals.owners import Owners
from scopeguard.git.patch import Patch
from scopeguard.model import Approval, Finding, Quorum
from scopeguard.policy.terms import Policy

# Whether a person ("@login") answers to an owner that is not simply their login, such as a team.
Membership = Callable[[str, str], bool]


def with_approvals(
    findings: Iterable[Finding],
    patch: Patch,
    policy: Policy,
    reviews: Sequence[Approval] = (),
    is_member: Membership | None = None,
) -> list[Finding]:
    """The findings with their owners, and with those who have approved."""
    assigned = list(map(Owners(policy, patch.old).assign, findings))
    if not (reviews or policy.signers) or not any(finding.quorums for finding in assigned):
        return assigned
    tally = _Tally(patch, policy, reviews, is_member)
    return [tally.counted(finding) if finding.quorums else finding for finding in assigned]


def is_among(person: str, owners: Sequence[str], is_member: Membership | None = None) -> bool:
    if not owners or person.lower() in map(str.lower, owners):
        return True
    return bool(is_member and any(is_member(person, owner) for owner in owners))


def awaits(signer: str, finding: Finding, policy: Policy) -> bool:
    """Whether a signature by this signer would bring the finding nearer to approval."""
    return any(
        is_among(signer, quorum.owners)
        and may_sign(signer, quorum, policy)
        and identity(signer, policy) not in (identity(each, policy) for each in quorum.given)
        for quorum in finding.quorums
        if not quorum.is_met
    )


def may_sign(signer: str, quorum: Quorum, policy: Policy) -> bool:
    """Whether this signer's key is enrolled by whoever asks for the quorum."""
    return not quorum.of_organisation or bool(policy.floor and signer in policy.floor.signers)


def identity(person: str, policy: Policy) -> str:
    """The same for names that share a key, or that differ only in case: they are one person."""
    enrolled = [{name.lower(), key.split()[1]} for name, key in policy.signers.items()]
    known = {person.lower()}  # their names and their keys
    while more := [pair for pair in enrolled if pair & known and pair - known]:
        known = known.union(*more)
    return min(known)


class _Tally:
    def __init__(
        self,
        patch: Patch,
        policy: Policy,
        reviews: Sequence[Approval],
        is_member: Membership | None,
    ) -> None:
        from scopeguard.approvals.signatures import signed_approvals  # most runs never need it

        messages = [commit.message for commit in patch.commits] if policy.signers else []
        self._policy = policy
        self._is_member = is_member
        self._reviews = [ApprovalCoverage(review, patch) for review in reviews]
        self._signed = [
            ApprovalCoverage(a, patch) for a in signed_approvals(messages, policy.signers)
        ]

    def counted(self, finding: Finding) -> Finding:
        reviewers = [each.approval.by for each in self._reviews if each.covers(finding)]
        signed = [each.approval for each in self._signed if each.covers(finding)]
        quorums = []
        for quorum in finding.quorums:
            signers = [each.by for each in signed if may_sign(each.by, quorum, self._policy)]
            quorums.append(quorum._replace(given=self._owners_in([*reviewers, *signers], quorum)))
        people = sorted({person for quorum in quorums for person in quorum.given})
        reasons = (f"{a.by}: {a.reason}" for a in signed if a.reason and a.by in people)
        return finding._replace(
            quorums=tuple(quorums),
            approved_by=tuple(people) if all(quorum.is_met for quorum in quorums) else (),
            reasons=tuple(dict.fromkeys(reasons)),
        )

    def _owners_in(self, people: Iterable[str], quorum: Quorum) -> tuple[str, ...]:
        owners = (person for person in people if is_among(person, quorum.owners, self._is_member))
        return tuple(sorted({identity(name, self._policy): name for name in owners}.values()))
