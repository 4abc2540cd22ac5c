"""The JSON files that are handed on: written one way, and read without trust."""

import json
from pathlib import Path
from typing import Any

from scopeguard import schema
from scopeguard.errors import CannotJudge, Unreadable
from scopeguard.formats.json_file import without_repeats
from scopeguard.policy.source import shipped
from scopeguard.report.escape import json_text

MAX_BYTES = 256 << 20

Document = dict[str, Any]


def as_text(document: Document) -> str:
    return json_text(document, indent=2) + "\n"


def read_json(file: Path, kind: str) -> Any:
    with file.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise malformed(str(file), kind, [f"It is larger than {MAX_BYTES >> 20} MiB, the limit."])
    try:
        return json.loads(data, object_pairs_hook=without_repeats)
    except Unreadable as error:
        raise malformed(str(file), kind, [str(error)]) from error
    except (ValueError, RecursionError) as error:
        raise malformed(str(file), kind, [f"It is not valid JSON: {error}."]) from error


def validate(document: Any, name: str, kind: str) -> None:
    """Against `policies/KIND.schema.json`."""
    rules = json.loads(shipped(f"{kind}.schema.json"))
    version = document.get("version") if isinstance(document, dict) else None
    if type(version) is int and version > max(rules["properties"]["version"]["enum"]):
        raise CannotJudge(f"{name} has version {version}, a newer format. Upgrade scopeguard.")
    if found := schema.problems(document, rules):
        raise malformed(name, kind, [f"{'.'.join(key) or 'It'} {fault}" for key, fault in found])


def malformed(name: str, kind: str, faults: list[str]) -> CannotJudge:
    command = "scopeguard verify --output" if kind == "evidence" else "scopeguard diff --packet"
    remedy = f"Make it again with: {command} FILE"
    return CannotJudge(f"{name} is a malformed {kind} file:", *faults[:10], remedy)
