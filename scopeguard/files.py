"""Writes a file whole or not at all."""

import os
import shutil
from pathlib import Path

from scopeguard.errors import CannotJudge


def write_atomically(file: Path, text: str, overwrite: bool = True) -> None:
    """A full disk or an interrupt leaves whatever was there before."""
    target = file.resolve() if overwrite else file
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        if target.exists() and not target.is_file():
            raise CannotJudge(f"{file} is not a regular file. Choose another name.")
        with draft.open("x", encoding="utf-8", newline="") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
        if not overwrite:
            os.link(draft, target)  # unlike a rename, this fails if the name is taken
            return
        if target.exists():
            _take_owner(target, draft)
            shutil.copymode(target, draft)
        draft.replace(target)
    except FileExistsError as error:
        raise CannotJudge(f"{file} already exists. Choose another name, or remove it.") from error
    except OSError as error:
        raise CannotJudge(f"Cannot write {file}: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)


def _take_owner(original: Path, draft: Path) -> None:
    was, now = original.stat(), draft.stat()
    if (was.st_uid, was.st_gid) != (now.st_uid, now.st_gid):
        os.chown(draft, was.st_uid, was.st_gid)
