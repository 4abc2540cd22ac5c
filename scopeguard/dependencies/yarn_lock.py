"""yarn.lock: Yarn 1's own format, and the YAML of later versions."""

import re
from collections import defaultdict
from typing import Any

from scopeguard.dependencies.model import Choice, LinkedCommand, Lock, Pin
from scopeguard.dependencies.npm import split_name
from scopeguard.dependencies.npm_locks import LOCAL, commands_of, elsewhere, needs_of, pins
from scopeguard.dependencies.values import by_name, string, table
from scopeguard.formats.text import decode, shorten

FIELD = re.compile(r'  "?(\w+)"?(?::$|:? +("[^"\\]*"|[^"\s]+) *)')


def lock(path: str, data: bytes) -> Lock:
    text = decode(data)
    is_yaml = "\n__metadata:" in text or text.startswith("__metadata:")
    if is_yaml:
        from scopeguard.formats import large_yaml

        trees = large_yaml.load_all(data)
    else:
        trees = [_classic(text)]
    found: list[Pin] = []
    choices = set()
    packages = []
    commands = defaultdict[str, set[LinkedCommand]](set)
    for descriptors, entry in (pair for tree in trees for pair in table(tree).items()):
        for descriptor in string(descriptors).split(",") if descriptors != "__metadata" else ():
            name, wanted = split_name(descriptor.strip(' "'))
            package, in_range = name, wanted.removeprefix("npm:")
            if wanted.startswith("npm:") and ("@" in in_range or not is_yaml):
                package, in_range = split_name(in_range)
            choices.add(Choice(name, in_range, string(table(entry).get("version"))))
            packages.append((name, entry))
            if is_yaml:
                found.append(_pin(name, table(entry)))
                if not found[-1].internal:
                    commands[name] |= commands_of(name, entry)
            elif wanted.startswith(LOCAL) and "resolved" not in entry:
                found.append(elsewhere(name, wanted))
            else:
                found += pins(name, package, entry)
    # A workspace's entry lists the ranges that ask for it, but not its real version.
    choices = {choice for choice in choices if choice.version != "0.0.0-use.local"}
    return Lock(
        by_name(found), choices=choices, commands=commands, needs=lambda: needs_of(packages)
    )


def _pin(name: str, entry: dict[str, Any]) -> Pin:
    version, resolution = string(entry.get("version")), string(entry.get("resolution"))
    package, origin = split_name(resolution)
    if origin.startswith(LOCAL):
        return elsewhere(name, origin)
    digest = string(entry.get("checksum"))
    if origin == f"npm:{version}":
        return Pin(name, version, "" if package == name else f"npm:{package}", digest)
    if re.fullmatch(rf"patch:{re.escape(name)}@npm%3A[^#]*#[\w~!]*builtin<[\w/]*>[^#]*", origin):
        return Pin(name, f"{version} (with Yarn's own patch)", "", digest)
    return Pin(name, version, resolution, digest)


def _classic(text: str) -> dict[str, dict[str, Any]]:
    entries: dict[str, dict[str, Any]] = {}
    entry: dict[str, Any] | None = None
    listed: dict[str, str] = {}  # what stands below the last field
    for line in text.split("\n"):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if line.startswith("    "):
            listed[line.split()[0].strip('"')] = ""
        elif (field := FIELD.fullmatch(line)) and entry is not None and field[1] not in entry:
            listed = {}
            entry[field[1]] = field[2].strip('"') if field[2] else listed
        elif line.endswith(":") and not line.startswith(" ") and line[:-1] not in entries:
            entry = entries[line[:-1]] = {}
        else:
            raise ValueError(f"it has the line {shorten(line)}")
    return entries
