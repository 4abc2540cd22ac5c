"""`scopeguard github`."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from scopeguard.cli.options import org_policy_option
from scopeguard.cli.output import say, show
from scopeguard.errors import CannotJudge
from scopeguard.gates.github.followup import FollowUp
from scopeguard.gates.github.gate import GateRun
from scopeguard.gates.github.job import current_job
from scopeguard.gates.github.judging import JudgedPull, worst_first
from scopeguard.report import render
from scopeguard.report.markdown import plain

MAX_SUMMARIES = 15  # each may fill a comment, and GitHub drops a step summary past 1 MiB


@click.command("github")
@click.option("--task", metavar="NAME", help="Judge under one of the baseline's tasks.")
@click.option("--branches", default="", metavar="PATTERNS", help="Guard only these base branches.")
@click.option("--comment", default=True, metavar="BOOLEAN", help="Keep a comment up to date.")
@click.option("--fail-job", default=True, metavar="BOOLEAN", help="Exit 1 unless it is ready.")
@org_policy_option
def command(
    task: str | None, branches: str, comment: bool, fail_job: bool, org_policy: Path | None
) -> int:
    """Judge the pull requests of a GitHub Actions event, and post the status `scopeguard`.

    The runner's environment names the repository, the event and the hosts. GITHUB_TOKEN is the
    token; SCOPEGUARD_READ_TOKEN, if set, reads teams and forks.
    """
    patterns = tuple(branches.replace(",", " ").split())
    job = current_job()._replace(
        task=task or None, branches=patterns, comment=comment, org_policy=org_policy
    )
    run = GateRun(job)
    try:
        run.run()
    finally:
        _append("GITHUB_OUTPUT", f"unsettled={' '.join(run.unsettled) or 'none'}")
    judged = worst_first(run.judged)
    _show(judged)
    say(FollowUp(job).run(judged))
    if run.failures:
        first = plain(str(run.failures[0]))
        _append("GITHUB_STEP_SUMMARY", f"### scopeguard: Could not judge\n\n{first}")
        _append("GITHUB_OUTPUT", "verdict=error")
        raise CannotJudge(*dict.fromkeys(line for each in run.failures for line in each.args))
    if not judged:
        say(["Nothing to judge: no open pull request or merge group is at this commit."])
    _append("GITHUB_OUTPUT", f"verdict={judged[0].report.verdict if judged else 'none'}")
    return int(fail_job and not all(each.passes for each in judged))


def _show(judged: Sequence[JudgedPull]) -> None:
    for position, each in enumerate(judged):
        title = f"{'Queued pull' if each.in_queue else 'Pull'} request #{each.pull.number}"
        say([f"{title} into {each.pull.base_branch}"])
        show(render(each.report, "github"))
        if position < MAX_SUMMARIES:
            markdown = render(each.report, "markdown", each.view)
            _append("GITHUB_STEP_SUMMARY", f"## {title}\n\n{markdown}")


def _append(variable: str, text: str) -> None:
    """To one of the files through which a step talks to the runner."""
    if name := os.environ.get(variable):
        with Path(name).open("a", encoding="utf-8") as file:
            file.write(text + "\n")
