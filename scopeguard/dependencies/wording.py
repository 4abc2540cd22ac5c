"""How versions and sources are spelt in a finding."""

from collections.abc import Iterable

from scopeguard.dependencies.model import Pin, Requirement, VersionLiteral
from scopeguard.formats.text import shorten

STEPS = {"major": "Major upgrade", "downgrade": "Downgrade", "minor": "Version change"}


def versions(rows: Iterable[Requirement | Pin | VersionLiteral]) -> str:
    return shorten(", ".join(sorted({row.version or "(any version)" for row in rows})))


def sources(rows: Iterable[Requirement | Pin]) -> str:
    return show(", ".join(sorted({row.source or "the default registry" for row in rows})))


def step(kind: str, name: str, before: str, after: str) -> str:
    return f"{STEPS[kind]}: {name} from {before} to {after}."


def show(value: object) -> str:
    return shorten(str(value), 200)
