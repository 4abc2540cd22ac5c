"""Reads a repository's objects. Whatever we write goes to a scratch directory."""

import os
from collections.abc import Callable, Collection, Iterable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Protocol, Self

import pygit2
from pygit2.enums import ObjectType

from scopeguard.errors import CannotJudge
from scopeguard.git.command import decode, git, quote, records
from scopeguard.git.opening import BORROWED, LIBGIT2_ERRORS, open_repository

EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
MAX_BLOB_BYTES = 64 << 20


class TooLarge(CannotJudge):
    """A blob past MAX_BLOB_BYTES. A rule that catches it asks for review."""


class NoAccess(TooLarge):
    """A file of the work tree that we may not open. Rules treat it as they do one too large."""


class Unstored(Protocol):
    """Blobs whose ids are known, but which are still only files of the work tree."""

    def __contains__(self, oid: str) -> bool: ...

    def read(self, oid: str) -> bytes | None:
        """None if it had to be stored instead."""

    def store(self, oids: Iterable[str] | None = None) -> None: ...


class Repository:
    """Found as git would find it, so a hook's environment applies. Use it in a `with`."""

    def __init__(self, path: str | None = None) -> None:
        self._cleanup = ExitStack()
        self.directory = str(Path(path or ".").resolve())
        try:
            self.libgit2, layout = open_repository(self.directory, self._temporary_directory)
        except BaseException:
            self._cleanup.close()
            raise
        self.git_dir, self.common_dir, self.objects_dir, self.shallow = layout
        self._odb = self.libgit2.odb
        self._read_packed = self._pack_reader()
        self._trees = {EMPTY_TREE: b""}
        self.unstored: list[Unstored] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._cleanup.close()

    def _pack_reader(self) -> Callable[[str], tuple[int, bytes]]:
        """Twice as quick as the full database, whose cache a single pass has no use for."""
        # In a shared clone, or a push's quarantine, most objects lie in another directory.
        own = self.common_dir / "objects"
        alternates = own / "info/alternates"
        borrowed = decode(alternates.read_bytes()).splitlines() if alternates.is_file() else []
        fullest = max(
            (own / directory for directory in ["", *borrowed]),
            key=lambda place: sum(index.stat().st_size for index in place.glob("pack/*.idx")),
        )
        return pygit2.OdbBackendPack(str(fullest)).read

    def git(self, *arguments: str, stdin: bytes = b"", accept: tuple[int, ...] = (0,)) -> bytes:
        return git(*arguments, cwd=self.directory, stdin=stdin, accept=accept)

    @cached_property
    def work_tree(self) -> Path | None:
        """The root of the checkout; None in a bare repository."""
        top = self.git("rev-parse", "--show-toplevel", accept=(0, 128))
        return Path(decode(top).removesuffix("\n")) if top else None

    def require_work_tree(self) -> Path:
        if self.work_tree is None:
            raise CannotJudge("This repository has no work tree. Run this command in a checkout.")
        return self.work_tree

    def settings(self, regex: str) -> dict[str, str]:
        """The git configuration whose keys match."""
        found = records(self.git("config", "-z", "--get-regexp", regex, accept=(0, 1)))
        return {key: value for key, _, value in (entry.partition("\n") for entry in found)}

    def is_on(self, key: str, default: bool) -> bool:
        return self.git("config", "--type=bool", f"--default={default}", key).strip() == b"true"

    def tree(self, oid: str) -> bytes:
        """The raw bytes of a tree."""
        raw = self._trees.get(oid)
        if raw is None:
            raw = self._trees[oid] = self._read(oid, ObjectType.TREE)
        return raw

    def tree_once(self, oid: str) -> bytes:
        """The same without keeping it, for a pass over every tree."""
        return self._trees[oid] if oid in self._trees else self._read(oid, ObjectType.TREE)

    def blob(self, oid: str) -> bytes:
        for files in self.unstored:
            if oid in files and (data := files.read(oid)) is not None:
                return data
        try:
            size = self._odb.read_header(oid)[1]
        except LIBGIT2_ERRORS:
            self._fetch_missing(oid)
            size = self._odb.read_header(oid)[1]
        _check_size(oid, size)
        return self._read(oid, ObjectType.BLOB)

    def trusted_blob(self, oid: str) -> bytes:
        """Source on the baseline. Not asking for its size first saves a tenth of a large run."""
        data = self._read(oid, ObjectType.BLOB)
        _check_size(oid, len(data))
        return data

    def _read(self, oid: str, expected: int) -> bytes:
        try:
            kind, data = self._read_packed(oid)
        except LIBGIT2_ERRORS:
            try:
                kind, data = self._odb.read(oid)
            except LIBGIT2_ERRORS:
                kind, data = self._fetch_missing(oid)
        if kind != expected:
            raise CannotJudge(f"Object {oid} has the wrong type. Check it with: git fsck")
        return data

    def _fetch_missing(self, oid: str) -> tuple[int, bytes]:
        self.git("cat-file", "-e", oid, accept=(0, 1, 128))  # a partial clone fetches it now
        try:
            return self._odb.read(oid)
        except LIBGIT2_ERRORS as error:
            raise CannotJudge(
                f"Object {oid} is missing or corrupt.",
                "Find the damage with `git fsck`, and mend it with `git fetch --refetch`.",
            ) from error

    def has(self, oid: str) -> bool:
        return self._odb.exists(oid) or any(oid in files for files in self.unstored)

    def store(self, oids: Collection[str] | None = None) -> None:
        """Make real objects of these files of the work tree, or of all, for libgit2 or git."""
        for files in self.unstored:
            files.store(oids)

    def obtain(self, oid: str) -> bool:
        """Whether the object is here, once a partial clone has had the chance to fetch it."""
        self.prefetch([oid])
        return self.has(oid)

    @cached_property
    def _promisor(self) -> str | None:
        if not any(self.objects_dir.glob("pack/*.promisor")):
            return None
        found = self.settings(r"^remote\..*\.promisor$|^extensions\.partialclone$")
        names = (key[7:-9] if key.startswith("remote.") else value for key, value in found.items())
        return next(names, None)

    def prefetch(self, oids: Iterable[str]) -> None:
        """In a partial clone, get these in one round trip. A failure shows when one is read."""
        if self._promisor and (missing := [oid for oid in oids if not self.has(oid)]):
            options = ["--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--stdin"]
            git(
                *("fetch", "--filter=blob:none", *options, "--", self._promisor),
                cwd=self.directory,
                stdin="\n".join(missing).encode(),
                config={"fetch.negotiationAlgorithm": "noop", "maintenance.auto": "false"},
                accept=range(256),
            )

    def _temporary_directory(self) -> Path:
        import tempfile  # most runs never need it

        return Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="scopeguard-")))

    @cached_property
    def scratch_dir(self) -> str:
        """An object directory that we can read and write, gone when the repository closes."""
        directory = self._temporary_directory()
        (directory / "pack").mkdir()
        self._odb.add_disk_alternate(str(directory))
        return str(directory)

    @property
    def scratch_env(self) -> dict[str, str]:
        """The environment in which git sees every object, and writes only to scratch."""
        self.store()
        borrowed = [quote(str(self.objects_dir)), os.environ.get(BORROWED)]
        return {
            "GIT_OBJECT_DIRECTORY": self.scratch_dir,
            BORROWED: os.pathsep.join(filter(None, borrowed)),
        }

    @cached_property
    def _scratch_odb(self) -> pygit2.Odb:
        return pygit2.Odb(self.scratch_dir)

    def write_blob(self, data: bytes) -> str:
        return str(self._scratch_odb.write(ObjectType.BLOB, data))

    def write_tree(self, raw: bytes) -> str:
        return str(self._scratch_odb.write(ObjectType.TREE, raw))

    def write_commit(self, tree: str, parents: Iterable[str]) -> str:
        lines = [f"tree {tree}", *(f"parent {parent}" for parent in parents)]
        lines += [f"{role} scopeguard <scopeguard> 0 +0000" for role in ("author", "committer")]
        return str(self._scratch_odb.write(ObjectType.COMMIT, "\n".join([*lines, "", ""]).encode()))


def _check_size(oid: str, size: int) -> None:
    if size > MAX_BLOB_BYTES:
        raise TooLarge(f"Blob {oid[:12]} is larger than {MAX_BLOB_BYTES >> 20} MiB, the limit")


def blob_id(data: bytes) -> str:
    return str(pygit2.hash(data))
