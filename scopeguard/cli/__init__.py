"""The command line. One file a command: parse, call, print."""

import os
import signal
import sys
from pathlib import Path
from typing import Any

import click

from scopeguard.cli.lazy import LazyGroup
from scopeguard.cli.output import complain
from scopeguard.errors import CannotJudge

COMMANDS = {
    "diff": "Judge a range of commits, the index or the work tree.",
    "init": "Write a policy, and set up GitHub or an agent's hooks.",
    "explain": "Check the policy, and say which rule covers a path.",
    "doctor": "Find what keeps the gate from holding, or from opening.",
    "audit": "Show what the policy would have stopped in past history.",
    "approve": "Sign a range's open findings with an SSH key.",
    "start": "Pin a baseline and a task for local work.",
    "verify": "Run the baseline's checks on the candidate's code.",
    "replay": "Check a hand-off packet against the repository.",
    "hook": "Run as a git server's or a coding agent's hook.",
    "github": "Run as the GitHub Action.",
}


def _load(name: str) -> click.Command:
    match name:
        case "diff":
            from scopeguard.cli.diff import command
        case "init":
            from scopeguard.cli.init import command
        case "explain":
            from scopeguard.cli.explain import command
        case "doctor":
            from scopeguard.cli.doctor import command
        case "audit":
            from scopeguard.cli.audit import command
        case "approve":
            from scopeguard.cli.approve import command
        case "start":
            from scopeguard.cli.start import command
        case "verify":
            from scopeguard.cli.verify import command
        case "replay":
            from scopeguard.cli.replay import command
        case "hook":
            from scopeguard.cli.hook import command
        case _:
            from scopeguard.cli.github import command
    return command


@click.group(
    cls=LazyGroup,
    summaries=COMMANDS,
    load=_load,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "-C",
    "directory",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Run as if started in this directory.",
)
@click.version_option(package_name="git-scopeguard", prog_name="scopeguard")
def scopeguard(directory: Path | None) -> None:
    """Keep a patch from passing by changing what judges it.

    Exit codes: 0 ready, 1 needs approval or blocked, 2 could not judge.
    """
    if directory:
        os.chdir(directory)


def run() -> int:
    """The exit code of the command line. Whatever goes wrong, it is never 0 by accident."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that scratch is removed
    try:
        return _invoke()
    except click.ClickException as error:
        error.show()
    except CannotJudge as error:
        complain(*error.args)
    except BrokenPipeError:
        pass
    except OSError as error:
        complain(f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
    except MemoryError:
        complain("Out of memory. Give it more, or judge a smaller change.")
    except (KeyboardInterrupt, click.Abort):
        complain("Interrupted.")
        return 130
    except Exception as error:
        if os.environ.get("SCOPEGUARD_DEBUG"):
            raise
        complain(f"internal error: {error!r}", "Please report it; SCOPEGUARD_DEBUG=1 shows where.")
    return 2


def _invoke() -> int:
    """A command returns its exit code, or None for 0."""
    stdout: Any = sys.stdout
    if stdout is None:
        raise CannotJudge("Standard output is closed. Redirect it to a file instead.")
    stdout.reconfigure(errors="backslashreplace")
    try:
        with scopeguard.make_context("scopeguard", sys.argv[1:]) as context:
            code: int | None = scopeguard.invoke(context)
    except click.exceptions.Exit as done:
        code = done.exit_code
    stdout.flush()
    return code or 0
