"""`scopeguard audit`."""

import sys
from itertools import islice
from pathlib import Path

import click

from scopeguard.cli.options import org_policy_option
from scopeguard.cli.output import say, show
from scopeguard.commands.audit.history import judge_all
from scopeguard.commands.audit.summary import summarise, summary_lines
from scopeguard.commands.bots import TASK_NAME, TASK_PATH, UPDATE_BOTS, task_text
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import UNSHALLOW, Revision, history, resolve, split_range
from scopeguard.policy.floor import read_floor, with_floor
from scopeguard.policy.load import (
    describe,
    file_policy,
    stored_policy,
    work_tree_policy,
    work_tree_tasks,
)
from scopeguard.policy.parse import parse_task
from scopeguard.policy.terms import Policy, Task
from scopeguard.report.escape import json_text
from scopeguard.rules.registry import RULES

DEFAULT_COMMITS = 200


@click.command("audit")
@click.argument("revisions", nargs=-1, metavar="[[FROM..]TO]")
@click.option(
    "--last",
    "-n",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Only the newest N commits.  [default: all of a range, else {DEFAULT_COMMITS}]",
)
@click.option("--format", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--policy", "policy_file", type=click.Path(path_type=Path), help="Try this policy.")
@org_policy_option
def command(
    revisions: tuple[str, ...],
    last: int | None,
    format: str,
    policy_file: Path | None,
    org_policy: Path | None,
) -> None:
    """Judge each first-parent commit under the work tree's policy, and count what it stops."""
    first, second = split_range(revisions)
    with Repository() as repo:
        reader, name = Reader(repo), second or first or "HEAD"
        tip, since = resolve(repo, name), resolve(repo, first) if first and second else None
        if policy_file:
            policy = file_policy(policy_file, policy_file.name, RULES)
        elif repo.work_tree:
            policy = work_tree_policy(repo.work_tree, RULES)
        else:
            policy = stored_policy(reader.snapshot(tip), describe(Revision(name, tip)), RULES)
        tasks = (
            work_tree_tasks(repo.work_tree, policy) if repo.work_tree and not policy_file else []
        )
        policy = with_floor(policy, read_floor(org_policy, RULES))
        # A first commit has no baseline to be judged against.
        line = (commit for commit in history(repo, tip, since, first_parent=True) if commit.parents)
        commits = list(islice(line, last or (None if since else DEFAULT_COMMITS)))
        with click.progressbar(
            judge_all(reader, policy, _with_bot_task(tasks, policy), commits),
            length=len(commits),
            label="Judging",
            file=sys.stderr,
            hidden=not sys.stderr.isatty(),
        ) as results:
            summary = summarise(list(results), policy)
    if format == "json":
        show(json_text(summary, indent=2) + "\n")
    else:
        has_bot_task = any(task.brief.name == TASK_NAME for task in tasks)
        say(summary_lines(summary, policy.origin, has_bot_task))
        say([UNSHALLOW] if repo.shallow else [])


def _with_bot_task(tasks: list[Task], policy: Policy) -> list[Task]:
    """The task that `init` would write is tried too, so that its worth is known beforehand."""
    if any(task.brief.name == TASK_NAME for task in tasks):
        return tasks
    return [*tasks, parse_task(TASK_NAME, TASK_PATH, task_text(UPDATE_BOTS, True).encode(), policy)]
