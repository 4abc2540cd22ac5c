"""`scopeguard doctor`."""

from pathlib import Path

import click

from scopeguard.agents.health import hook_problems
from scopeguard.cli.options import org_policy_option
from scopeguard.cli.output import say, show
from scopeguard.commands.doctor import diagnose
from scopeguard.gates.problem import Problem
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.model import count
from scopeguard.report.escape import json_text


@click.command("doctor")
@click.option("--format", type=click.Choice(["text", "json"]), default="text", show_default=True)
@org_policy_option
def command(format: str, org_policy: Path | None) -> int:
    """Say what keeps the gate from holding, or from opening, and how to mend it.

    With GH_TOKEN or GITHUB_TOKEN set, it also reads the repository's settings on GitHub. It
    changes nothing, and exits 1 if it finds a problem.
    """
    with Repository() as repo:
        found = list(diagnose(Reader(repo), org_policy))
        for hook in hook_problems(repo.work_tree) if repo.work_tree else ():
            found.append(Problem("agent-hook", hook.problem, hook.remedy))
    found.sort(key=lambda each: each.is_note)
    problems = sum(not each.is_note for each in found)
    if format == "json":
        document = {"version": 1, "problems": [each._asdict() for each in found]}
        show(json_text(document, indent=2) + "\n")
    else:
        for name, message, remedy, is_note in found:
            say([f"{'note' if is_note else 'problem'}  {name}", f"  {message}", f"  {remedy}", ""])
        say([f"Found {count(problems, 'problem') if problems else 'no problem'}."])
    return int(problems > 0)
