"""The trees of files of settings, for the readers that look into them."""

from typing import Any

from scopeguard.errors import Unreadable
from scopeguard.formats import format_of, read_documents
from scopeguard.graph.files import Files, base_name


def _trees(data: bytes, name: str) -> list[Any]:
    if format_of(name) is None:  # `.mocharc`, `phpunit.xml.dist`
        start = data.lstrip()[:1]
        if start == b"<":
            from scopeguard.formats.xml_file import documents

            return [document.tree for document in documents(data)]
        name = {b"{": "a.json", b"[": "a.ini"}.get(start, "a.yaml")
    return [document.tree for document in read_documents(name, data)]


def trees(files: Files, path: str) -> list[Any]:
    return files.parsed(path, _trees, base_name(path))


def tree(files: Files, path: str) -> dict[str, Any]:
    return table(next(iter(trees(files, path)), None))


def tree_or_nothing(files: Files, path: str) -> dict[str, Any]:
    """For a look from the side. The walk reports a file that it cannot read."""
    try:
        return tree(files, path)
    except Unreadable:
        return {}


def table(value: Any, *key: str) -> dict[str, Any]:
    """The table at a key. Anything else that stands there counts as an empty one."""
    for name in key:
        value = value.get(name) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    """Many settings take one value or a list of them."""
    return value if isinstance(value, list) else [] if value is None else [value]


def strings(value: Any) -> list[str]:
    return [str(item) for item in items(value) if isinstance(item, str)]


def variables(*tables: Any, keep_unknown: bool = False) -> tuple[tuple[str, str], ...]:
    """The names that are given text. One whose text holds a `$` is unknown."""
    merged = {name: value for each in tables for name, value in table(each).items()}
    plain = ((name, str(value)) for name, value in merged.items() if isinstance(value, str))
    return tuple((name, value) for name, value in plain if keep_unknown or "$" not in value)
