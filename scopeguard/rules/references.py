"""`agent-config` and `ci`: their own files, and whatever those import or run."""

import re
from collections.abc import Iterator

from scopeguard.content.references import references
from scopeguard.git.repository import TooLarge
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import LINK, REGULAR, TREE, Finding
from scopeguard.patterns import Matcher, Pattern, restricting
from scopeguard.policy.protection import DIRECTORY_LIKE, suspects
from scopeguard.rules.case import Case
from scopeguard.rules.groups import by_path, check_group, findings
from scopeguard.spelling import PatternError

_NOUNS = {"agent-config": "An agent's instruction or settings file", "ci": "A CI or review file"}
_REFERRED = {"agent-config": "A file that agents load", "ci": "A file of a local action"}
_READABLE = re.compile(r"(?i)(^|/)\.[^/]*$|\.(mdc?|jsonc?|toml|ya?ml)$")


def check(case: Case, group: str) -> Iterator[Finding]:
    yield from check_group(case, group, _NOUNS[group])
    # The baseline's references have authority. The candidate's can only add to them.
    documents = _documents(case, group)
    named = _named_by(documents, case.patch.new) | _named_by(documents, case.patch.old)
    if not named:
        return
    matcher = Matcher({group: list(named.values())})
    touches = case.patch.touches
    for touch in suspects(matcher, touches):
        directory = not DIRECTORY_LIKE.isdisjoint(touch.modes)
        pattern = matcher.match(touch.path, directory).get(group)
        if not pattern or touch.ops <= case.policy.groups[group].permit:
            continue
        covered = group in case.protection.covers(touch.path, directory)
        if not covered and not case.protection.unprotected(touch.path):
            seen = by_path(_REFERRED[group], touch)
            yield from findings(case, group, touch, seen, f"Named by {pattern.source}")


def _documents(case: Case, group: str) -> list[str]:
    """The group's files, in either tree, that can name others."""
    paths = {path for path, _ in case.patch.landmarks}
    paths.update(touch.path for touch, _ in case.covered(group))
    for path, entry in case.patch.landmarks:
        end = case.patch.new.resolve(path).entry if entry.mode == LINK else entry
        if end.mode == TREE and case.protection.reaches_into(path):
            paths.update(name for name, _ in case.patch.new.trees.files(end.id, path + "/"))
    return [
        path for path in case.protection.files_of(group, sorted(paths)) if _READABLE.search(path)
    ]


def _named_by(documents: list[str], snapshot: Snapshot) -> dict[str, Pattern]:
    """Everything that the group's files name, to any depth."""
    pending = list(documents)
    seen = set(pending)
    named: dict[str, Pattern] = {}
    while pending:
        path = pending.pop()
        for target in _references_in(snapshot, path):
            if target in named:
                continue
            try:
                named[target] = restricting("/" + target, source=path)
            except PatternError:
                continue
            if target not in seen and snapshot.resolve(target).entry.mode in REGULAR:
                seen.add(target)
                pending.append(target)
    return named


def _references_in(snapshot: Snapshot, path: str) -> list[str]:
    try:
        data = snapshot.read(path)
    except TooLarge:
        return []
    return references(path, data) if data else []
