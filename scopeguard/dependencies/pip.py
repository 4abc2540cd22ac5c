"""Python requirement lines, and the requirements files that pip reads."""

import re
from collections import defaultdict
from collections.abc import Iterator

from packaging.requirements import InvalidRequirement
from packaging.requirements import Requirement as Parsed

from scopeguard.dependencies.model import Manifest, Pin, Requirement, Setting
from scopeguard.dependencies.versions import span
from scopeguard.errors import Unreadable
from scopeguard.formats.document import Key, numbered_lines
from scopeguard.formats.text import decode_requirements, shorten

MAX_LINE = 10_000
MAX_REQUIREMENTS = 20_000


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def requirement(line: str, section: str = "", at: Key = ()) -> list[Requirement]:
    """The dependency that a line names, and one more for each extra, which installs more."""
    if len(line) > MAX_LINE:
        raise Unreadable(f"A requirement is longer than the limit of {MAX_LINE:,} characters.")
    try:
        parsed = Parsed(line)
    except InvalidRequirement:
        if re.match(r"-e\b|--editable\b|[./$]|[\w+.-]+[:/]", line):  # a path or a URL
            return [Requirement(line, section=section, at=at)]
        raise Unreadable(f"It has a line that is no requirement: {shorten(line)}") from None
    name = canonical(parsed.name)
    version = ",".join(sorted(map(str, parsed.specifier), reverse=True))
    main = Requirement(name, version, span(version), parsed.url or "", section, at=at)
    return [main, *extras(name, sorted(parsed.extras), at)]


def extras(name: str, names: list[str], at: Key) -> list[Requirement]:
    return [Requirement(f"{name}[{canonical(extra)}]", at=at) for extra in names]


def requirements_file(path: str, data: bytes) -> Manifest:
    requirements: list[Requirement] = []
    pins: list[Pin] = []
    options: dict[str, dict[Key, str]] = defaultdict(dict)
    for at, line in _logical_lines(decode_requirements(data)):
        if line.startswith("-") and not re.match(r"-e |--editable ", line):
            option, _, value = line.replace("=", " ", line.startswith("--")).partition(" ")
            options[option][at] = value
            continue
        wanted, *flags = re.split(r" (?=--?[a-zA-Z])", line)
        rows = requirement(wanted, at=at)
        requirements += rows
        if len(requirements) > MAX_REQUIREMENTS:
            raise Unreadable(f"It has more than the limit of {MAX_REQUIREMENTS:,} requirements.")
        name, version = rows[0].name, rows[0].version.removeprefix("==")
        hashes = [flag[len("--hash=") :] for flag in flags if flag.startswith("--hash")]
        pins += [Pin(name, version, rows[0].source, digest) for digest in hashes or [""]]
        if others := [flag for flag in flags if not flag.startswith("--hash")]:
            options[f"of {name}"][at] = " ".join(others)
    settings = {
        name: Setting(" ".join(given.values()), (min(given)[0], max(given)[-1]))
        for name, given in options.items()
    }
    return Manifest(requirements, settings, pins, lines=numbered_lines)


def _logical_lines(text: str) -> Iterator[tuple[Key, str]]:
    """Lines joined and stripped of comments, in the order in which pip does both."""
    lines = text.splitlines()
    if any(re.match(r"#.*coding[:=]\s*+(?!utf-?8\b)", line, re.IGNORECASE) for line in lines[:2]):
        raise Unreadable("It declares an encoding other than UTF-8.")
    parts = []
    for number, line in enumerate([*lines, ""], 1):
        is_comment = line.lstrip().startswith("#")
        if line.endswith("\\") and not is_comment:
            parts.append(line.strip("\\"))
            continue
        joined = "".join([*parts, "" if is_comment else line])
        at, parts = (number - len(parts), min(number, len(lines))), []
        if words := re.split(r"(?:^|\s)#", joined, maxsplit=1)[0].split():
            yield at, " ".join(words)
