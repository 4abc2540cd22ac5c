"""`scopeguard audit`."""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import click

from scopeguard.cli.output import say, show
from scopeguard.commands.audit import judge_all, summarise
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import UNSHALLOW, Revision, history, resolve, split_range
from scopeguard.policy.load import describe, file_policy, stored_policy, work_tree_policy
from scopeguard.report.escape import json_text
from scopeguard.report.words import count
from scopeguard.rules.registry import RULES

DEFAULT_COMMITS = 200
_PATHS_SHOWN = 5
_COMMITS_SHOWN = 5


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
def command(
    revisions: tuple[str, ...], last: int | None, format: str, policy_file: Path | None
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
        # A first commit has no baseline to be judged against.
        line = (commit for commit in history(repo, tip, since, first_parent=True) if commit.parents)
        commits = list(islice(line, last or (None if since else DEFAULT_COMMITS)))
        with click.progressbar(
            judge_all(reader, policy, commits),
            length=len(commits),
            label="Judging",
            file=sys.stderr,
            hidden=not sys.stderr.isatty(),
        ) as results:
            summary = summarise(results)
    if format == "json":
        show(json_text(summary, indent=2) + "\n")
    else:
        say([*_lines(summary, policy.origin), *([UNSHALLOW] if repo.shallow else [])])


def _lines(summary: dict[str, Any], origin: str) -> Iterator[str]:
    total, verdicts = summary["judged"], summary["verdicts"]

    def share(number: int) -> str:
        return f"{number:,} ({number / max(total, 1):.0%})"

    for rule, found in summary["rules"].items():
        yield f"{rule}: {share(found['commits'])}"
        for path, number in islice(found["paths"].items(), _PATHS_SHOWN):
            yield f"  {number:>5,}  {path}"
        if len(found["paths"]) > _PATHS_SHOWN:
            yield f"         and {count(len(found['paths']) - _PATHS_SHOWN, 'other path')}"
        yield ""
    stopped = [each for each in summary["commits"] if each["verdict"] != "ready"]
    if stopped:
        yield "Most recently stopped:"
        for each in stopped[:_COMMITS_SHOWN]:
            why = each["error"] or ", ".join(each["stopped_by"])
            yield f"  {each['commit'][:7]}  {each['subject'][:60]}  ({why})"
        yield ""
    parts = [f"{share(verdicts['needs-approval'])} would have needed approval"]
    parts += [f"{share(verdicts['blocked'])} been blocked"] if verdicts["blocked"] else []
    parts += [f"{share(verdicts['error'])} could not be judged"] if verdicts["error"] else []
    yield f"Of {count(total, 'commit')}, {', '.join(parts)}. Policy: {origin}."
