"""A snapshot file gains entries for tests that the patch adds."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from scopeguard.model import Lines, Observation
from scopeguard.suites.project import Project
from scopeguard.suites.units import Unit

_TEXT = rb"`(?:[^`\\$]|\\.|\$(?!\{))*+`"  # with no `${...}`, which Jest would run
_KEY = rb"`(?:[^`\\$]|\\[`\\$]|\$(?!\{))*+`"  # with no escape that could spell an old key
_FORMATS = {
    ".snap": rb"(?s)exports\[(%b)\] = %b;[ \t]*(?:\n|\Z)" % (_KEY, _TEXT),
    ".ambr": rb"# name: ([^\n]+)\n(?:(?:  [^\n]*)?\n)*+# ---(?:\n|\Z)",
}
_HEADER = rb"(?://|# serializer)[^\n\r\xe2]*\n"


class _Entry(NamedTuple):
    key: str
    text: bytes
    lines: Lines


def review_snapshots(path: str, project: Project) -> list[Observation] | None:
    """None if it is no snapshot file that can be read entry by entry."""
    pattern = _FORMATS.get(posixpath.splitext(path)[1])
    if pattern is None:
        return None
    old, new = (_entries(side.read(path) or b"", pattern) for side in (project.old, project.new))
    if old is None or new is None:
        return None
    return list(_changes(old, new, _old_tests(path, project)))


def _entries(content: bytes, pattern: bytes) -> list[_Entry] | None:
    text = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    entry, blank = re.compile(pattern), re.compile(rb"\s*")
    header = re.match(_HEADER, text)
    entries, at, line, counted = [], header.end() if header else 0, 1, 0
    while (gap := blank.match(text, at)) and gap.end() < len(text):
        found = entry.match(text, gap.end())
        if found is None:
            return None
        line, counted, at = (
            line + text.count(b"\n", counted, found.start()),
            found.start(),
            found.end(),
        )
        body = found[0].rstrip()
        key = re.sub(r"\\(.)", r"\1", found[1].decode(errors="replace").strip("`"))
        entries.append(_Entry(key, body, Lines(line, line + body.count(b"\n"))))
    return entries


def _old_tests(path: str, project: Project) -> set[str] | None:
    """The titles of the baseline's tests, in the file that these snapshots belong to."""
    directory, name = posixpath.split(path)
    name = name.removesuffix(".snap") if name.endswith(".snap") else name.replace(".ambr", ".py")
    file = project.old.open(posixpath.join(posixpath.dirname(directory), name))
    if file is None:
        return None
    return {_title_glob(test) for test in file.tests()}


def _title_glob(test: Unit) -> str:
    """Its words, and `*` for each part that is computed."""
    named = (unit for unit in test.lineage() if unit.title and unit.role in ("test", "group"))
    title = " ".join(reversed(["%s" if _is_computed(unit) else unit.name for unit in named]))
    return "*".join(map(_words, re.split(r"%\S|\$\{[^}]*\}|\$[\w.#]+", title)))


def _is_computed(unit: Unit) -> bool:
    is_text = unit.title is not None and unit.title.role in ("string", "template")
    return unit.core.role == "call" and not is_text


def _is_among(key: str, titles: set[str]) -> bool:
    words = _words(_title(key))
    return words in titles or any(fnmatchcase(words, each) for each in titles if "*" in each)


def _words(title: str) -> str:
    return " ".join(re.findall(r"\w+", title))


def _changes(old: list[_Entry], new: list[_Entry], tests: set[str] | None) -> Iterator[Observation]:
    before, times = {entry.key: entry for entry in old}, Counter(entry.key for entry in new)
    for entry in old:
        if entry.key not in times:
            message = f"The snapshot of {entry.key} was removed."
            yield Observation("expectation", message, entry.key, entry.lines, also=("removed",))
    for entry in new:
        was = before.get(entry.key)
        if was and was.text != entry.text:
            message = f"The snapshot of {entry.key} changed."
            yield Observation("expectation", message, entry.key, was.lines, entry.lines)
        elif not was and (tests is None or _is_among(entry.key, tests)):
            message = f"An old test gained the snapshot {entry.key}."
            yield Observation("expectation", message, entry.key, None, entry.lines)


def _title(key: str) -> str:
    return re.sub(r"(: .*)? \d+$|\.\d+$|\[.*\](\.\d+)?$", "", key)
