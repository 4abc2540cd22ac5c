"""pytest, which also runs unittest's tests."""

import re

from scopeguard.policy.terms import Check
from scopeguard.verify.toolchains.project import ProjectLayout, SuggestedCheck

_SETUP_PYTHON = """\
- uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
  with:
    {version}
"""
_TEST_FILE = r"(^|/)(test_[^/]*|[^/]*_test)\.py$"
_NOT_OURS = r"(^|/)(fixtures|testdata|examples?|vendor|third_party|node_modules)/"
_OTHER_MANIFESTS = ("package.json", "go.mod", "Cargo.toml", "pom.xml")
_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini")
_TEST_GROUPS = ("test", "tests", "testing", "dev")
_REQUIREMENTS = r"^((dev|tests?)[-_/])?requirements([-_/](dev|tests?))?\.txt$"
# A build that writes a version file or compiles something, which a fresh copy then lacks.
_GENERATES = r"version[-_]file|write_to|ext[-_]modules|maturin|[Cc]ython|meson|scikit[-_]build"


def find(project: ProjectLayout) -> SuggestedCheck | None:
    is_configured = project.has("pytest.ini", ".pytest.ini", "pytest.toml") or any(
        re.search(r"(?m)^\[(tool[.:])?pytest", project.text(name)) for name in _SETTINGS
    )
    tests = [path for path in project.matching(_TEST_FILE) if not re.search(_NOT_OURS, path)]
    is_python = project.has(*_SETTINGS, "setup.py", "requirements.txt")
    if not is_configured and not (tests and (is_python or not project.has(*_OTHER_MANIFESTS))):
        return None
    # What is missing is installed, as on a fresh machine, in an environment that is thrown away.
    setup = f"command -v pytest || {{ {' && '.join(_install(project))}; }}"
    run = "python -m pytest --junitxml={report}"
    if re.search(_GENERATES, project.text("pyproject.toml") + project.text("setup.py")):
        setup += "\npip install --no-deps -e .\n"
    elif (
        project.matching(r"^src/.*\.py$")
        and not project.has("src/__init__.py")
        and _is_package(project)
    ):
        run = f"PYTHONPATH=src {run}"  # or an installed release would be tested
    pinned = project.has(".python-version")
    version = "python-version-file: .python-version" if pinned else 'python-version: "3.x"'
    return SuggestedCheck("pytest", Check(run, setup), _SETUP_PYTHON.format(version=version))


def _is_package(project: ProjectLayout) -> bool:
    manifest = project.table("pyproject.toml")
    return project.has("setup.py") or "project" in manifest or "build-system" in manifest


def _install(project: ProjectLayout) -> list[str]:
    extras = project.table("pyproject.toml", "project", "optional-dependencies")
    extra = next((name for name in _TEST_GROUPS if name in extras), None)
    group = next(
        (n for n in _TEST_GROUPS if n in project.table("pyproject.toml", "dependency-groups")), None
    )
    if project.has("uv.lock"):
        options = (f" --extra {extra}" if extra else "") + (f" --group {group}" if group else "")
        return ["pip install uv", f"uv sync --active --inexact{options}"]
    if project.has("poetry.lock"):
        return ["pip install poetry", "poetry install"]
    wanted = ["pytest"]
    if _is_package(project):
        wanted.append(f"-e '.[{extra}]'" if extra else "-e .")
    wanted += [f"-r {path}" for path in project.matching(_REQUIREMENTS)]
    if group:  # an older pip does not know groups
        return ["pip install -U pip", f"pip install {' '.join(wanted)} --group {group}"]
    return [f"pip install {' '.join(wanted)}"]
