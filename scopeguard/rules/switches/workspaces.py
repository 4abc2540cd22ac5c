"""A package of the workspace that takes the name, or the command, of one from outside.

The installer then links the local package in place of the real one.
"""

import json
import posixpath
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any

from scopeguard.errors import Unreadable
from scopeguard.formats import read_documents
from scopeguard.formats.text import TOO_DEEP
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import Observation, Touch
from scopeguard.rules.case import Case
from scopeguard.rules.switches.shared import (
    Switch,
    dependencies_at,
    directories_above,
    directory_of,
    files_below,
)

MANIFEST = "package.json"
MEMBER_LISTS = {MANIFEST: "workspaces", "pnpm-workspace.yaml": "packages"}
RUNNERS = {
    "jest", "vitest", "mocha", "ava", "tap", "jasmine", "karma", "playwright", "cypress", "c8",
    "nyc", "eslint", "oxlint", "biome", "prettier", "tsc", "tsx", "ts-node", "turbo", "nx",
    "node", "npm", "npx", "pnpm", "yarn", "bun", "sh", "bash", "make",
}  # fmt: skip


def suspects(touches: Sequence[Touch]) -> list[Touch]:
    endings = tuple(MEMBER_LISTS)
    return [t for t in touches if t.path.endswith(endings) and t.op != "delete"]


def switches(case: Case, touch: Touch) -> Iterator[Switch]:
    old, new, path = case.patch.old, case.patch.new, touch.path
    directory = directory_of(path)
    if path.removeprefix(directory) not in MEMBER_LISTS:
        return
    before, after = _manifest(old, path), _manifest(new, path)
    if (names := _provided(after) - _provided(before)) and _is_linked(case, path, after):
        yield from _taken(case, path, names)
    was, now = _globs(path, before), _globs(path, after)
    if set(now) - set(was) or any(glob.startswith("!") for glob in set(was) - set(now)):
        for member in files_below(new, directory):
            place = directory_of(member).removeprefix(directory)
            if member.endswith(f"/{MANIFEST}") and _lists(now, place) and not _lists(was, place):
                yield from _taken(case, member, _provided(_manifest(new, member)))


def _taken(case: Case, manifest: str, names: set[str]) -> Iterator[Switch]:
    above = directory_of(manifest).removesuffix("/")
    outside = dependencies_at(case, above, MANIFEST.__eq__) if names else set()
    for name in sorted(names & (RUNNERS | outside)):
        if not _was_local(case, name):
            message = f"The local package {above} now provides {name}, in place of the real one."
            yield (
                "checks" if name in RUNNERS else "dependencies",
                Observation("hidden", message, name),
            )


def _was_local(case: Case, name: str) -> bool:
    """A package that only moves takes no name from outside."""
    old = case.patch.old
    gone = (t.path for t in case.patch.direct if t.op == "delete" and t.path.endswith(MANIFEST))
    return any(name in _provided(_manifest(old, path)) and _is_member(old, path) for path in gone)


def _is_linked(case: Case, path: str, manifest: dict[str, Any]) -> bool:
    # With `exports`, a package's own files get it when they import its name.
    directory = directory_of(path)
    imports_itself = directory and "exports" in manifest and case.patch.old.names_in(directory)
    return bool(imports_itself) or _is_member(case.patch.new, path)


def _is_member(side: Snapshot, path: str) -> bool:
    directory = directory_of(path)
    return any(
        _lists(_globs(name, _manifest(side, root + name)), directory.removeprefix(root))
        for root in directories_above(directory)
        for name in MEMBER_LISTS
    )


def _lists(globs: list[str], directory: str) -> bool:
    """Doubt means yes: braces match anything, and the last glob that matches decides."""
    directory, listed = directory.removesuffix("/"), False
    for written in globs:
        glob = posixpath.normpath(written.removeprefix("!")).replace("**/", "**")
        if written.startswith("!"):
            listed = listed and not (_matches(glob, directory) or _matches(glob, f"{directory}/"))
        elif "{" in glob:
            listed = listed or _matches(glob.partition("{")[0] + "**", directory)
        else:
            listed = listed or _matches(glob, directory)
    return listed


def _matches(glob: str, directory: str) -> bool:
    is_as_deep = "**" in glob or glob.count("/") == directory.count("/")
    return is_as_deep and fnmatchcase(directory, glob)


def _globs(path: str, manifest: dict[str, Any]) -> list[str]:
    globs = manifest.get(MEMBER_LISTS[posixpath.basename(path)])
    globs = globs.get("packages") if isinstance(globs, dict) else globs
    return (
        [each for each in globs if each and isinstance(each, str)]
        if isinstance(globs, list)
        else []
    )


def _provided(manifest: dict[str, Any]) -> set[str]:
    """Its name, and the names of its commands."""
    name, commands = manifest.get("name"), manifest.get("bin")
    names = {name} if isinstance(name, str) else set()
    if isinstance(commands, str):
        commands = list(names)
    if isinstance(commands, dict | list):
        names |= {posixpath.basename(str(command)) for command in commands}
    return names


def _manifest(side: Snapshot, path: str) -> dict[str, Any]:
    data = side.read(path)
    if data is None:
        return {}
    if path.endswith(MANIFEST):
        # As leniently as npm reads it. Sample projects are often broken on purpose.
        try:
            trees = [json.loads(data.decode("utf-8-sig", "replace"), parse_int=float)]
        except ValueError:
            return {}
        except RecursionError:
            raise Unreadable(TOO_DEEP) from None
    else:
        trees = [document.tree for document in read_documents(path, data)]
    return next((tree for tree in trees if isinstance(tree, dict)), {})
