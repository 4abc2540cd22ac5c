"""Files of the work tree that stand for their blobs, so that one nobody reads is never stored."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from scopeguard.errors import CannotJudge
from scopeguard.git.repository import MAX_BLOB_BYTES, NoAccess, blob_id


def read_file(file: str, limit: int) -> bytes | None:
    """None if it is larger than the limit. `open` takes three times as long on a small file."""
    descriptor = os.open(file, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        size = os.fstat(descriptor).st_size
        if size > limit:
            return None
        return b"".join(iter(lambda: os.read(descriptor, size + 1), b""))
    finally:
        os.close(descriptor)


class UnstoredFiles:
    def __init__(self, root: Path, write: Callable[[list[str]], dict[str, str]]) -> None:
        """`write` has git store these paths, and gives each one's id."""
        self._root = root
        self._write = write
        self._paths: dict[str, str] = {}
        self._unreadable: dict[str, str] = {}

    def __contains__(self, oid: str) -> bool:
        return oid in self._paths or oid in self._unreadable

    def add(self, path: str, oid: str) -> str:
        self._paths[oid] = path
        return oid

    def add_unreadable(self, path: str) -> str:
        """Gives an id that no content has, so the file counts as changed."""
        oid = blob_id(os.urandom(20))
        self._unreadable[oid] = path
        return oid

    def read(self, oid: str) -> bytes | None:
        if oid in self._unreadable:
            raise NoAccess(f"There is no permission to read {self._unreadable[oid]}")
        data = read_file(f"{self._root}/{self._paths[oid]}", MAX_BLOB_BYTES)
        if data is not None and blob_id(data) == oid:
            return data
        # Git converts this file as it stores it, and most likely its neighbours too.
        self.store([oid] if data is None else None)
        return None

    def store(self, oids: Iterable[str] | None = None) -> None:
        wanted = self._paths.keys() & (self._paths if oids is None else oids)
        expected = {self._paths.pop(oid): oid for oid in wanted}
        for path, oid in self._write(list(expected)).items():
            if oid != expected[path]:
                raise CannotJudge(f"{path} changed while it was being judged. Try again.")
