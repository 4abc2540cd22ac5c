"""The patch language of Codex and Copilot, which has no line numbers and may name many files."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from scopeguard.agents.edits.changes import FileEdit, keeping_line_ends
from scopeguard.errors import CannotJudge

_HEADER = re.compile(r"\*\*\* (Add|Update|Delete) File: (.+)")
_MOVE = "*** Move to: "


class _Section(NamedTuple):
    verb: str
    path: str
    body: list[str]


class _Hunk(NamedTuple):
    anchors: list[str]  # lines to pass first, each given after an `@@`
    rows: list[str]  # each starts with " ", "-" or "+"
    at_end: bool = False


def read_patch(patch: str) -> list[FileEdit]:
    changes = []
    for verb, path, body in _sections(patch):
        if verb == "Add":
            changes.append(FileEdit(path, partial(_added, body)))
        elif verb == "Delete":
            changes.append(FileEdit(path, None))
        elif body and body[0].startswith(_MOVE):
            rewrite = keeping_line_ends(partial(_updated, body[1:]))
            changes += [
                FileEdit(body[0][len(_MOVE) :].strip(), rewrite, path),
                FileEdit(path, None),
            ]
        else:
            changes.append(FileEdit(path, keeping_line_ends(partial(_updated, body))))
    if not changes:
        raise CannotJudge("The patch names no file.")
    return changes


def _sections(patch: str) -> list[_Section]:
    sections: list[_Section] = []
    inside = None
    for line in patch.replace("\r\n", "\n").removesuffix("\n").split("\n"):
        # The tools forgive an indented header, except in an update, where that is context.
        bare = line.rstrip() if inside and inside.verb == "Update" else line.strip()
        if header := _HEADER.fullmatch(bare):
            inside = _Section(header[1], header[2].strip(), [])
            sections.append(inside)
        elif bare == "*** End Patch":
            inside = None
        elif inside:
            inside.body.append(line)
    return sections


def _added(body: list[str], _: str) -> str | None:
    if not all(line.startswith("+") for line in body if line):
        return None
    return "".join(line[1:] + "\n" for line in body if line)


def _hunks(body: list[str]) -> Iterator[_Hunk]:
    hunk = _Hunk([], [])
    for line in body:
        if line.rstrip() == "*** End of File":
            hunk = hunk._replace(at_end=True)
        elif line.startswith("@@"):
            if hunk.rows:
                yield hunk
                hunk = _Hunk([], [])
            if line[3:].strip():
                hunk.anchors.append(line[3:])
        elif line or not hunk.at_end:
            hunk.rows.append(line or " ")
    if hunk.rows:
        yield hunk


def _updated(body: list[str], text: str) -> str | None:
    lines = text.removesuffix("\n").split("\n") if text else []
    result: list[str] = []
    appended: list[str] = []
    done = 0
    for hunk in _hunks(body):
        if any(row[0] not in " -+" for row in hunk.rows):
            return None
        old = [row[1:] for row in hunk.rows if row[0] != "+"]
        new = [row[1:] for row in hunk.rows if row[0] != "-"]
        if not old and hunk.anchors:
            return None  # some tools insert at the anchor, and others at the end
        if not old:
            appended += new
            continue
        start = _locate(lines, hunk, old, done)
        if start is None and old[1:] and not old[-1]:  # the file's last newline, given as a line
            old, new = old[:-1], new[:-1] if new[-1:] == [""] else new
            start = _locate(lines, hunk, old, done)
        if start is None:
            return None
        result += lines[done:start] + new
        done = start + len(old)
    return "".join(line + "\n" for line in result + lines[done:] + appended)


def _locate(lines: list[str], hunk: _Hunk, old: list[str], start: int) -> int | None:
    for anchor in hunk.anchors:
        found = _find(lines, [anchor], start)
        if found is None:
            return None
        start = found + 1
    return _find(lines, old, max(start, len(lines) - len(old)) if hunk.at_end else start)


def _find(lines: list[str], wanted: list[str], start: int) -> int | None:
    """The first exact match, or else the first that differs only in white space."""
    for trim in (str, str.rstrip, str.strip):
        text, piece = ("\n".join(["", *map(trim, part), ""]) for part in (lines[start:], wanted))
        if (offset := text.find(piece)) >= 0:
            return start + text.count("\n", 0, offset)
    return None
