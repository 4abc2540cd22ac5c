"""The table in tools.toml, which says there what its fields mean."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import rtoml

from scopeguard.settings.key_patterns import names_exactly

Keys = Sequence[str]


class Ordered(NamedTuple):
    gains: str  # regular expressions for a whole item
    loses: str = "(?!)"
    one_a_line: bool = False  # as one text; otherwise its items are a shell's words


class Tool(NamedTuple):
    files: Mapping[str, Keys]
    first_hides: Mapping[str, str] | None = None
    fallbacks: Mapping[str, Keys] = {}
    on: Keys = ()
    off: Keys = ()
    higher: Keys = ()
    lower: Keys = ()
    higher_from_none: Keys = ()
    lower_to_none: Keys = ()
    grows: Keys = ()
    shrinks: Keys = ()
    grows_from_none: Keys = ()
    shrinks_to_none: Keys = ()
    severities: Keys = ()
    scale: Sequence[str] = ()
    synonyms: Mapping[str, str] = {}
    failing: str = ""
    ordered: Mapping[str, Ordered] = {}
    texts: Keys = ()
    ignored: Keys = ()


@cache
def tools() -> dict[str, Tool]:
    rows = rtoml.loads(Path(__file__).with_name("tools.toml").read_text(encoding="utf-8"))
    for row in rows.values():
        row["ordered"] = {key: Ordered(**each) for key, each in row.get("ordered", {}).items()}
    return {name: Tool(**row) for name, row in rows.items()}


def tools_in(path: str) -> list[tuple[Tool, Keys]]:
    """The tools that read this file, each with the tables that hold its settings."""
    segments = path.split("/")
    return [
        (tool, tables)
        for tool in tools().values()
        for pattern, tables in tool.files.items()
        if names_exactly([pattern], ("/".join(segments[-1 - pattern.count("/") :]),))
    ]
