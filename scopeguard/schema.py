"""Checks a document against the part of JSON Schema that our schemas use.

Editors and this validator read the same schema files. The `jsonschema` package would double
the time of a run just to import.
"""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

Key = tuple[str, ...]
Problem = tuple[Key, str]

_TYPES: dict[str, tuple[type, str]] = {
    "object": (dict, "a table"),
    "array": (list, "a list"),
    "string": (str, "a string"),
    "integer": (int, "a whole number"),
    "number": (float, "a fraction"),
    "boolean": (bool, "true or false"),
    "null": (type(None), "null"),
}


def problems(value: Any, schema: dict[str, Any]) -> list[Problem]:
    return list(_check(value, schema, schema, ()))


def nearest(word: str, choices: Collection[str]) -> str:
    """A sentence that offers the closest right spelling, or else every choice."""
    import difflib

    if close := difflib.get_close_matches(word.lower(), choices, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(sorted(choices))}." if choices else "There are none."


def _check(value: Any, schema: dict[str, Any], root: dict[str, Any], key: Key) -> Iterator[Problem]:
    if "$ref" in schema:
        schema = root["$defs"][schema["$ref"].removeprefix("#/$defs/")]
    if "anyOf" in schema:  # ours are all "a plain value, or a table of them"
        plain, table = schema["anyOf"]
        schema = table if isinstance(value, dict) else plain
    kinds = schema.get("type", [])
    kinds = [kinds] if isinstance(kinds, str) else kinds
    if kinds and not any(type(value) is _TYPES[kind][0] for kind in kinds):
        example = f" Write [{_shown(value)}]." if "array" in kinds and type(value) is str else ""
        wanted = " or ".join(_TYPES[kind][1] for kind in kinds)
        yield key, f"must be {wanted}, not {_shown(value)}.{example}"
    elif "enum" in schema:
        if not any(type(value) is type(choice) and value == choice for choice in schema["enum"]):
            choices = [str(choice) for choice in schema["enum"]]
            yield key, f"cannot be {_shown(value)}. {nearest(str(value), choices)}"
    elif isinstance(value, dict):
        yield from _check_table(value, schema, root, key)
    elif isinstance(value, list):
        for item in value:
            yield from _check(item, schema.get("items", {}), root, key)
    elif isinstance(value, str):
        if len(value) < schema.get("minLength", 0):
            yield key, "must not be empty."
        elif "pattern" in schema and not re.fullmatch(schema["pattern"], value):
            yield (
                key,
                f"must be {schema.get('description', schema['pattern'])}, not {_shown(value)}.",
            )
    elif isinstance(value, int) and value < schema.get("minimum", value):
        yield key, f"must be at least {schema['minimum']}."


def _check_table(
    table: dict[str, Any], schema: dict[str, Any], root: dict[str, Any], key: Key
) -> Iterator[Problem]:
    known = schema.get("properties", {})
    for name in schema.get("required", ()):
        if name not in table:
            yield (*key, name), "is missing."
    for name, value in table.items():
        inner = known.get(name, schema.get("additionalProperties", {}))
        yield from _check(name, schema.get("propertyNames", {}), root, (*key, name))
        if inner is False and key and name in root["properties"]:
            yield (*key, name), "belongs at the top of the file, above the first [table]."
        elif inner is False and name == "level":
            yield (*key, name), "is not a known key. Set a rule's level in the table [levels]."
        elif inner is False:
            yield (*key, name), f"is not a known key. {nearest(name, known)}"
        else:
            yield from _check(value, inner, root, (*key, name))


def _shown(value: Any) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) < 80 else text[:77] + "..."
