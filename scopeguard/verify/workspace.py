"""Where one run happens: a copy of a tree, a private home and a minimal environment."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.git.export import checkouts, export
from scopeguard.git.patch import Patch
from scopeguard.model import ABSENT
from scopeguard.policy.terms import Check
from scopeguard.verify.git_copy import make_repository
from scopeguard.verify.node_modules import borrow_node_modules
from scopeguard.verify.watchdog import Watchdog

_HERE = Path(__file__).parent
_INHERITED = ("LANG", "LC_ALL", "JAVA_HOME", "LD_LIBRARY_PATH", "SSL_CERT_FILE", "SSL_CERT_DIR")
# Or one failure, or one module that cannot load, would hide what became of the other tests.
_TO_THE_END = "--continue-on-collection-errors --maxfail=0"
# Version managers look for their toolchains in the home directory, unless told where.
_TOOLCHAINS = {
    "ASDF_DATA_DIR": ".asdf",
    "MISE_DATA_DIR": ".local/share/mise",
    "PYENV_ROOT": ".pyenv",
    "RBENV_ROOT": ".rbenv",
    "RUSTUP_HOME": ".rustup",
    "VOLTA_HOME": ".volta",
}


class Workspace(NamedTuple):
    copy: Path
    report: Path  # what {report} stands for; outside the copy, so no committed file can pose as it
    log: Path
    env: dict[str, str]
    watchdog: Watchdog


@contextmanager
def workspace(patch: Patch, tree: str, check: Check) -> Iterator[Workspace]:
    roots = checkouts(patch.repo)
    if any(Path(tempfile.gettempdir()).resolve().is_relative_to(root) for root in roots):
        # Runners look upward for settings and packages, and would find the checkout's.
        raise CannotJudge("The temporary directory is inside the checkout. Set TMPDIR elsewhere.")
    base = _new_directory(patch.repo.git_dir).resolve()
    with Watchdog(base) as watchdog:
        copy = base / "copy"
        export(patch.new.trees, tree, copy)
        env = _minimal_environment(base)
        make_repository(patch, tree, copy, env)
        env |= passed_variables(check)
        for variable in [variable for variable in env if variable.endswith("PATH")]:
            env[variable] = _search_path(env[variable], patch, roots, copy)
        _shield_python(env, base, [copy, *roots])
        env["PYTEST_ADDOPTS"] = f"{_TO_THE_END} {env.get('PYTEST_ADDOPTS', '')}"
        if "node_modules" in check.borrow:
            borrow_node_modules(patch, tree, copy)
        yield Workspace(copy, base / "junit.xml", base / "log", env, watchdog)


def _new_directory(git_dir: Path) -> Path:
    """With the same name each time if that is free, since Go's build cache goes by path."""
    name = f"scopeguard-{hashlib.sha256(os.fsencode(git_dir)).hexdigest()[:8]}"
    try:
        (directory := Path(tempfile.gettempdir(), name)).mkdir(mode=0o700)
    except FileExistsError:
        return Path(tempfile.mkdtemp(prefix="scopeguard-"))
    return directory


def passed_variables(check: Check) -> dict[str, str]:
    return {name: os.environ[name] for name in check.env if name in os.environ and name != "PATH"}


def _minimal_environment(base: Path) -> dict[str, str]:
    home, scratch = base / "home", base / "tmp"
    home.mkdir()
    scratch.mkdir()
    usual = {name: Path.home() / place for name, place in _TOOLCHAINS.items()}
    return {
        # A relative entry would be looked up in the copy, where the candidate decides.
        "PATH": os.pathsep.join(filter(os.path.isabs, os.get_exec_path())),
        "HOME": str(home),
        "TMPDIR": str(scratch),
        "CI": "true",  # runners then neither watch for changes nor write missing snapshots
        "GIT_CEILING_DIRECTORIES": str(base),
        "PYTHONDONTWRITEBYTECODE": "1",
        **{name: str(place) for name, place in usual.items() if place.is_dir()},
        **{name: os.environ[name] for name in (*_INHERITED, *_TOOLCHAINS) if name in os.environ},
    }


def _search_path(value: str, patch: Patch, roots: Sequence[Path], copy: Path) -> str:
    """A list such as PATH, with the project's own directories moved from a checkout to the copy."""
    entries = []
    for entry in value.split(os.pathsep):
        real = Path(os.path.realpath(copy / entry))
        root = next((root for root in roots if real.is_relative_to(root)), None)
        path = "/".join(real.relative_to(root).parts) if root else None
        if path is not None and patch.old.entry(path).mode != ABSENT:
            entries.append(str(copy / path))
        elif path is None or patch.new.entry(path).mode == ABSENT:  # such as a virtual environment
            entries.append(entry)
        # A directory that only the candidate has is dropped: it could replace the runner.
    return os.pathsep.join(entries)


def _shield_python(env: dict[str, str], base: Path, places: Sequence[Path]) -> None:
    """Keeps an editable install from being tested, and `pip install` from outliving the run."""
    redirect, layer = base / "redirect", base / "python"
    redirect.mkdir()
    shutil.copy(_HERE / "python_redirect.py", redirect / "sitecustomize.py")
    (redirect / "places").write_bytes(b"\0".join(map(os.fsencode, places)))
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(redirect), env.get("PYTHONPATH")]))

    python = shutil.which("python", path=env["PATH"]) or shutil.which("python3", path=env["PATH"])
    if python is None:
        return
    script = shutil.copy(_HERE / "python_layer.py", base)
    user = {name: os.environ[name] for name in ("HOME", "PYTHONUSERBASE") if name in os.environ}
    command = [python, "-E", "-B", script, str(layer), str(redirect)]
    built = subprocess.run(command, cwd=base, env=env | user, capture_output=True, check=False)
    if built.returncode == 0:  # a project in another language must not fail for a broken Python
        env["PATH"] = f"{layer / 'bin'}{os.pathsep}{env['PATH']}"
        env["VIRTUAL_ENV"] = str(layer)
