"""`tests`: an existing test may change only in ways that provably leave it as it was."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial

from scopeguard import suites
from scopeguard.errors import Unreadable
from scopeguard.git.repository import TooLarge
from scopeguard.model import REGULAR, Finding, Kind, Observation, Rule, Touch
from scopeguard.policy.terms import GROUP_KINDS
from scopeguard.rules import doctests
from scopeguard.rules.case import Case
from scopeguard.rules.groups import check_group, findings, unreadable


class _Baseline(Mapping[str, bytes]):
    """Gives any file of the baseline on demand, and lists its test files."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._contents: dict[str, bytes | None] = {}

    def __getitem__(self, path: str) -> bytes:
        if path not in self._contents:
            self._contents[path] = self._case.patch.old.read(path)
        content = self._contents[path]
        if content is None:
            raise KeyError(path)
        return content

    def __iter__(self) -> Iterator[str]:
        return iter(self._test_files)

    def __len__(self) -> int:
        return len(self._test_files)

    @cached_property
    def _test_files(self) -> list[str]:
        old = self._case.patch.old
        paths = [path for path, entry in old.trees.files(old.tree) if entry.mode in REGULAR]
        return list(self._case.protection.files_of("tests", paths))


class _Written(Mapping[str, bytes]):
    """Gives the files that the patch adds or changes, on demand."""

    def __init__(self, case: Case) -> None:
        self._patch = case.patch

    def __getitem__(self, path: str) -> bytes:
        touch = self._patch.by_path[path]
        return self._patch.read(touch.new) if touch.new_mode in REGULAR else b""

    def __iter__(self) -> Iterator[str]:
        return iter(self._patch.by_path)

    def __len__(self) -> int:
        return len(self._patch.by_path)


def check(case: Case) -> Iterator[Finding]:
    baseline = _Baseline(case)
    yield from check_group(case, "tests", "A test file", partial(_read_test_file, baseline))
    yield from _check_inline_tests(baseline, case)
    yield from doctests.check(case)


def _read_test_file(baseline: _Baseline, case: Case, touch: Touch) -> list[Observation] | None:
    permit = case.policy.groups["tests"].permit
    if "add" not in permit:  # where new tests need review, so do additions to old ones
        return None
    if touch.op == "add" and touch.is_file:
        return suites.review_new(touch.path, case.patch.read(touch.new), baseline)
    if touch.ops == {"modify"} and touch.is_file and "modify" not in permit:
        old, new = case.patch.read(touch.old), case.patch.read(touch.new)
        return suites.review_edit(touch.path, old, new, baseline, _Written(case))
    return None


def _check_inline_tests(baseline: _Baseline, case: Case) -> Iterator[Finding]:
    """Tests that live inside source files, which no path pattern can name."""
    for touch in case.patch.touches:
        if not touch.path.endswith(suites.INLINE_SUFFIXES) or touch.old_mode not in REGULAR:
            continue
        if touch.op in ("mode", "link") or not case.extends_to("tests", touch):
            continue
        try:
            new = case.patch.read(touch.new) if touch.new_mode in REGULAR else b""
            seen = suites.review_inline(touch.path, case.patch.read(touch.old), new, baseline)
        except (Unreadable, TooLarge) as error:
            seen = unreadable("A source file with tests in it", touch, error)
        yield from findings(case, "tests", touch, seen, "Tests inside a source file are protected")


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
    },
    check=check,
)
