"""Runs git, for what libgit2 cannot do or would do differently."""

import os
from collections.abc import Container, Mapping

from scopeguard.errors import CannotJudge

# Nothing may rewrite history under us, start a helper, or refresh the index on disk.
_ENVIRONMENT = {
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_GRAFT_FILE": "",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
}


def git(
    *arguments: str,
    cwd: str | None = None,
    stdin: bytes = b"",
    env: Mapping[str, str] = {},
    config: Mapping[str, str] = {},
    accept: Container[int] = (0,),
    warnings: list[str] | None = None,
) -> bytes:
    """Git's standard output. An exit code outside `accept` is a CannotJudge.

    What git says on standard error while it succeeds is added to `warnings`.
    """
    import subprocess  # most runs never need it

    settings = {"core.fsmonitor": "false", **config}
    options = [word for key, value in settings.items() for word in ("-c", f"{key}={value}")]
    try:
        done = subprocess.run(
            ["git", *options, *arguments],
            cwd=cwd,
            input=stdin,
            env={**os.environ, **_ENVIRONMENT, **env},
            capture_output=True,
            check=False,
        )
    except FileNotFoundError as error:
        raise CannotJudge(f"Cannot find {error.filename}. Install git, or mend PATH.") from error
    if done.returncode not in accept:
        raise CannotJudge(f"git {arguments[0]} failed:", *decode(done.stderr).splitlines()[:6])
    if warnings is not None:
        warnings += decode(done.stderr).splitlines()
    return done.stdout


def decode(name: bytes) -> str:
    """A path as text that gives its bytes back, even if they are not UTF-8."""
    return name.decode("utf-8", "surrogateescape")


def encode(name: str) -> bytes:
    return name.encode("utf-8", "surrogateescape")


def quote(path: str) -> str:
    """As git reads a path in a list, where a colon or a line break would otherwise end it."""
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def records(output: bytes) -> list[str]:
    """The fields of git's `-z` output."""
    return decode(output).split("\0")[:-1]
