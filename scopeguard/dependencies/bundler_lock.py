"""Gemfile.lock."""

import re
from collections.abc import Iterable, Iterator

from scopeguard.dependencies.model import PROJECT, Choice, Lock, Need, Pin, Setting
from scopeguard.dependencies.project import is_own_code
from scopeguard.dependencies.values import by_name
from scopeguard.formats.text import decode, shorten

SOURCES = ("GEM", "GIT", "PATH")
# `name (1.2.3-java) sha256=1f2e`, or `name (~> 1.2)!`, after its indentation.
ENTRY = re.compile(r"( {2}| {4}| {6})([\w.-]+)(?: \(([^()]*)\))?!?(?: (\S+))?")
OPTION = re.compile(r"  \w+:(?: .*)?")


def lock(path: str, data: bytes) -> Lock:
    pins: list[Pin] = []
    ranges: list[tuple[str, str]] = []
    needs: list[Need] = []
    hashes: dict[tuple[str, str], str] = {}
    others: dict[str, Setting] = {}
    for heading, lines in _sections(decode(data)):
        if heading in SOURCES:
            options = [line.strip() for line in lines if OPTION.fullmatch(line)]
            source = " ".join([heading, *options]).removesuffix(" specs:")
            directory = source.removeprefix("PATH remote: ")
            internal = heading == "PATH" and is_own_code(path, directory)
            for indent, name, version, _ in _entries(x for x in lines if not OPTION.fullmatch(x)):
                if indent == 4:
                    pins.append(Pin(name, version, source, internal=internal))
                else:
                    ranges.append((name, version))
                    # Bundler reads the needs of the project's own gems from their gemspecs.
                    needs += [Need(PROJECT if internal else pin.name, name) for pin in pins[-1:]]
        elif heading == "DEPENDENCIES":
            ranges += [(name, wanted) for _, name, wanted, _ in _entries(lines)]
            needs += [Need(PROJECT, name) for _, name, _, _ in _entries(lines)]
        elif heading == "CHECKSUMS":
            for _, name, version, digest in _entries(lines):
                hashes[name, version] = hashes.get((name, version), "") + digest
        elif heading == "BUNDLED WITH":  # Bundler installs and runs this version of itself
            pins += [Pin("bundler", line.strip()) for line in lines]
            needs.append(Need(PROJECT, "bundler"))
        elif heading not in ("PLATFORMS", "RUBY VERSION"):
            others[f"{heading} {len(others) + 1}"] = Setting(" ".join(lines))
    entries = by_name(pin._replace(hash=hashes.get((pin.name, pin.version), "")) for pin in pins)
    choices = {
        Choice(name, wanted, version)
        for name, wanted in set(ranges)
        for version in {pin.version.partition("-")[0] for pin in entries.get(name, ())}
    }
    return Lock(entries, choices=choices, settings=others, needs=lambda: needs)


def _sections(text: str) -> list[tuple[str, list[str]]]:
    sections: list[tuple[str, list[str]]] = []
    for line in filter(str.strip, text.split("\n")):
        if re.fullmatch("[A-Z][A-Z ]*", line):
            sections.append((line, []))
        elif sections and line.startswith("  "):
            sections[-1][1].append(line)
        else:
            raise ValueError(f"it has the line {shorten(line)}")
    return sections


def _entries(lines: Iterable[str]) -> Iterator[tuple[int, str, str, str]]:
    for line in lines:
        if not (entry := ENTRY.fullmatch(line)):
            raise ValueError(f"it has the line {shorten(line)}")
        yield len(entry[1]), entry[2], entry[3] or "", entry[4] or ""
