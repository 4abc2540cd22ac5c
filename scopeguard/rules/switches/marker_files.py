"""A file whose mere presence, or absence, makes a runner pass over the directory that it is in."""

import re
from collections.abc import Iterator, Sequence

from scopeguard.model import Observation, Touch
from scopeguard.rules.case import Case
from scopeguard.rules.switches.shared import (
    Switch,
    directory_of,
    existed,
    files_below,
    first_and_others,
)

VIRTUAL_ENVIRONMENT = "tools take the directory for a virtual environment"
MARKERS = {
    r"pyvenv\.cfg|conda-meta/history": VIRTUAL_ENVIRONMENT,
    r"(?:bin|Scripts)/[aA]ctivate(?:\.(?:csh|fish|bat|ps1))?": VIRTUAL_ENVIRONMENT,
    r"WORKSPACE(?:\.bazel)?|(?:MODULE|REPO)\.bazel": "Bazel sees another project there",
    r"(?:COLCON|CATKIN|AMENT)_IGNORE|\.gdignore": "the build passes over the directory",
}
# A first test, so that no expression runs on most paths.
ENDINGS = (
    *("pyvenv.cfg", "/history", "ctivate", "ctivate.csh", "ctivate.fish", "ctivate.bat"),
    *("ctivate.ps1", "WORKSPACE", ".bazel", "_IGNORE", ".gdignore", "build.rs"),
)


def suspects(touches: Sequence[Touch]) -> list[Touch]:
    added = [t for t in touches if t.op == "add" and t.path.endswith(ENDINGS)]
    return added + [t for t in touches if t.op == "delete" and t.path.endswith("/__init__.py")]


def switches(case: Case, touch: Touch) -> Iterator[Switch]:
    if touch.op == "delete":
        yield from _no_longer_a_package(case, directory_of(touch.path))
    directory = directory_of(touch.path)
    if touch.path == f"{directory}build.rs" and existed(case, f"{directory}Cargo.toml"):
        message = "Cargo runs this new script before it builds the tests."
        yield "checks", Observation("hidden", message, touch.path)
    for marker, effect in MARKERS.items():
        # The root is where a run starts, so nothing there is passed over.
        if match := re.fullmatch(rf"(?s)(.+/)(?:{marker})", touch.path):
            files = files_below(case.patch.old, match[1])
            if tests := list(case.protection.files_of("tests", files)):
                message = f"With this file, {effect}. That hides {first_and_others(tests)}."
                yield "tests", Observation("hidden", message, match[1])
            elif "pyvenv" in marker and (code := [each for each in files if each.endswith(".py")]):
                message = f"With this file, {effect}. That hides {first_and_others(code)}."
                yield "checks", Observation("hidden", message, match[1])


def _no_longer_a_package(case: Case, directory: str) -> Iterator[Switch]:
    """`unittest discover` goes only into packages."""
    staying = [path for path in files_below(case.patch.new, directory) if path.endswith(".py")]
    tests = case.protection.files_of("tests", staying)
    if hidden := [path for path in tests if b"TestCase" in (case.patch.new.read(path) or b"")]:
        message = f"Without this file, unittest no longer finds {first_and_others(hidden)}."
        yield "tests", Observation("hidden", message, directory)
