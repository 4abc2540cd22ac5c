"""Protected groups: by path, by keys inside a file, or through a reader of the group's own."""

import re
from collections.abc import Callable, Iterable, Iterator

from scopeguard.errors import Unreadable
from scopeguard.git.repository import TooLarge
from scopeguard.model import SUBMODULE, Finding, Observation, Touch
from scopeguard.policy.protection import Cover
from scopeguard.rules.case import Case

# Says what a touch did inside a file, or None to leave the touch to its path and op.
Reader = Callable[[Case, Touch], list[Observation] | None]
KeyReader = Callable[[Case, Touch, tuple[str, ...]], list[Observation]]

_REACHED = {
    "agent-config": "A file that agents load",
    "checks": "A file that a check runs or loads",
    "ci": "A file that CI or a git hook runs or loads",
    "tests": "A file that belongs to the tests",
}
_KINDS = {"add": "added", "delete": "removed"}
_VERBS = {
    "add": "was added",
    "modify": "was changed",
    "delete": "was removed",
    "mode": "had its executable bit changed",
    "type": "was replaced by a file of another type",
    "link": "is the target of a new or changed link",
}


def read_keys(case: Case, touch: Touch, keys: tuple[str, ...]) -> list[Observation]:
    from scopeguard.settings.keys import changed_keys

    if touch.op in ("link", "mode"):
        return []
    if not touch.is_file:
        raise Unreadable("its protected keys now lie, or lay, behind a link")
    return changed_keys(touch.path, *sides(case, touch), keys)


def check_group(
    case: Case,
    name: str,
    noun: str = "A protected file",
    reader: Reader | None = None,
    key_reader: KeyReader = read_keys,
) -> Iterator[Finding]:
    # The graph gives a file once for each task that it reaches, and tasks share what they use.
    said: dict[Touch, set[tuple[object, ...]]] = {}
    for touch, cover in case.covered(name):
        what = _REACHED.get(name, noun) if cover.chain else noun
        seen = _observe(case, name, touch, cover, what, reader, key_reader)
        earlier = said.setdefault(touch, set())
        new = [each for each in seen if (each.subject, each.old, each.new) not in earlier]
        earlier.update((each.subject, each.old, each.new) for each in new)
        for finding in (
            findings(case, name, touch, new, _basis(case, name, touch, cover)) if new else ()
        ):
            yield finding._replace(chain=cover.chain)


def _basis(case: Case, name: str, touch: Touch, cover: Cover) -> str:
    if cover.chain:
        return exemption(name, touch.path)
    return f"Protected by {case.policy.cite(cover.pattern, touch.path)}"


def exemption(group: str, path: str) -> str:
    return f'If it judges nothing, exempt it: add "!{path}" to paths in [protect.{group}]'


def unread_files(case: Case) -> Iterator[Finding]:
    """Any changed file may be one that the unread file names, so approval binds to them all."""
    for standing, path, reason in case.coverage.unread():
        message = f"The files that this one names are unknown, and may have changed. {reason}"
        seen = Observation("unread", message.removesuffix(".") + ".")
        finding = case.finding(standing.rule, None, seen, "Mend or split it on the baseline")
        yield finding._replace(path=path, chain=standing.chain)


def findings(
    case: Case, rule: str, touch: Touch, observations: Iterable[Observation], basis: str
) -> Iterator[Finding]:
    for seen in observations:
        remedy = "Remove it" if touch.op == "add" else "Restore it"
        if touch.reach != "direct":
            remedy = f"Revert {touch.via}" if touch.via else "Undo that change"
        finding = case.finding(rule, touch, seen, remedy, basis)
        if finding.level == "note":
            yield finding._replace(remedy="")
        else:
            yield finding._replace(revertible=True)


def by_path(noun: str, touch: Touch, why: str = "") -> list[Observation]:
    """What can be said of a touch without reading the file."""
    noun = "A submodule" if touch.modes == {SUBMODULE} else noun
    verb = "was changed, and so was its executable bit" if len(touch.ops) > 1 else _VERBS[touch.op]
    kind = _KINDS.get(touch.op, "changed")
    # What a link or a submodule replaces is as good as gone.
    also = ("removed",) if touch.op == "type" else ()
    return [Observation(kind, f"{noun} {verb}.{why and ' '}{why}", also=also)]


def unreadable(noun: str, touch: Touch, error: Exception) -> list[Observation]:
    seen = by_path(noun, touch, f"It needs review because {_clause(str(error))}.")
    return seen if touch.op == "delete" else [each._replace(kind="unread") for each in seen]


def _clause(reason: str) -> str:
    return re.sub(r"^[A-Z](?=[a-z ])", lambda first: first[0].lower(), reason.removesuffix("."))


def _observe(
    case: Case,
    name: str,
    touch: Touch,
    cover: Cover,
    noun: str,
    reader: Reader | None,
    key_reader: KeyReader,
) -> list[Observation]:
    if cover.always:
        return by_path(noun, touch)
    group = case.policy.groups[name]
    permitted = touch.ops <= group.permit
    try:
        if cover.keys:
            return [] if permitted else key_reader(case, touch, cover.keys)
        seen = reader(case, touch) if reader else None
    except (Unreadable, TooLarge) as error:
        return unreadable(noun, touch, error)
    if seen is not None:
        return seen
    # A user's own reason says what the file is; the built-in nouns already do.
    own_reason = "" if cover.is_built_in else group.reason
    return [] if permitted else by_path(noun, touch, own_reason)


def sides(case: Case, touch: Touch) -> tuple[bytes | None, bytes | None]:
    """The old and the new content of a file; None where it is absent."""
    read = case.patch.read
    return read(touch.old) if touch.old else None, read(touch.new) if touch.new else None
