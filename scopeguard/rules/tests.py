"""`tests`: an existing test may change only in ways that provably leave it as it was."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from scopeguard.errors import Unreadable
from scopeguard.git.repository import TooLarge
from scopeguard.model import REGULAR, Finding, Kind, Observation, Rule, Touch
from scopeguard.policy.protection import Cover
from scopeguard.policy.terms import GROUP_KINDS
from scopeguard.rules import doctests
from scopeguard.rules.case import Case
from scopeguard.rules.groups import by_path, check_group, findings, unreadable
from scopeguard.rules.suite_project import project
from scopeguard.suites import go_builtins
from scopeguard.suites.paths import (
    INLINE_SUFFIXES,
    data_behind,
    is_compiled,
    is_data,
    is_program,
    is_prose,
    is_readable,
)
from scopeguard.suites.rust_modules import holds_tests

if TYPE_CHECKING:
    from scopeguard.suites.review import Reading

_NOUN = "A test file"
_MAY_HIDE = ("removed", "disabled", "expectation", "setup")  # in an edit that cannot be read


def check(case: Case) -> Iterator[Finding]:
    reader = _Reader(case)
    found = [*check_group(case, "tests", _NOUN, reader.observe), *reader.check_others()]
    yield from map(reader.bind, (each for each in found if not reader.is_settled(each)))
    yield from _check_builtins(case)
    yield from doctests.check(case)


def _check_builtins(case: Case) -> Iterator[Finding]:
    @cache
    def has_tests(directory: str) -> bool:
        return any(name.endswith("_test.go") for name in case.patch.old.names_in(directory))

    for touch in case.patch.direct:
        if not (touch.path.endswith(".go") and touch.is_file and touch.new):
            continue
        if touch.path.endswith("_test.go") or case.protection.unprotected(touch.path):
            continue
        if not has_tests(posixpath.dirname(touch.path)):
            continue
        try:
            suspects = go_builtins.candidates(case.patch.read(touch.new))
            if not suspects:
                continue
            seen = list(go_builtins.redefinitions(touch.path, suspects, project(case, [touch])))
        except (Unreadable, TooLarge) as error:
            seen = unreadable("A source file beside tests", touch, error)
        yield from findings(case, "tests", touch, seen, "Its package's tests share its names")


class _Reader:
    """Reads all the test files of a patch at once, when the first is asked about."""

    def __init__(self, case: Case) -> None:
        self.case, self.patch = case, case.patch
        self.permit = case.policy.groups["tests"].permit

    def observe(self, _case: Case, touch: Touch) -> list[Observation] | None:
        """None leaves a touch to its path and op."""
        if "add" not in self.permit:  # where new tests need review, so do additions to old ones
            return None
        if touch in self.code:
            return self._of_code(touch)
        if (
            touch.op == "add"
            and (data := data_behind(touch.path))
            and self.patch.old.entry(data).mode
        ):
            return [Observation("expectation", f"This new file can be loaded in place of {data}.")]
        if touch.op == "add" or touch.ops <= self.permit:
            return None
        if touch.op == "modify" and touch.is_file and is_prose(touch.path):
            readers = project(self.case, []).old.tests_mentioning(posixpath.basename(touch.path))
            return _of_other_file(touch) if readers else []
        if touch.ops == {"modify"} and touch.is_file and touch.path.endswith((".snap", ".ambr")):
            from scopeguard.suites.proofs.snapshot_entry import review_snapshots

            if (seen := review_snapshots(touch.path, project(self.case, [touch]))) is not None:
                return seen
        return _of_other_file(touch)

    def _of_code(self, touch: Touch, noun: str = _NOUN) -> list[Observation]:
        reading = self.reading if touch.reach == "direct" else self._read([touch])
        if error := reading.unreadable.get(touch.path):
            seen = unreadable(noun, touch, error)
            return [
                each._replace(also=_MAY_HIDE if touch.op != "add" else ("interference",))
                for each in seen
            ]
        return reading.observations.get(touch.path, [])

    def check_others(self) -> Iterator[Finding]:
        """Tests inside source files, which no pattern can name, and shared fixture files."""
        others = [(touch, "Tests inside a source file are protected") for touch in self.sources]
        for touch, cover in self.fixture_files.items():
            others.append(
                (touch, f"Protected by {self.case.policy.cite(cover.pattern, touch.path)}")
            )
        for touch, basis in others:
            noun = _NOUN if touch in self.fixture_files else "A source file with tests in it"
            seen = self._of_code(touch, noun) if touch.is_file else by_path(noun, touch)
            yield from findings(self.case, "tests", touch, seen, basis)

    def is_settled(self, finding: Finding) -> bool:
        """A fixture file is protected by its path, unless its edit could be read."""
        paths = [touch.path for touch in self.fixture_files]
        return finding.kind == "changed" and finding.path in paths

    def bind(self, finding: Finding) -> Finding:
        """What is said of a moved file is about both of its names, and so is its approval."""
        target = self.reading.moved_to.get(finding.path or "") if self.code else None
        if target is None:
            return finding
        if finding.new:  # those lines are in the other file
            lines = self.patch.read(self.patch.by_path[target].new).splitlines()
            was = self.patch.read(self.patch.by_path[finding.path or ""].old).splitlines()
            before = was[finding.old.first - 1 : finding.old.last] if finding.old else []
            after = lines[finding.new.first - 1 : finding.new.last]
            texts = [b"\n".join(side).decode(errors="replace") for side in (before, after)]
            finding = finding._replace(
                before=finding.before or texts[0], after=finding.after or texts[1], new=None
            )
        return finding._replace(causes=(*finding.causes, self.patch.by_path[target]))

    @cached_property
    def code(self) -> set[Touch]:
        """The test files that are read as code."""
        return {
            touch
            for touch, cover in self.case.covered("tests")
            if not (cover.always or cover.keys) and _is_code(touch)
            if touch.op == "add" or not touch.ops <= self.permit
        }

    @cached_property
    def fixture_files(self) -> dict[Touch, Cover]:
        return {
            touch: cover
            for touch, cover in self.case.covered("tests")
            if cover.always and cover.is_built_in and "add" in self.permit
            if posixpath.basename(touch.path) == "conftest.py"
            if touch.op == "modify" and _is_code(touch) and "modify" not in self.permit
        }

    @cached_property
    def sources(self) -> dict[Touch, None]:
        found: dict[Touch, None] = {}
        for touch in self.patch.touches:
            if not touch.path.endswith(INLINE_SUFFIXES) or touch.old_mode not in REGULAR:
                continue
            if touch.op in ("mode", "link") or touch in self.code:
                continue
            if self.case.extends_to("tests", touch) and self._holds_tests(touch):
                found[touch] = None
        return found

    def _holds_tests(self, touch: Touch) -> bool:
        try:
            return holds_tests(touch.path, self.patch.read(touch.old), self.patch.old.read)
        except TooLarge:
            return True

    @cached_property
    def reading(self) -> "Reading":
        return self._read(self.patch.direct)

    def _read(self, touches: Sequence[Touch]) -> "Reading":
        from scopeguard.suites.review import review

        tests = [t.path for t in touches if t in self.code or t in self.fixture_files]
        sources = [touch.path for touch in touches if touch in self.sources and touch.is_file]
        if sources:  # a test may move to a new source file
            added = (t for t in touches if t.op == "add" and t.is_file and t not in self.code)
            sources += (touch.path for touch in added if touch.path.endswith(INLINE_SUFFIXES))
        return review(tests, sources, project(self.case, touches))


def _is_code(touch: Touch) -> bool:
    is_loaded = touch.path.endswith("__init__.py") or is_compiled(touch.path)
    is_new_code = touch.op == "add" and is_loaded
    is_plain = touch.is_file and len(touch.ops) == 1 and touch.op in ("add", "modify", "delete")
    return is_plain and is_readable(touch.path) and (is_new_code or not is_data(touch.path))


def _of_other_file(touch: Touch) -> list[Observation]:
    """Data, snapshots, and code that cannot be read."""
    if touch.op != "modify":
        return by_path(_NOUN, touch)
    if is_data(touch.path) or not is_program(touch.path):
        return [each._replace(kind="expectation") for each in by_path("Test data", touch)]
    why = "" if is_readable(touch.path) else "Tests in its language cannot be compared."
    return [each._replace(kind="unread", also=_MAY_HIDE) for each in by_path(_NOUN, touch, why)]


RULE = Rule(
    name="tests",
    description="Tests judge the code, so a patch must not weaken them unseen.",
    level="review",
    kinds={
        **GROUP_KINDS,
        "removed": Kind("A test, an assertion or a row is gone."),
        "disabled": Kind("A test is skipped, focused, tagged out, cut short or caught."),
        "expectation": Kind("An assertion, an expected value, a snapshot or test data changed."),
        "setup": Kind("Other code that old tests run changed."),
        "interference": Kind("New code changes what old tests share."),
        "moved": Kind("A test moved or was renamed, and still runs as it did.", "note"),
        "followed": Kind("An import follows a definition that moved.", "note"),
    },
    check=check,
)
