"""What an edit does to a project's dependencies.

A file is a manifest, a lock file or a build file. Each sort has its model, its readers and its
comparison.
"""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

from scopeguard.dependencies import readers
from scopeguard.dependencies.compare_locks import changed_hashes, compare_locks
from scopeguard.dependencies.compare_manifests import compare_manifests
from scopeguard.dependencies.model import Lock, Manifest, Requirement
from scopeguard.dependencies.project import ProjectFiles, ProjectSides, is_sample
from scopeguard.dependencies.readers import LockFormat, ManifestReader, declared
from scopeguard.dependencies.renaming import taken_name
from scopeguard.dependencies.values import by_name
from scopeguard.errors import Unreadable
from scopeguard.formats.text import file_name, parsing
from scopeguard.model import Observation

__all__ = ["ManifestEdit", "declared", "review"]

# Below the root these names are often something else, so their content must show a manifest.
SHARED_NAMES = {
    r"setup\.py": rb"setuptools|distutils|_requires?\b|(?:^|\n)setup\(",
    r"global\.json": rb'"(?:sdk|msbuild-sdks|runner)"|\\u00[67]|\0',
    r"environment\.ya?ml": rb"dependencies|channels",
    r"(?!directory\.).*\.(?:props|targets)": rb"<Project|\0",
}
LOCK_REMOVED = Observation(
    "removed", "The lock file was removed, so its versions are no longer pinned."
)


class ManifestEdit(NamedTuple):
    old_path: str  # another than `path` if the file moved
    path: str
    old: bytes | None
    new: bytes | None


def review(
    edit: ManifestEdit, project: ProjectSides, is_included: bool = False
) -> list[Observation]:
    """`is_included`: pip reads it through `-r` or `-c`, whatever its name."""
    if _is_something_else(edit) and not is_included:
        return []
    with parsing("a list of dependencies"):
        if form := readers.lock_format(edit.path):
            return list(_lock(edit, form, project))
        if read_build := readers.build_reader(edit.path):
            return list(_build(edit, read_build, project))
        if readers.is_requirements(edit.path) or (
            is_included and not readers.manifest_reader(edit.path)
        ):
            return list(_requirements(edit, project))
        if read := readers.manifest_reader(edit.path):
            old, new = _manifests(edit, read)
            renamed = taken_name(edit.path, old, new, project) if edit.old is not None else ()
            return [*renamed, *compare_manifests(old, new)]
    raise Unreadable("Files of this kind are not read inside.")


def _is_something_else(edit: ManifestEdit) -> bool:
    return "/" in edit.path and any(
        not any(re.search(sign, data or b"") for data in (edit.old, edit.new))
        for name, sign in SHARED_NAMES.items()
        if re.fullmatch(name, file_name(edit.path))
    )


def _manifests(edit: ManifestEdit, read: ManifestReader) -> tuple[Manifest, Manifest]:
    old = Manifest() if edit.old is None else read(edit.old_path, edit.old)
    return old, Manifest() if edit.new is None else read(edit.path, edit.new)


def _build(
    edit: ManifestEdit, read: readers.BuildReader, project: ProjectSides
) -> Iterator[Observation]:
    from scopeguard.dependencies.compare_builds import compare_builds

    old = [] if edit.old is None else read(edit.old_path, edit.old, project)
    if edit.new is None:
        yield from [Observation("removed", "The build file was removed.")] if old else []
    else:
        yield from compare_builds(old, read(edit.path, edit.new, project))


def _lock(edit: ManifestEdit, form: LockFormat, project: ProjectSides) -> Iterator[Observation]:
    if edit.new is None:
        yield LOCK_REMOVED
        return
    new = _read_lock(form, edit.path, edit.new)
    old = Lock() if edit.old is None else _read_lock(form, edit.old_path, edit.old)
    asked = _asked(edit.path, form.manifests, project.new)
    if not new.entries and any(row.name in old.entries and not row.internal for row in asked):
        yield Observation("removed", "The lock file was emptied, so no version is pinned.")
    in_workspace = partial(_declared_below, edit.path, form.manifests, project.new)
    yield from compare_locks(old, new, asked, form.dialect, in_workspace)


def _declared_below(lock_path: str, manifests: tuple[str, ...], files: ProjectFiles) -> set[str]:
    directory = re.escape(lock_path[: lock_path.rfind("/") + 1])
    pattern = rf"^{directory}(?:.*/)?(?:{'|'.join(map(re.escape, manifests))})$"
    names: set[str] = set()
    for path, data in files.matching(pattern, holding=""):
        with suppress(Unreadable):  # then it accounts for nothing
            names |= set() if is_sample(path) else declared(path, data)
    return names


@lru_cache(maxsize=4)  # `audit` meets each version twice: as a new side, and as an old one
def _read_lock(form: LockFormat, path: str, data: bytes) -> Lock:
    return form.read(path, data)


def _asked(lock_path: str, manifests: tuple[str, ...], files: ProjectFiles) -> list[Requirement]:
    rows: list[Requirement] = []
    for name in manifests:
        path = posixpath.join(posixpath.dirname(lock_path), name)
        if (read := readers.manifest_reader(path)) and (data := files.read(path)):
            with suppress(Unreadable, ValueError):  # breaking a manifest is a finding of its own
                rows += read(path, data).requirements
    return rows


def _requirements(edit: ManifestEdit, project: ProjectSides) -> Iterator[Observation]:
    from scopeguard.dependencies import pip, pip_compile

    old, new = _manifests(edit, pip.requirements_file)
    was_compiled = edit.old is not None and pip_compile.is_compiled(edit.old, old)
    is_compiled = edit.new is not None and pip_compile.is_compiled(edit.new, new)
    if was_compiled and edit.new is None:
        yield LOCK_REMOVED
    elif was_compiled and is_compiled:
        yield from _compiled(edit, old, new, project)
    else:
        if is_compiled and old.requirements:
            message = "It now claims to be compiled, so later edits would count as a lock file's."
            yield Observation("setting", message)
        yield from compare_manifests(old, new)
        was, now = by_name(old.pins), by_name(new.pins)
        for name in sorted(was.keys() & now.keys()):
            yield from changed_hashes(name, set(was[name]), set(now[name]))


def _compiled(
    edit: ManifestEdit, old: Manifest, new: Manifest, project: ProjectSides
) -> Iterator[Observation]:
    from scopeguard.dependencies.pip_compile import as_lock, unexplained_additions

    source = posixpath.splitext(posixpath.basename(edit.path))[0] + ".in"
    asked_before, asked = (
        _asked(edit.path, (source,), side) or _asked(edit.path, ("pyproject.toml",), side)
        for side in project
    )
    additions = list(unexplained_additions(old, new, edit.new or b"", asked_before != asked))
    yield from additions
    reported = {seen.subject for seen in additions}
    for seen in compare_locks(as_lock(old), as_lock(new), asked, "python"):
        if seen.kind != "locked" or seen.subject not in reported:
            yield seen
