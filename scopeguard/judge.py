"""A patch, its policy and its approvals become a Report. Every gate comes through here."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from scopeguard.approvals.tally import Membership, with_approvals
from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Patch
from scopeguard.model import LEVELS, Approval, Finding, Report
from scopeguard.policy.floor import layers
from scopeguard.policy.terms import DIRECTORY, Policy, is_policy_path
from scopeguard.rules.case import Case
from scopeguard.rules.registry import run_rules

if TYPE_CHECKING:
    from scopeguard.rules.evidence import Fault


def judge(
    patch: Patch,
    policy: Policy,
    reviews: Sequence[Approval] = (),
    is_member: Membership | None = None,
    excerpts: bool = True,
) -> Report:
    """Signed approvals are found in the patch's own commits; `reviews` come from the host."""
    _require_usable(policy, patch)
    findings = _in_order(_findings(patch, policy))
    notices: tuple[str, ...] = ()
    if findings and excerpts:
        from scopeguard.excerpts import unshown, with_excerpts  # most runs never need it

        findings, notices = list(with_excerpts(findings, patch)), tuple(unshown(findings))
    findings = with_approvals(findings, patch, policy, reviews, is_member)
    return Report(
        baseline=patch.baseline.commit,
        candidate=patch.candidate,
        tree=patch.new.tree,
        baseline_name=patch.baseline.name,
        touched=patch.touches,
        findings=findings,
        policy=policy.origin,
        policy_id=policy.id,
        rules=policy.rules,
        task=policy.task,
        tests="not-verified" if policy.checks else None,
        notices=notices,
        renames=patch.renames,
        conflicts=tuple(sorted(patch.conflicts)),
        unreadable=tuple(patch.unreadable),
        signers=tuple(policy.signers),
    )


def with_evidence(report: Report, policy: Policy, faults: Sequence["Fault"]) -> Report:
    """Evidence can add findings and never lifts one: tests do not make up for scope."""
    from scopeguard.rules import evidence  # most runs never need it

    findings = _in_order([*report.findings, *evidence.check(faults, layers(policy)[0])])
    return report._replace(findings=findings, tests="failed" if faults else "passed")


def _require_usable(policy: Policy, patch: Patch) -> None:
    """Under a broken policy only its repair can be judged, or the gate could never reopen."""
    if not policy.broken:
        return
    linked = {touch.via for touch in patch.indirect if is_policy_path(touch.path)}
    repairs = [is_policy_path(touch.path) or touch.path in linked for touch in patch.direct]
    if not repairs or not all(repairs):
        remedy = (
            f"The baseline's policy is broken. First merge a change that only mends {DIRECTORY}/."
        )
        raise CannotJudge(*policy.broken, remedy)


def _in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(
        findings, key=lambda f: (f.path or "", -LEVELS.index(f.level), f.rule, f.line or 0)
    )


def _findings(patch: Patch, policy: Policy) -> Iterable[Finding]:
    """Under the repository's policy and the organisation's. What both find counts once."""
    if policy.floor is None:
        return run_rules(Case(patch, policy))
    merged: dict[tuple[object, ...], Finding] = {}
    for layer in layers(policy):
        repeats: Counter[tuple[object, ...]] = Counter()
        for finding in run_rules(Case(patch, layer)):
            place = (*finding.identity, finding.old, finding.new, finding.causes)
            repeats[place] += 1
            # The first layer's levels are never below the others'.
            merged.setdefault((place, repeats[place]), finding)
    return merged.values()
