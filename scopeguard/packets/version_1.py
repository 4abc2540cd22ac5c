"""A packet of version 1 was made by rules that have since changed.

Its findings cannot be derived again one by one. So they are held to what must still be true of
them, and the verdict that counts is today's.
"""

from collections.abc import Iterator
from typing import NamedTuple

from scopeguard.model import Report
from scopeguard.verify.documents import Document

# These rules stop the same paths as they did.
_UNCHANGED = ("scope", "policy", "size", "unsafe-link", "unsafe-path")


class _Objection(NamedTuple):
    rule: str
    path: str | None

    def __str__(self) -> str:
        return f"{self.rule}, {self.path or 'the whole patch'}"


def differences(packet: Document, report: Report) -> Iterator[str]:
    then, now = _open_then(packet), _open_now(report)
    yield from (
        f"Missing from the packet: {o}" for o in _sorted(now - then) if o.rule in _UNCHANGED
    )
    yield from (f"Only in the packet: {o}" for o in _sorted(then - now) if o.rule in _UNCHANGED)
    yield from _false_approvals(packet, report)
    touched = {None, *(row["path"] for row in packet["touched"])}
    for each in _sorted(then):
        if each.path not in touched and each not in now:
            yield f"Only in the packet: {each}"
    if packet["verdict"] != (verdict := _verdict_of(packet)):
        yield f"The packet's verdict is {packet['verdict']}; its own findings give {verdict}."
    elif verdict == "ready" and now:
        # An honest packet and one whose findings were taken out look the same from here.
        yield "Its verdict, ready, is from rules of an earlier release. Today's stop the patch:"
        yield from (f"  {each}" for each in _sorted(now))
    if packet["tests"] == "passed" != report.tests:
        yield f"The packet's tests passed; the repository gives {report.tests}."


def remarks(packet: Document, report: Report) -> Iterator[str]:
    yield (
        f"The packet is of version 1, and its verdict was {packet['verdict']}. The rules have "
        "changed since, so its findings were not checked one by one. The verdict above is today's."
    )
    then = _open_then(packet)
    for finding in report.findings:
        if finding.fails and (each := _Objection(finding.rule, finding.path)) not in then:
            yield f"Today's rules add: {finding.level} {each}: {finding.message}"
    yield from (f"Today's rules no longer stop: {o}" for o in _sorted(then - _open_now(report)))


def _is_open(finding: Document) -> bool:
    return finding["level"] != "note" and not finding["approved_by"]


def _open_then(packet: Document) -> set[_Objection]:
    return {_Objection(each["rule"], each["path"]) for each in filter(_is_open, packet["findings"])}


def _open_now(report: Report) -> set[_Objection]:
    return {_Objection(each.rule, each.path) for each in report.findings if each.fails}


def _sorted(objections: set[_Objection]) -> list[_Objection]:
    return sorted(objections, key=str)


def _verdict_of(packet: Document) -> str:
    levels = {finding["level"] for finding in filter(_is_open, packet["findings"])}
    return "blocked" if "block" in levels else "needs-approval" if levels else "ready"


def _false_approvals(packet: Document, report: Report) -> Iterator[str]:
    """An approval binds to a rule and a path, so a true one covers today's findings there too."""
    approvers: dict[_Objection, set[str]] = {}
    for finding in report.findings:
        if finding.level != "note":
            people = approvers.setdefault(_Objection(finding.rule, finding.path), set())
            people.update(finding.approved_by)
    for recorded in packet["findings"]:
        each = _Objection(recorded["rule"], recorded["path"])
        for person in recorded["approved_by"]:
            if each in approvers and person not in approvers[each]:
                yield f"Only in the packet: an approval by {person} of {each}"
