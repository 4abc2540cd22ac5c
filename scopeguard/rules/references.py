"""`agent-config` and `ci`, and the files that they import or run."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import compress

from scopeguard.errors import Unreadable
from scopeguard.git.repository import Repository, TooLarge
from scopeguard.git.snapshot import Snapshot
from scopeguard.graph.references import ci_references, references
from scopeguard.model import LINK, REGULAR, TREE, Finding, Observation, Touch
from scopeguard.patterns import Matcher, Pattern, fold, restricting
from scopeguard.policy.protection import Protection
from scopeguard.rules.case import Case
from scopeguard.rules.groups import by_path, findings
from scopeguard.spelling import PatternError

_REFERRED = {"agent-config": "A file that agents load", "ci": "A file that CI loads"}
_READERS = {"agent-config": references, "ci": ci_references}
_SYNTAX = r"[][{}\\,;|#$\s\x00-\x1f\x7f\u200b-\u200f\u2060\ufeff]"
_READABLE = re.compile(r"(?i)(^|/)\.[^/]*$|\.(mdc?|jsonc?|toml|ya?ml)$")


def check(case: Case, group: str) -> Iterator[Finding]:
    named = _Named(case, group)
    documents = _documents(case, group)
    # The baseline's references have authority. The candidate's can only add to them.
    named.follow(documents, case.patch.old)
    if case.covered(group) or any(named.among_touches()):
        named.follow(documents, case.patch.new)
    for path, why in named.unread.items():
        yield _unfollowed(case, group, path, why)
    for touch, source in named.among_touches():
        if case.extends_to(group, touch):
            seen = by_path(_REFERRED[group], touch)
            yield from findings(case, group, touch, seen, f"Named by {source}")


def _unfollowed(case: Case, group: str, path: str, why: str) -> Finding:
    """Any changed file may be one that the unread file names, so approval binds to them all."""
    message = f"The files that this one names are unknown, and may have changed. {why}"
    remedy = "Shorten or split it on the baseline"
    return case.finding(group, None, Observation("unread", message), remedy)._replace(path=path)


@lru_cache(maxsize=256)
def _read(
    reader: Callable[[str, bytes], list[str]], repo: Repository, path: str, oid: str
) -> list[str]:
    """Remembered, since most files are alike in both trees and from one commit to the next."""
    return reader(path, repo.blob(oid))


class _Named:
    """What a group's files name, to any depth, and which file names it."""

    def __init__(self, case: Case, group: str) -> None:
        self.patch = case.patch
        self.reader = _READERS[group]
        self.files: dict[str, str] = {}  # by folded path; `@docs` names a file, never a directory
        self.directories: dict[str, str] = {}
        self.globs: dict[str, Pattern] = {}
        self.unread: dict[str, str] = {}  # files past a limit, and which limit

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
            try:
                yield from _read(self.reader, self.patch.repo, place, end.entry.id)
            except (TooLarge, Unreadable) as error:
                self.unread[path] = f"{str(error).removesuffix('.')}."

    def _add(self, target: str, source: str) -> list[str]:
        """Record a target, and give the files in it that may name more."""
        if target.endswith("/"):
            self.directories.setdefault(fold(target), source)
            return [f"{target}action.yml", f"{target}action.yaml"]
        if "*" not in target:
            self.files.setdefault(fold(target), source)
            return [target]
        # The glob starts with real directory names, whose commas or braces are not syntax.
        patterns = []
        for glob in dict.fromkeys([target, re.sub(_SYNTAX, "?", target)]):
            with suppress(PatternError):
                patterns.append(self.globs.setdefault(glob, restricting("/" + glob, source)))
        paths = [path for path, _ in self.patch.landmarks]
        return list(compress(paths, Matcher({target: patterns}).restricted(paths)))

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
    return _readable(case.protection, group, frozenset(paths))


@lru_cache(maxsize=4)  # few commits add or remove a document
def _readable(protection: Protection, group: str, paths: frozenset[str]) -> list[str]:
    return [path for path in protection.files_of(group, sorted(paths)) if _READABLE.search(path)]
