"""One file a format. Each has `render(report) -> str`, and reads a Report and nothing else."""

from importlib import import_module

from scopeguard.model import Report

FORMATS = ("text", "json", "markdown", "sarif", "github", "gitlab")


def render(report: Report, format: str) -> str:
    """The text format holds colour codes, which the command line strips for a pipe."""
    text: str = import_module(f"{__name__}.{format}").render(report)
    return text
