"""`agent-config` and `ci`: their own files, and whatever those import or run."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import compress

from scopeguard.content.references import ci_references, references
from scopeguard.git.repository import TooLarge
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import LINK, REGULAR, TREE, Finding, Touch
from scopeguard.patterns import Matcher, Pattern, fold, restricting
from scopeguard.policy.protection import DIRECTORY_LIKE
from scopeguard.rules.case import Case
from scopeguard.rules.groups import by_path, check_group, findings
from scopeguard.spelling import PatternError

_NOUNS = {"agent-config": "An agent's instruction or settings file", "ci": "A CI or review file"}
_REFERRED = {"agent-config": "A file that agents load", "ci": "A file that CI loads"}
_READERS = {"agent-config": references, "ci": ci_references}
_READABLE = re.compile(r"(?i)(^|/)\.[^/]*$|\.(mdc?|jsonc?|toml|ya?ml)$")


def check(case: Case, group: str) -> Iterator[Finding]:
    yield from check_group(case, group, _NOUNS[group])
    named = _Named(case, group)
    documents = _documents(case, group)
    # The baseline's references have authority. The candidate's can only add to them.
    named.follow(documents, case.patch.old)
    named.follow(documents, case.patch.new)
    for touch, source in named.among_touches():
        if touch.ops <= case.policy.groups[group].permit:
            continue
        covers = case.protection.covers(touch.path, not DIRECTORY_LIKE.isdisjoint(touch.modes))
        if group not in covers and not case.protection.unprotected(touch.path):
            seen = by_path(_REFERRED[group], touch)
            yield from findings(case, group, touch, seen, f"Named by {source}")


class _Named:
    """What a group's files name, to any depth, and which file names it."""

    def __init__(self, case: Case, group: str) -> None:
        self.patch = case.patch
        self.reader = _READERS[group]
        self.files: dict[str, str] = {}  # by folded path; `@docs` names a file, never a directory
        self.directories: dict[str, str] = {}
        self.globs: dict[str, Pattern] = {}
        self.read: dict[tuple[str, str], list[str]] = {}  # most files are alike in both trees

    def follow(self, documents: list[str], snapshot: Snapshot) -> None:
        pending, seen = list(documents), set(documents)
        while pending:
            source = pending.pop()
            for target in self._targets(source, snapshot):
                if target not in seen:
                    seen.add(target)
                    pending += self._add(target, source)

    def _targets(self, path: str, snapshot: Snapshot) -> Iterator[str]:
        end = snapshot.resolve(path)
        if end.entry.mode not in REGULAR:
            return
        # Behind a link, tools differ on which of the two places a relative path starts from.
        for place in dict.fromkeys([path, end.path]):
            if (place, end.entry.id) not in self.read:
                with suppress(TooLarge):
                    self.read[place, end.entry.id] = self.reader(place, snapshot.read(path) or b"")
            yield from self.read.get((place, end.entry.id), ())

    def _add(self, target: str, source: str) -> list[str]:
        """Record a target, and give the files in it that may name more."""
        if target.endswith("/"):
            self.directories.setdefault(fold(target), source)
            return [f"{target}action.yml", f"{target}action.yaml"]
        if "*" not in target:
            self.files.setdefault(fold(target), source)
            return [target]
        with suppress(PatternError):
            self.globs.setdefault(target, restricting("/" + target, source))
            paths = [path for path, _ in self.patch.landmarks]
            matches = Matcher({target: [self.globs[target]]}).restricted(paths)
            return list(compress(paths, matches))
        return []

    def among_touches(self) -> Iterator[tuple[Touch, str]]:
        if not (self.files or self.directories or self.globs):
            return
        touches = self.patch.touches
        paths = [touch.path for touch in touches]
        matcher = Matcher({"globs": list(self.globs.values())})
        globbed = set(compress(paths, matcher.restricted(paths) if self.globs else ()))
        directories = tuple(self.directories)
        for touch, path in zip(touches, map(fold, paths), strict=True):
            if path in self.files:
                yield touch, self.files[path]
            elif (inside := f"{path}/").startswith(directories):
                yield touch, self.directories[next(filter(inside.startswith, directories))]
            elif touch.path in globbed and (glob := matcher.match(touch.path).get("globs")):
                yield touch, glob.source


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
