"""Derives a packet again from the repository, and compares. Nothing is executed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.git.changes import changes
from scopeguard.git.patch import Reader
from scopeguard.git.revisions import Revision, resolve
from scopeguard.model import Report
from scopeguard.packets import version_1
from scopeguard.packets.packet import Claims, build, digest, effect_key
from scopeguard.policy.assemble import assemble
from scopeguard.report.escape import json_text
from scopeguard.rules.registry import RULES
from scopeguard.verify.documents import Document
from scopeguard.verify.recorded import judged_with

# What no change of the rules can alter, and what one can.
_FACTS = ("baseline", "candidate", "tree", "policy", "policy_from", "task")
_JUDGEMENTS = ("verdict", "tests", "org_policy")
_DRIFTS = {"add": "was added", "delete": "was removed"}


class Replay(NamedTuple):
    report: Report  # by today's rules
    differences: list[str]  # empty if the packet holds
    remarks: list[str]


def replay(
    reader: Reader,
    packet: Document,
    claims: Claims,
    policy_file: Path | None,
    org_policy: Path | None,
) -> Replay:
    """Under the packet's own task. One that was started in this clone plays no part."""
    if claims.own_policy and policy_file is None:
        raise CannotJudge(
            "The packet was made under a policy that its author chose, not under the baseline's.",
            "If you vouch for that policy too, give it: scopeguard replay PACKET --policy FILE",
        )
    if packet.get("org_policy") and org_policy is None:
        raise CannotJudge(
            "The packet was made under an organisation's policy.",
            "Give it: scopeguard replay PACKET --org-policy FILE",
        )
    baseline = Revision(packet["baseline"], resolve(reader.repo, packet["baseline"]))
    patch = reader.merging(baseline, resolve(reader.repo, packet["candidate"]))
    policy = assemble(
        patch.old,
        baseline,
        RULES,
        policy_file=policy_file,
        starts=claims.starts,
        task=claims.task,
        allow=claims.allow,
        org_policy=org_policy,
    )
    report = judged_with(patch, policy, claims.evidence)
    derived = build(report, policy, claims)
    if packet["version"] == 1:
        found = [*_fields(packet, derived, _FACTS), *version_1.differences(packet, report)]
        remarks = list(version_1.remarks(packet, report))
    else:
        found = [*_findings(packet, derived), *_fields(packet, derived, (*_FACTS, *_JUDGEMENTS))]
        remarks = _rewordings(packet, derived)
    found = [*_effects(packet, derived), *found]
    if not found and packet["digest"] != digest(packet):
        found.append("The digest does not match: the packet was edited after it was written.")
    return Replay(report, found, remarks)


def _fields(packet: Document, derived: Document, keys: Iterable[str]) -> Iterator[str]:
    for key in keys:
        if packet[key] != derived[key]:
            said, given = json_text(packet[key]), json_text(derived[key])
            yield f"The packet's {key} is {said}; the repository gives {given}."


def _effects(packet: Document, derived: Document) -> Iterator[str]:
    said, given = ({effect_key(row): row for row in p["touched"]} for p in (packet, derived))
    for key in sorted(said | given):
        if key not in said:
            yield f"{key[0]}: its effect ({given[key]['op']}) is missing from the packet."
        elif key not in given:
            yield f"{key[0]}: the packet lists an effect that the commits do not have."
        elif said[key] != given[key]:
            fields = [f for f in said[key] | given[key] if said[key].get(f) != given[key].get(f)]
            yield f"{key[0]}: the packet has the wrong {' and '.join(fields)}."


def _findings(packet: Document, derived: Document) -> Iterator[str]:
    """Their wording is left out, so that a packet outlives a release that only rewords one."""
    said, given = (Counter(map(_describe, p["findings"])) for p in (packet, derived))
    yield from (f"Missing from the packet: {finding}" for finding in given - said)
    yield from (f"Only in the packet: {finding}" for finding in said - given)


def _rewordings(packet: Document, derived: Document) -> list[str]:
    """Shown, since the packet's own words may as well be a forger's as an older release's."""
    said = {(_describe(finding), finding["message"]) for finding in packet["findings"]}
    given = ((_describe(finding), finding["message"]) for finding in derived["findings"])
    other = (f"{what}: {message}" for what, message in given if (what, message) not in said)
    return [f"Worded otherwise in the packet: {line}" for line in other]


def _describe(finding: Document) -> str:
    line = f":{finding['line']}" if finding["line"] else ""
    approval = "".join(f", approved by {person}" for person in finding["approved_by"])
    place = f"{finding['path'] or 'the whole patch'}{line}"
    subject = f", {finding['subject']}" if finding["subject"] else ""
    old_test = f", whose old test {finding['old_test']}" if finding["old_test"] else ""
    label = f"{finding['rule']}.{finding['kind']}"
    return f"{finding['level']} {label}, {place}{subject}{old_test}{approval}"


def drift(reader: Reader, report: Report, revision: str) -> list[str]:
    """How what `revision` would land differs from what the packet's candidate would."""
    baseline = Revision(report.baseline_name, report.baseline)
    now = reader.merging(baseline, resolve(reader.repo, revision)).new.tree
    touched = {touch.path for touch in report.touched}
    return [
        f"{touch.path} {_DRIFTS.get(touch.op, 'was changed')}"
        + ("; the patch touches it too." if touch.path in touched else ".")
        for touch in changes(reader.repo, report.tree, now)
    ]
