"""Tests inside the documentation of a source file, where the project runs them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from scopeguard.doctests.model import Doctest
from scopeguard.errors import Unreadable
from scopeguard.git.repository import TooLarge
from scopeguard.model import REGULAR, Finding, Observation, Touch
from scopeguard.rules.case import Case
from scopeguard.rules.groups import findings, unreadable

SCRIPTS = (".js", ".mjs", ".jsx", ".ts", ".mts", ".tsx")  # Vitest's in-source tests
ENDINGS = (".py", ".rs", ".md", ".rst", ".txt", *SCRIPTS)
RUST_IN_A_PAGE = (b"```rust", b"assert!(", b"assert_eq!(")  # a bare fence holds Rust too
# pytest imports no such file, and enters no such directory.
PASSED_OVER = re.compile(
    r"(?:^|/)(?:(?:__main__|setup)\.py$|(?:\.[^/]+|[^/]+\.egg|build|dist|venv|node_modules|CVS)/)"
)
BASIS = "The project runs the doctests in this file"


def check(case: Case) -> Iterator[Finding]:
    reader = _DoctestReader(case)
    for touch in case.coverage.suspects:
        if touch.reach != "direct" or touch.old_mode not in REGULAR or touch.old == touch.new:
            continue
        if not touch.path.endswith(ENDINGS):
            continue
        try:
            seen = reader.review(touch)
        except (Unreadable, TooLarge) as error:
            held = reader.is_held(touch)
            seen = unreadable("A file with doctests", touch, error) if held else []
        if seen:
            yield from findings(case, "tests", touch, seen, BASIS)


class _DoctestReader:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.patch = case.patch

    def is_held(self, touch: Touch) -> bool:
        return self.case.extends_to("tests", touch) and (
            touch.path.endswith(SCRIPTS) or self.case.graph.runs_doctests(touch.path)
        )

    def review(self, touch: Touch) -> list[Observation]:
        old = self.patch.read(touch.old)
        if not _may_hold_doctests(touch.path, old):
            return []
        from scopeguard.doctests.compare import compare, take_same

        seen, gone = compare(_doctests(touch.path, old), self.new_doctests(touch))
        if not (seen or gone) or not self.is_held(touch):  # the second question is the costly one
            return []
        for doctest in gone:
            name = doctest.name
            if take_same(doctest, self.arrivals):
                kind, message = "moved", f"The doctest of {name} moved, and still runs as it did."
            else:
                kind, message = "removed", f"A doctest of {name} was removed."
            seen.append(Observation(kind, message, name, old=doctest.lines))
        return seen

    def new_doctests(self, touch: Touch) -> list[Doctest]:
        return _doctests(
            touch.path, self.patch.read(touch.new) if touch.new_mode in REGULAR else b""
        )

    @cached_property
    def arrivals(self) -> list[Doctest]:
        """The doctests that the patch puts in a new place where they run."""
        found: list[Doctest] = []
        for touch in self.patch.direct:
            if touch.new_mode in REGULAR and touch.path.endswith(ENDINGS):
                with suppress(Unreadable, TooLarge):  # then nothing counts as moved there
                    found += self.arrivals_in(touch)
        return found

    def arrivals_in(self, touch: Touch) -> list[Doctest]:
        if not _may_hold_doctests(touch.path, self.patch.read(touch.new)):
            return []
        if not touch.path.endswith(".rs") and PASSED_OVER.search(touch.path):
            return []
        # A new Rust file runs only if a module declares it.
        if not self.case.graph.runs_doctests(touch.path) or not self.is_declared(touch):
            return []
        old = self.patch.read(touch.old) if touch.old_mode in REGULAR else b""
        stayed = {(each.name, each.content) for each in _doctests(touch.path, old)}
        return [
            each for each in self.new_doctests(touch) if (each.name, each.content) not in stayed
        ]

    def is_declared(self, touch: Touch) -> bool:
        if touch.op != "add" or not touch.path.endswith(".rs"):
            return True
        from scopeguard.doctests.rust import declares

        parent, _, name = touch.path.removesuffix(".rs").removesuffix("/mod").rpartition("/")
        places = (f"{parent}.rs", f"{parent}/mod.rs", f"{parent}/lib.rs")
        return any(declares(self.patch.new.read(place) or b"", name) for place in places)


def _may_hold_doctests(path: str, data: bytes) -> bool:
    if path.endswith(SCRIPTS):
        return b"import.meta.vitest" in data
    if path.endswith(".rs"):
        return any(
            sign in data for sign in (b"```", b"~~~", b"///     ", b"//!     ", b"include_str!")
        )
    if path.endswith(".rst") and b".. testcode::" in data:
        return True
    return b">>>" in data or (path.endswith(".md") and any(sign in data for sign in RUST_IN_A_PAGE))


def _doctests(path: str, data: bytes) -> list[Doctest]:
    if not _may_hold_doctests(path, data):
        return []
    if path.endswith(SCRIPTS):
        from scopeguard.doctests import vitest

        return vitest.doctests_of_module(data, "typescript" if path.endswith("ts") else "tsx")
    if path.endswith(".rs") or (path.endswith(".md") and b">>>" not in data):
        from scopeguard.doctests import rust

        return (rust.doctests_of_module if path.endswith(".rs") else rust.doctests_of_text)(data)
    from scopeguard.doctests import python

    return (python.doctests_of_module if path.endswith(".py") else python.doctests_of_text)(data)
