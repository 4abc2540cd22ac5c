"""Derives a packet again from the repository, and compares. Nothing is executed."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from scopeguard.errors import CannotJudge
from scopeguard.git.changes import changes
from scopeguard.git.patch import Reader
from scopeguard.git.revisions import Revision, resolve
from scopeguard.judge import judge
from scopeguard.model import Report
from scopeguard.packets.packet import Claims, digest, effect_key
from scopeguard.policy.load import baseline_policy, file_policy, stored_task
from scopeguard.policy.parse import narrow
from scopeguard.report.escape import json_text
from scopeguard.rules.registry import RULES
from scopeguard.verify.documents import Document
from scopeguard.verify.weigh import weighed

_DRIFTS = {"add": "was added", "delete": "was removed"}


def rederive(reader: Reader, packet: Document, claims: Claims, policy_file: Path | None) -> Report:
    """Under the packet's own task. One that was started in this clone plays no part."""
    if claims.own_policy and policy_file is None:
        raise CannotJudge(
            "The packet was made under a policy that its author chose, not under the baseline's.",
            "If you vouch for that policy too, give it: scopeguard replay PACKET --policy FILE",
        )
    baseline = Revision(packet["baseline"], resolve(reader.repo, packet["baseline"]))
    patch = reader.merging(baseline, resolve(reader.repo, packet["candidate"]))
    if policy_file:
        policy = file_policy(policy_file, f"--policy {policy_file.name}", RULES)
    else:
        policy = baseline_policy(patch.old, baseline, RULES)
    if claims.starts:
        policy = claims.starts[-1].narrowing(policy, patch.old)
    if claims.task is not None:
        policy = policy.under(stored_task(patch.old, claims.task, policy), may_widen=True)
    policy = narrow(policy, claims.allow)
    return weighed(judge(patch, policy), patch, policy, claims.evidence)


def differences(packet: Document, derived: Document) -> list[str]:
    found = [*_effects(packet, derived), *_findings(packet, derived)]
    for key in derived:
        if key not in ("touched", "findings", "digest") and packet[key] != derived[key]:
            said, given = json_text(packet[key]), json_text(derived[key])
            found.append(f"The packet's {key} is {said}; the repository gives {given}.")
    if not found and packet["digest"] != digest(packet):
        found.append("The digest does not match: the packet was edited after it was written.")
    return found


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


def rewordings(packet: Document, derived: Document) -> list[str]:
    """Shown, since the packet's own words may as well be a forger's as an older release's."""
    said = {(_describe(finding), finding["message"]) for finding in packet["findings"]}
    given = ((_describe(finding), finding["message"]) for finding in derived["findings"])
    return [f"{what}: {message}" for what, message in given if (what, message) not in said]


def _describe(finding: Document) -> str:
    line = f":{finding['line']}" if finding["line"] else ""
    approval = "".join(f", approved by {person}" for person in finding["approved_by"])
    place = f"{finding['path'] or 'the whole patch'}{line}"
    return f"{finding['level']} {finding['rule']}, {place}{approval}"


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
