"""`scopeguard explain`."""

import os
from pathlib import Path

import click

from scopeguard.cli.output import say, show
from scopeguard.commands.explain import explain_path, overview, unmatched_patterns
from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.git.worktree import Checkout
from scopeguard.policy.load import work_tree_policy, work_tree_tasks
from scopeguard.policy.source import shipped
from scopeguard.rules.registry import RULES


@click.command("explain")
@click.argument("paths", nargs=-1)
@click.option(
    "--schema",
    type=click.Choice(["policy", "task"]),
    is_flag=False,
    flag_value="policy",
    help="Print the JSON Schema of a policy or a task, for editors.",
)
def command(paths: tuple[str, ...], schema: str | None) -> None:
    """Check the work tree's policy and tasks, and say which rule and line covers each path."""
    if schema:
        show(shipped(f"{schema}.schema.json").decode())
        return
    with Repository() as repo:
        root = repo.require_work_tree()
        policy = work_tree_policy(root, RULES)
        tasks = work_tree_tasks(root, policy)
        reader = Reader(repo)
        for word in paths:
            path = _from_root(word, root)
            directory = word.endswith("/") or Path(word).is_dir() or Path(word).is_symlink()
            say([path, *(f"  {line}" for line in explain_path(reader, policy, path, directory))])
        tracked = Checkout(reader.snapshot(None)).tracked() if policy.id or tasks else []
    if not paths:
        say([f"{policy.origin} is valid." if policy.id else "No policy: the defaults apply."])
        say(
            [*overview(policy), *(f"Task {task.brief.name}: {task.brief.intent}" for task in tasks)]
        )
    say(unmatched_patterns(policy, tasks, tracked))


def _from_root(word: str, root: Path) -> str:
    place = Path(os.path.normpath(Path.cwd() / word))
    if not place.is_relative_to(root):
        place = place.parent.resolve() / place.name
    if not place.is_relative_to(root) or place == root:
        raise CannotJudge(f"'{word}' is not a path inside the repository.")
    return place.relative_to(root).as_posix()
