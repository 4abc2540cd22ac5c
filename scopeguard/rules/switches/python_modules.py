"""A new Python module that an import finds before a runner, a dependency or a test's helper."""

import re
import sys
from collections.abc import Iterator, Sequence

from scopeguard.graph.places import is_test_data
from scopeguard.model import LINK, TREE, Touch
from scopeguard.rules.case import Case
from scopeguard.rules.switches.shared import (
    Switch,
    dependencies_at,
    directory_of,
    existed,
    stands_in,
    staying,
)

ENDINGS = (".py", ".pyi", ".pyc", ".so")
TOOL_DIRECTORIES = ("/scripts/", "/tools/", "/ci/", "/.ci/")
MODULE = r"(?s)(.*/|)(\w+)\.(?:py[ic]?|(?:[\w-]+\.)?so)"
MANIFEST = re.compile(r"pyproject\.toml|setup\.(?:cfg|py)|Pipfile|.*requirements.*\.(?:txt|in)")
RUNNERS = (
    r"_?pytest|py|pluggy|iniconfig|xdist|unittest|doctest|nose2?|hypothesis|coverage"
    r"|tox|nox|mypy|pyright|ruff|flake8|pylint|black|isort|bandit|pre_commit"
)
# Packages that are not imported by their own name, less any `py` or `python-`.
IMPORT_NAMES = {
    "attrs": "attr", "beautifulsoup4": "bs4", "djangorestframework": "rest_framework",
    "factory_boy": "factory", "gitpython": "git", "grpcio": "grpc", "opencv_python": "cv2",
    "pillow": "pil", "protobuf": "google", "psycopg2_binary": "psycopg2", "pymupdf": "fitz",
    "scikit_image": "skimage", "scikit_learn": "sklearn",
}  # fmt: skip


def suspects(touches: Sequence[Touch]) -> list[Touch]:
    return [
        t for t in touches if t.op == "add" and (t.path.endswith(ENDINGS) or t.new_mode == LINK)
    ]


def switches(case: Case, touch: Touch) -> Iterator[Switch]:
    path = touch.path
    if touch.new_mode == LINK and not path.endswith(ENDINGS):  # it may lead to a package
        path += "/__init__.py"
    match = re.fullmatch(MODULE, path.replace("/__init__.", "."))
    if not match:
        return
    directory, name = match.groups()
    if "/__init__." in path or path.endswith(".so"):  # both come before a plain module
        yield from (stands_in("tests", each) for each in staying(case, [f"{directory}{name}.py"]))
    if name in ("test", "tests") or name.startswith("test_"):
        return
    # A `src` directory is searched after the standard library, if at all.
    comes_first = _is_searched_first(case, directory)
    if not comes_first and not f"/{directory}".endswith(("/src/", "/lib/")):
        return
    if existed(case, f"{directory}{name}.py") or case.patch.new.entry(f"{directory}__init__.py").id:
        return
    replaces_tool = re.fullmatch(RUNNERS, name) or name in sys.stdlib_module_names
    if name in ("pytest", "_pytest") or (comes_first and replaces_tool):
        yield stands_in("checks", name)
    elif name.lower() in _import_names(dependencies_at(case, path, MANIFEST.fullmatch)):
        yield stands_in("dependencies", name)
    elif not directory and name != "conftest":
        yield from (stands_in("tests", each) for each in _helpers_called(case, name))


def _helpers_called(case: Case, name: str) -> list[str]:
    """Tests import one that is in no package by its bare name, and the root is searched first."""
    namesakes = [path for path in case.graph.files.ids if path.endswith(f"/{name}.py")]
    found = staying(case, list(case.protection.files_of("tests", namesakes)))
    loose = (each for each in found if not existed(case, f"{directory_of(each)}__init__.py"))
    return [each for each in loose if not is_test_data(each)]


def _is_searched_first(case: Case, directory: str) -> bool:
    """Python searches where a run starts, beside the script that it runs, and beside tests."""
    if not directory or f"/{directory}".endswith(TOOL_DIRECTORIES):
        return True
    entry = case.patch.old.entry(directory.removesuffix("/"))
    names = list(case.patch.old.trees.entries(entry.id)) if entry.mode == TREE else []
    if any(map(MANIFEST.fullmatch, names)):
        return True
    paths = [directory + name for name in names if "test" in directory + name]
    if any(
        existed(case, f"{path}/__init__.py") for path in paths if path.endswith(("test", "tests"))
    ):
        return True
    return any(case.protection.files_of("tests", [path for path in paths if path.endswith(".py")]))


def _import_names(packages: set[str]) -> set[str]:
    names = {package.replace("-", "_") for package in packages}
    bare = {re.sub(r"^(?:python_|py)|_(?:python|py)$", "", name) for name in names}
    return names | bare | {IMPORT_NAMES[name] for name in names & IMPORT_NAMES.keys()}
