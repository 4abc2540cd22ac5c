"""One file a format. Each reads a Report and nothing else."""

from scopeguard.model import Report
from scopeguard.report.view import DEFAULT_VIEW, View

FORMATS = ("text", "json", "markdown", "sarif", "github", "gitlab")


def render(report: Report, format: str, view: View = DEFAULT_VIEW) -> str:
    """The text format holds colour codes, which the command line strips for a pipe."""
    # Only the format that is asked for is imported.
    match format:
        case "json":
            from scopeguard.report.json import as_json

            return as_json(report)
        case "markdown":
            from scopeguard.report.markdown import as_markdown

            return as_markdown(report, view)
        case "sarif":
            from scopeguard.report.sarif import as_sarif

            return as_sarif(report)
        case "github":
            from scopeguard.report.github import as_commands

            return as_commands(report, view)
        case "gitlab":
            from scopeguard.report.gitlab import as_code_quality

            return as_code_quality(report)
        case _:
            from scopeguard.report.text import as_text

            return as_text(report, view)
