"""The file through which a git server calls the gate. Another hook is never overwritten."""

import os
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from scopeguard.errors import CannotJudge
from scopeguard.files import write_atomically
from scopeguard.gates.problem import Problem
from scopeguard.git.command import decode
from scopeguard.git.repository import Repository

_INSTALL = "In the server's repository, run: scopeguard hook pre-receive --install"


def install_hook(repo: Repository, options: Sequence[str]) -> str:
    """Returns the line to print."""
    if repo.work_tree is not None:
        raise CannotJudge("This is a checkout. Run this in the server's bare repository.")
    hooks = _hooks_directory(repo)
    file = hooks / ("pre-receive.d/scopeguard" if _runs_directory(hooks) else "pre-receive")
    # A hook's PATH is not the administrator's. -P keeps the current directory out of imports.
    command = shlex.join(
        [sys.executable, "-P", "-m", "scopeguard", "hook", "pre-receive", *options]
    )
    script = f"#!/bin/sh\nexec {command}\n"
    if _text(file) == script:
        return f"Kept {file}, which is up to date."
    if os.path.lexists(file):
        raise CannotJudge(
            f"{file} is already there, and was left as it is.",
            f"Have it pass its input to this command, and fail if that fails: {command}",
        )
    file.parent.mkdir(exist_ok=True)
    write_atomically(file, script, overwrite=False)
    file.chmod(0o755)
    return f"Wrote {file}"


def hook_problems(repo: Repository) -> Iterator[Problem]:
    hooks = _hooks_directory(repo)
    files = [hooks / "pre-receive", *sorted(hooks.glob("pre-receive.d/*"))]
    ours = [file for file in files if "scopeguard" in _text(file)]
    if not ours:
        yield Problem("no-hook", f"No hook in {hooks} runs scopeguard.", _INSTALL)
    for file in dict.fromkeys([files[0], *ours] if ours else []):
        if not os.access(file, os.X_OK):
            message = f"{file} is missing or not executable, so git does not run the gate."
            yield Problem("hook-not-run", message, f"Run: chmod +x {shlex.quote(str(file))}")
    if (skipped := files[1:]) and not _runs_directory(hooks):
        yield Problem(
            "hooks-replaced",
            f"{files[0]} does not run {', '.join(file.name for file in skipped)} in "
            "pre-receive.d. On Gitea, that turns off branch protection.",
            f"Restore the host's own hook (gitea admin regenerate hooks). {_INSTALL}",
        )


def _hooks_directory(repo: Repository) -> Path:
    path = repo.git("rev-parse", "--path-format=absolute", "--git-path", "hooks")
    return Path(decode(path).removesuffix("\n"))


def _runs_directory(hooks: Path) -> bool:
    """Whether pre-receive runs each file of pre-receive.d, as Gitea's does."""
    script = _text(hooks / "pre-receive")
    return (hooks / "pre-receive.d").is_dir() and bool(re.search(r"\.d\b", script))


def _text(file: Path) -> str:
    return file.read_text(errors="replace") if file.is_file() else ""
