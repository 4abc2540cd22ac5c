"""A new Python module that an import finds before a runner, a dependency or a test's helper."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache

from scopeguard.graph.places import is_test_data
from scopeguard.graph.usage import is_own_test
from scopeguard.model import LINK, TREE, Touch
from scopeguard.rules.case import Case
from scopeguard.rules.switches.shared import (
    Switch,
    dependencies_at,
    directories_above,
    directory_of,
    existed,
    stands_in,
    staying,
)

ENDINGS = (".py", ".pyi", ".pyc", ".so")
TOOL_DIRECTORIES = ("/scripts/", "/tools/", "/ci/", "/.ci/")
MODULE = r"(?s)(.*/|)(\w+)\.(?:py[ic]?|(?:[\w-]+\.)?so)"
IMPORT = (
    r"""(?m)^[ \t]*(?:from @[\w.]* import\b|import (?:[\w. ]+, *)*@\b)"""
    r"""|\b(?:importorskip|import_module|__import__)\(\s*["']@["'.]"""
)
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
    if cached := re.fullmatch(r"(?s)(.*/|)__pycache__/([^/.]+)\.[^/]*pyc", touch.path):
        # With this flag, Python goes by a hash that the file itself gives, and not by the time.
        if touch.new_mode == LINK or case.patch.read(touch.new)[4:5] in (b"\1", b"\3"):
            yield stands_in("tests", f"{cached[1]}{cached[2]}.py")
    elif module := _module(touch):
        yield from _hidden_by(case, touch, *module)


def _hidden_by(
    case: Case, touch: Touch, directory: str, name: str, is_preferred: bool
) -> Iterator[Switch]:
    if is_preferred:
        yield from (stands_in("tests", each) for each in staying(case, [f"{directory}{name}.py"]))
    if not _is_new_at_top(case, directory, name):
        return
    # A `src` directory is searched after the standard library, if at all.
    comes_first = _is_searched_first(case, directory)
    replaces_tool = re.fullmatch(RUNNERS, name) or name in sys.stdlib_module_names
    if name in ("pytest", "_pytest") or (comes_first and replaces_tool):
        yield stands_in("checks", name)
    elif name.lower() in _import_names(dependencies_at(case, touch.path, MANIFEST.fullmatch)):
        yield stands_in("dependencies", name)
    elif not directory and name != "conftest" and (helpers := _helpers_called(case, name)):
        yield from (stands_in("tests", each) for each in helpers)
    elif (users := _importers(case, directory, name)) and not _is_awaited(case, touch, name, users):
        yield stands_in("dependencies", name)


def awaited(case: Case, touch: Touch) -> list[str]:
    """The old tests that seem to wait for this new module. Only a run shows if they had another."""
    if (module := _module(touch)) and _is_new_at_top(case, *module[:2]):
        users = _importers(case, *module[:2])
        return users if _is_awaited(case, touch, module[1], users) else []
    return []


def _module(touch: Touch) -> tuple[str, str, bool] | None:
    """Its directory, its name, and whether it comes before a plain module of that name."""
    path = touch.path
    if touch.new_mode == LINK and not path.endswith(ENDINGS):  # it may lead to a package
        path += "/__init__.py"
    match = re.fullmatch(MODULE, path.replace("/__init__.", "."))
    return match and (match[1], match[2], "/__init__." in path or path.endswith(".so"))


def _is_new_at_top(case: Case, directory: str, name: str) -> bool:
    """Whether an import of the bare name can find it, and found nothing there before."""
    is_source_root = f"/{directory}".endswith(("/src/", "/lib/"))
    if not (is_source_root or _is_searched_first(case, directory)):
        return False
    if re.match(r"tests?$|test_", name) or existed(case, f"{directory}{name}.py"):
        return False
    marker = f"{directory}__init__.py"
    # A marker does not take a directory off the search path, if it was on it.
    was_searched = is_source_root and existed(case, directory[:-1]) and not existed(case, marker)
    return was_searched or not (directory and case.patch.new.entry(marker).id)


def _importers(case: Case, directory: str, name: str) -> list[str]:
    """The baseline's tests that import the name, unless they meant code of the project's own."""
    paths, tests = _python_files(case)
    for path in (path for path in paths if name in path):
        own = re.fullmatch(rf"(.*/|){name}(?:/__init__)?\.py", path)
        is_sample = case.graph.product.places.of(path) == "samples"
        if own and not is_sample and not existed(case, f"{own[1]}__init__.py"):
            return []
        if path.startswith(f"{directory}{name}/") and path not in tests:  # it had no __init__.py
            return []
    statement = IMPORT.replace("@", name)
    return [path for path, text in tests.items() if name in text and re.search(statement, text)]


@lru_cache(maxsize=1)
def _python_files(case: Case) -> tuple[list[str], dict[str, str]]:
    """All of the baseline's, and the text of each that is a test's code."""
    files = case.graph.files
    paths = [path for path in files.ids if path.endswith(".py")]
    tests = list(case.protection.files_of("tests", paths))
    files.repo.prefetch(files.ids[path] for path in tests)
    return paths, {path: "" if is_test_data(path) else files.text(path) for path in tests}


def _is_awaited(case: Case, touch: Touch, name: str, users: list[str]) -> bool:
    """Tests may be written before their code, which is then named as they or the project are."""
    if any(is_own_test(user, f"{name}.py") for user in users):
        return True
    manifests = (f"{each}pyproject.toml" for each in directories_above(touch.path))
    named = rf"""(?im)^name *= *["']{name.replace("_", "[-_.]")}["']"""
    return any(re.search(named, case.graph.files.text(each)) for each in manifests)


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
    names = case.patch.old.trees.names(entry.id) if entry.mode == TREE else []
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
