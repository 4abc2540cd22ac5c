"""Gives each finding the few lines that show its change."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from scopeguard.git.blobs import diff_lines
from scopeguard.git.patch import Patch
from scopeguard.git.repository import TooLarge
from scopeguard.model import (
    INVISIBLE,
    SUBMODULE,
    TREE,
    DiffLine,
    Excerpt,
    Finding,
    Lines,
    Touch,
    count,
)

MAX_LINES = 40  # changed lines in one excerpt
MAX_WIDTH = 600  # of a changed line; a paragraph of instructions is often one line
MAX_CONTEXT_WIDTH = 100
MAX_BYTES = 4 << 20  # of a file that is shown
MAX_FILES = 500  # for each kind of finding
_MARGIN = MAX_WIDTH // 4  # of a long line, beside what differs in it
_BINARY_SHARE = 0.02  # of bytes that are not UTF-8; a few must not hide a file's text


class _Version(NamedTuple):
    """One side of a file, or of a part of it."""

    lines: Sequence[str]
    start: int | None = 1  # None if these lines only describe the file

    def part(self, span: Lines | None) -> "_Version":
        if span is None:
            return _Version(())
        return _Version(self.lines[span.first - 1 : span.last], span.first) if self.start else self


class _Sides:
    """Which touches hold a finding's old and its new lines."""

    def __init__(self, findings: Sequence[Finding], patch: Patch) -> None:
        self.touches = {touch.path: touch for touch in patch.indirect} | patch.by_path
        self._renames = patch.renames
        self._origins = patch.renamed_from
        self._found = {(finding.rule, finding.path) for finding in findings}

    def of(self, finding: Finding, path: str) -> tuple[Touch, Touch]:
        for cause in finding.causes:
            if cause.reach == "hidden" and cause.path == path:  # not the version on disk
                return cause, cause
        origin = self._origins.get(path, path)
        if not finding.old and (finding.rule, origin) not in self._found:
            origin = path  # it comes from outside the rule's reach, so all of it is new
        return self.touches[origin], self.touches[self._renames.get(path, path)]


def with_excerpts(findings: Sequence[Finding], patch: Patch) -> Iterator[Finding]:
    """`findings` are sorted by path, so each file is read once."""
    sides = _Sides(findings, patch)
    versions = lru_cache(maxsize=2)(partial(_versions, patch))
    shown: dict[str, set[str]] = defaultdict(set)
    for finding in findings:
        path, files = finding.path, shown[finding.label]
        if finding.before or finding.after:
            values = (finding.before, finding.after)
            old, new = (_Version(value.splitlines(), None) for value in values)
            yield finding._replace(excerpt=_excerpt(old, new))
        elif path in sides.touches and (path in files or len(files) < MAX_FILES):
            files.add(path)
            yield _with_lines(finding, *versions(*sides.of(finding, path)))
        else:
            yield finding


def unshown(findings: Sequence[Finding]) -> Iterator[str]:
    """A notice for each kind that has more files than get an excerpt."""
    places = {(finding.label, finding.path) for finding in findings}
    for label, files in sorted(Counter(label for label, _ in places).items()):
        if files > MAX_FILES:
            yield (
                f"{label} is in {files:,} files, and no format shows the lines of more than "
                f"{MAX_FILES}. `git diff` shows the others."
            )


def _with_lines(finding: Finding, old: _Version, new: _Version) -> Finding:
    if finding.span:
        old, new = old.part(finding.old), new.part(finding.new)
    excerpt = _excerpt(old, new)
    before, after = (
        "\n".join(line.text for line in excerpt.lines if line.sign == sign) for sign in "-+"
    )
    return finding._replace(excerpt=excerpt, before=before, after=after)


def _versions(patch: Patch, was: Touch, now: Touch) -> tuple[_Version, _Version]:
    if now.op == "mode":
        old, new = (_Version([f"mode {mode:o}"], None) for mode in (was.old_mode, now.new_mode))
        return old, new
    old, new = _version(patch, was.old, was.old_mode), _version(patch, now.new, now.new_mode)
    # A carriage return is worth showing only where the edit brings or drops it.
    if all(side.lines[0].endswith("\r") for side in (old, new) if side.lines):
        old, new = (
            side._replace(lines=[line.removesuffix("\r") for line in side.lines])
            for side in (old, new)
        )
    return old, new


def _version(patch: Patch, oid: str | None, mode: int) -> _Version:
    if oid is None:
        return _Version(())
    if mode == SUBMODULE:
        return _Version([f"commit {oid}"], None)
    if mode == TREE:
        return _Version(())
    try:
        data = patch.read(oid)
    except TooLarge:
        data = None
    if data is None or len(data) > MAX_BYTES:
        return _Version([f"too large to show, blob {oid[:12]}"], None)
    text = data.decode("utf-8-sig", "replace")
    if "\0" in text and text.count("\ufffd") > len(text) * _BINARY_SHARE:
        return _Version([f"binary, {len(data):,} bytes, blob {oid[:12]}"], None)
    return _Version(text.removesuffix("\n").split("\n") if text else ())


def _excerpt(old: _Version, new: _Version) -> Excerpt:
    lines = []
    for line in diff_lines(old.lines, new.lines):
        start = old.start if line.sign == "-" else new.start
        number = start + line.number - 1 if start and line.number else None
        lines.append(DiffLine(line.sign, number, line.text))
    kept = _shortened(lines)
    changed, shown = (sum(line.sign in "-+" for line in each) for each in (lines, kept))
    return Excerpt(tuple(_narrowed(kept)), changed - shown, _new_invisible(lines))


def _shortened(lines: list[DiffLine]) -> list[DiffLine]:
    """The first changes. Where they do not all fit, neither side crowds out the other."""
    total = Counter(line.sign for line in lines)
    room = {
        "-": max(MAX_LINES // 2, MAX_LINES - total["+"]),
        "+": max(MAX_LINES // 2, MAX_LINES - total["-"]),
    }
    kept, is_cut = [], False
    for line in lines:
        if line.sign not in room:
            if is_cut:
                break
            kept.append(line)
        elif room[line.sign]:
            room[line.sign] -= 1
            kept.append(line)
        else:
            is_cut = True
    while is_cut and kept[-1].sign in " @":
        kept.pop()
    return kept


def _narrowed(lines: list[DiffLine]) -> Iterator[DiffLine]:
    for line in lines:
        if line.sign == " " and len(line.text) > MAX_CONTEXT_WIDTH:
            yield line._replace(text=f"{line.text[:MAX_CONTEXT_WIDTH]}...")
        elif len(line.text) > MAX_WIDTH:
            others = [other.text for other in lines if {other.sign, line.sign} == {"-", "+"}]
            yield line._replace(text=_differing_part(line.text, others))
        else:
            yield line


def _differing_part(text: str, others: list[str]) -> str:
    """Where a long line starts to differ from the other side, and where it ends to."""
    same, other = max(((_shared_start(text, each), each) for each in others), default=(0, ""))
    start = same - _MARGIN if same > MAX_WIDTH // 2 else 0
    end = start + MAX_WIDTH
    part = "..." * bool(start) + text[start:end]
    last = len(text) - _shared_start(text[::-1], other[::-1])
    if last > end:
        skipped = max(last - _MARGIN - end, 0)
        part += f" [{count(skipped, 'character')} left out] " if skipped else ""
        part, end = part + text[end + skipped : last], last
    return part + "..." * (end < len(text))


def _shared_start(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(one), len(other)))


def _new_invisible(lines: list[DiffLine]) -> str:
    """Those that the change brings, in the lines that are cut too."""
    removed, added = ("\n".join(line.text for line in lines if line.sign == s) for s in "-+")
    if added.isascii():
        return ""
    brought = Counter(re.findall(INVISIBLE, added)) - Counter(re.findall(INVISIBLE, removed))
    return "".join(brought)
