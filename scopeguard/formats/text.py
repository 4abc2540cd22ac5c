"""From stored bytes to text, within the limits that every reader of manifests shares."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from scopeguard.errors import Unreadable

MAX_BYTES = 16 * 2**20
MAX_DEPTH = 100
TOO_DEEP = f"It is nested more than {MAX_DEPTH} levels deep, which is past the limit."


def within_size(data: bytes, limit: int = MAX_BYTES) -> bytes:
    if len(data) > limit:
        raise Unreadable(f"It is larger than the size limit of {limit // 2**20} MiB.")
    return data


def decode(data: bytes, limit: int = MAX_BYTES) -> str:
    with parsing("UTF-8"):
        text = within_size(data, limit).decode("utf-8-sig")
    return text.replace("\r\n", "\n") if "\r" in text else text  # saves 5% on a large lock


def decode_requirements(data: bytes) -> str:
    """pip also reads UTF-16 and UTF-32, which is what `pip freeze >` writes in PowerShell."""
    with parsing("text"):
        return within_size(data).decode(json.detect_encoding(data))


@contextmanager
def parsing(language: str, *errors: type[Exception]) -> Iterator[None]:
    """Turn a parser's complaints into `Unreadable`."""
    complaints: tuple[type[Exception], ...] = (ValueError, *errors)
    try:
        yield
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    except complaints as error:
        raise Unreadable(f"It cannot be parsed as {language}: {shorten(str(error))}") from None


def file_name(path: str) -> str:
    """The last segment of a path, in lower case as patterns ignore case."""
    return path.rpartition("/")[2].lower()


def shorten(text: str, width: int = 120) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else text[: width - 3] + "..."
