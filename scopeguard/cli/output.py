"""Printing, with colour only for a terminal that wants it."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress

import click

from scopeguard.report.escape import printable


def show(text: str) -> None:
    """Text that is already escaped, and may hold colour codes."""
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    click.echo(text, nl=False, color=colour and os.environ.get("TERM") != "dumb")


def terminal_columns() -> int | None:
    return (
        os.get_terminal_size(sys.stdout.fileno()).columns or None if sys.stdout.isatty() else None
    )


def say(lines: Iterable[str]) -> None:
    """Lines that may hold users' text."""
    show("".join(printable(line) + "\n" for line in lines))


def complain(first: str, *rest: str) -> None:
    lines = [f"scopeguard: {printable(first)}", *(f"  {printable(line)}" for line in rest)]
    with suppress(OSError):  # with nowhere to write, the exit code still tells
        click.echo("\n".join(lines), err=True)
