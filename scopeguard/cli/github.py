"""`scopeguard github`."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from scopeguard.cli.output import say, show
from scopeguard.errors import CannotJudge
from scopeguard.gates.github.gate import run_gate
from scopeguard.gates.github.job import current_job
from scopeguard.gates.github.judging import Judged
from scopeguard.report import render
from scopeguard.report.markdown import plain

MAX_SUMMARIES = 15  # each may fill a comment, and GitHub drops a step summary past 1 MiB


@click.command("github")
@click.option("--task", metavar="NAME", help="Judge under one of the baseline's tasks.")
@click.option("--branches", default="", metavar="PATTERNS", help="Guard only these base branches.")
@click.option("--comment", default=True, metavar="BOOLEAN", help="Keep a comment up to date.")
@click.option("--fail-job", default=True, metavar="BOOLEAN", help="Exit 1 unless it is ready.")
def command(task: str | None, branches: str, comment: bool, fail_job: bool) -> int:
    """Judge the pull requests of a GitHub Actions event, and post the status `scopeguard`.

    The runner's environment names the repository, the event and the hosts. GITHUB_TOKEN is the
    token; SCOPEGUARD_READ_TOKEN, if set, reads teams and forks.
    """
    patterns = tuple(branches.replace(",", " ").split())
    job = current_job()._replace(task=task or None, branches=patterns, comment=comment)
    try:
        judged, failures = run_gate(job)
    except CannotJudge as failure:
        judged, failures = [], [failure]
    _show(judged)
    if failures:
        _append(
            "GITHUB_STEP_SUMMARY", f"### scopeguard: Could not judge\n\n{plain(str(failures[0]))}"
        )
        _append("GITHUB_OUTPUT", "verdict=error")
        raise CannotJudge(*(line for failure in failures for line in failure.args))
    if not judged:
        say(["Nothing to judge: no open pull request or merge group is at this commit."])
    verdict = judged[0].report.verdict if judged else "none"
    _append("GITHUB_OUTPUT", f"verdict={verdict}")
    return int(fail_job and verdict not in ("ready", "none"))


def _show(judged: Sequence[Judged]) -> None:
    for position, (pull, report, _, in_queue) in enumerate(judged):
        title = f"{'Queued pull' if in_queue else 'Pull'} request #{pull.number}"
        say([f"{title} into {pull.base_branch}"])
        show(render(report, "github"))
        if position < MAX_SUMMARIES:
            _append("GITHUB_STEP_SUMMARY", f"## {title}\n\n{render(report, 'markdown')}")


def _append(variable: str, text: str) -> None:
    """To one of the files through which a step talks to the runner."""
    if name := os.environ.get(variable):
        with Path(name).open("a", encoding="utf-8") as file:
            file.write(text + "\n")
