"""`scopeguard start`."""

import click

from scopeguard.cli.output import say
from scopeguard.errors import CannotJudge
from scopeguard.files import write_atomically
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import Revision, current_branch, resolve
from scopeguard.policy.load import describe, stored_policy
from scopeguard.policy.relative import from_root
from scopeguard.policy.started import Start, Started, one_at_a_time, read_started, started_file
from scopeguard.rules.registry import RULES


@click.command("start")
@click.argument("baseline", required=False)
@click.option("--intent", metavar="TEXT", help="What the job is for.")
@click.option("--allow", multiple=True, metavar="PATTERN", help="What it may touch. Repeatable.")
@click.option("--exclude", multiple=True, metavar="TEXT", help="What it must not do, in prose.")
@click.option("--task", metavar="NAME", help="Take the scope from one of the baseline's tasks.")
@click.option("--clear", is_flag=True, help="Drop the started task.")
def command(
    baseline: str | None,
    intent: str | None,
    allow: tuple[str, ...],
    exclude: tuple[str, ...],
    task: str | None,
    clear: bool,
) -> None:
    """Pin BASELINE (by default HEAD) and a scope, for `diff` and the agent hooks.

    A second start on the same branch changes the scope and keeps the baseline. Packets record
    every start. Patterns are relative to the current directory; /x starts at the root.
    """
    if clear and (baseline or intent or allow or exclude or task):
        raise click.UsageError("--clear takes no other option.")
    if not (clear or task or (intent and allow)):
        raise click.UsageError("Give --intent and --allow, or --task NAME.")
    with Repository() as repo, one_at_a_time(repo.git_dir):
        file = started_file(repo.git_dir)
        if clear:
            say(["Dropped the started task." if file.exists() else "No task was started."])
            file.unlink(missing_ok=True)
            return
        allow = tuple(from_root(pattern, repo.work_tree) for pattern in allow)
        started = _next(repo, baseline, Start(task, intent, exclude, allow))
        snapshot = Reader(repo).snapshot(started.baseline)
        at = describe(Revision(started.baseline, started.baseline))
        policy = started.starts[-1].narrowing(stored_policy(snapshot, at, RULES), snapshot)
        write_atomically(file, started.as_text())
    assert policy.task is not None
    scopes = [", ".join(p.text for p in scope.patterns) or "nothing" for scope in policy.scopes]
    say([f"Started: {policy.task.intent}", *(f"Allowed: {scope}" for scope in scopes)])
    if len(started.starts) > 1:
        say([f"Baseline: {at}. This start is on record; for a new job, first run with --clear."])
    else:
        say([f"Baseline: {at}. `scopeguard diff` now judges your work against it."])


def _next(repo: Repository, baseline: str | None, start: Start) -> Started:
    if baseline == "":
        raise CannotJudge("The baseline is empty. Name a revision, or leave it out for HEAD.")
    branch, earlier = current_branch(repo), read_started(repo.git_dir)
    if earlier is None or earlier.branch != branch:
        return Started(resolve(repo, baseline or "HEAD"), branch, (start,))
    commit = resolve(repo, baseline) if baseline else earlier.baseline
    return Started(commit, branch, (*earlier.starts, start))
