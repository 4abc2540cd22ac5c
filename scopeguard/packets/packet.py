"""The hand-off packet: what was declared, what was observed, what was run, what is left open."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.files import write_atomically
from scopeguard.git.export import is_safe_path
from scopeguard.git.patch import Patch, Reader
from scopeguard.model import Report
from scopeguard.policy.started import Start
from scopeguard.policy.terms import Policy
from scopeguard.report.json import touch_rows
from scopeguard.verify.documents import Document, as_text, malformed, read_json, validate
from scopeguard.verify.evidence import Evidence, parse_evidence, read_evidence
from scopeguard.verify.recorded import judged_with

VERSION = 2
_FINDING_FIELDS = (
    *("rule", "kind", "level", "path", "line", "subject"),
    *("message", "approved_by", "old_test"),
)
_ADDED = ("kind", "subject", "old_test")  # to a finding, in version 2


class Claims(NamedTuple):
    """What the packet's author supplied. The rest of a packet follows from it and two commits."""

    task: str | None  # --task
    allow: Sequence[str]  # --allow
    starts: Sequence[Start]
    own_policy: bool  # --policy
    decisions: Sequence[str]
    evidence: Evidence | None = None


def hand_off(
    reader: Reader,
    patch: Patch,
    policy: Policy,
    claims: Claims,
    evidence_file: Path | None,
    packet_file: Path | None,
) -> Report:
    """Judges as a plain `diff` does, then checks the evidence and writes the packet."""
    if evidence_file:
        claims = claims._replace(evidence=read_evidence(evidence_file, patch))
    if packet_file:
        patch = _committed(reader, patch)
    report = judged_with(patch, policy, claims.evidence)
    if packet_file:
        write_atomically(packet_file, as_text(build(report, policy, claims)), overwrite=False)
    return report


def _committed(reader: Reader, patch: Patch) -> Patch:
    """The same patch as commits, which another clone can have too."""
    if unsafe := [touch.path for touch in patch.touches if not is_safe_path(touch.path)]:
        raise CannotJudge(f"A packet cannot hold the unsafe path {unsafe[0]}. Rename it.")
    if patch.candidate:
        return patch
    if patch.head and patch.baseline.commit:
        at_head = reader.merging(patch.baseline, patch.head)
        if at_head.touches == patch.touches:
            return at_head
    raise CannotJudge(
        "A packet names commits, so that it can be replayed, and this work is not all committed.",
        "Commit it, or leave it out by naming a range: scopeguard diff main..HEAD --packet FILE",
    )


def build(report: Report, policy: Policy, claims: Claims) -> Document:
    """It holds no branch name, path on disk or time, so every clone gives the same bytes."""
    brief = report.task
    fields = {
        "version": VERSION,
        "verdict": report.verdict,
        "tests": report.tests,
        "baseline": report.baseline,
        "candidate": report.candidate,
        "tree": report.tree,
        "policy": report.policy_id,
        "policy_from": "caller" if claims.own_policy else "baseline",
        "org_policy": policy.floor.id if policy.floor else None,
        "task": {
            "intent": brief.intent if brief else None,
            "exclusions": brief.exclusions if brief else [],
            "name": claims.task,
            "allow": claims.allow,
            "starts": [start._asdict() for start in claims.starts],
        },
        "touched": [json.loads(row) for row in touch_rows(report)],
        "findings": [{key: getattr(f, key) for key in _FINDING_FIELDS} for f in report.findings],
        "evidence": claims.evidence.as_document() if claims.evidence else None,
        "decisions": claims.decisions,
    }
    packet: Document = json.loads(json.dumps(fields))  # as a reader will see it: lists, no tuples
    return {**packet, "digest": digest(packet)}


def digest(packet: Document) -> str:
    """Of the content, not of its layout. It shows an edit; it is no signature."""
    content = {key: value for key, value in packet.items() if key != "digest"}
    canonical = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()


def read_packet(file: Path) -> tuple[Document, Claims]:
    packet = read_json(file, "packet")
    validate(packet, str(file), "packet")
    recorded, task = packet["evidence"], packet["task"]
    evidence = None if recorded is None else parse_evidence(recorded, f"The evidence in {file}")
    faults = [*_absent_fields(packet), *_unsafe_paths(packet, evidence)]
    if faults := [*faults, *_impossible_effects(packet["touched"])]:
        raise malformed(str(file), "packet", faults)
    starts = [Start.from_json(start) for start in task["starts"]]
    own_policy = packet["policy_from"] == "caller"
    claims = Claims(task["name"], task["allow"], starts, own_policy, packet["decisions"], evidence)
    return packet, claims


def _absent_fields(packet: Document) -> Iterator[str]:
    """The schema serves both versions, so it cannot require what version 2 added."""
    rows = [(packet, "org_policy"), *((f, key) for f in packet["findings"] for key in _ADDED)]
    for key in dict.fromkeys(key for row, key in rows if (key in row) != (packet["version"] > 1)):
        yield f"{key} is missing." if packet["version"] > 1 else f"{key} is not a key of version 1."


def _unsafe_paths(packet: Document, evidence: Evidence | None) -> Iterator[str]:
    rows = [*packet["touched"], *packet["findings"]]
    paths = [row.get(key) for row in rows for key in ("path", "via", "renamed_from", "renamed_to")]
    for path in dict.fromkeys([*paths, *(evidence.put_back if evidence else ())]):
        if path is not None and not is_safe_path(path):
            yield f"'{path}' is an unsafe path."


def _impossible_effects(touched: list[dict[str, Any]]) -> Iterator[str]:
    for (path, _, _), times in Counter(map(effect_key, touched)).items():
        if times > 1:
            yield f"The effect on {path} is a duplicate."
    for row in touched:
        old, new = (row["old"], row["old_mode"]), (row["new"], row["new_mode"])
        if row["op"] == "link":
            possible = row["via"] is not None  # what it reaches stays as it is
        elif old == new or (row["op"] == "modify" and row["old"] == row["new"]):
            yield f"The effect on {row['path']} is a no-op: it changes nothing."
            continue
        else:
            absent = [row["op"] == "add"] * 2 + [row["op"] == "delete"] * 2
            possible = [value is None for value in (*old, *new)] == absent
        if not possible:
            yield f"The effect on {row['path']} does not fit its op, {row['op']}."


def effect_key(row: dict[str, Any]) -> tuple[str, str, bool]:
    """A path is touched once directly, and once each way by each link."""
    return row["path"], row["via"] or "", row["op"] == "link"
