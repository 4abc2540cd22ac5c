"""`scopeguard diff`."""

from pathlib import Path

import click

from scopeguard.cli.options import org_policy_option
from scopeguard.cli.output import show, terminal_columns
from scopeguard.commands.local import is_checked_out, patch_for, terms_for
from scopeguard.commands.undo import with_undo_commands
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import split_range
from scopeguard.judge import judge
from scopeguard.report import FORMATS, render
from scopeguard.report.view import View

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("diff")
@click.argument("revisions", nargs=-1, metavar="[BASELINE[..CANDIDATE]]")
@click.option("--staged", "--cached", is_flag=True, help="Judge the index, not the work tree.")
@click.option("--format", type=click.Choice(FORMATS), default="text", show_default=True)
@click.option("--all", "unfolded", is_flag=True, help="Show every finding; fold none.")
@click.option("--allow", multiple=True, metavar="PATTERN", help="Narrow the scope. Repeatable.")
@click.option("--task", metavar="NAME", help="Judge under one of the baseline's tasks.")
@click.option("--policy", type=FILE, help="Use this policy, which you vouch for.")
@org_policy_option
@click.option("--evidence", type=FILE, help="Check this record from `scopeguard verify`.")
@click.option("--packet", type=FILE, help="Also write a hand-off packet. Never overwrites.")
@click.option("--decision", multiple=True, metavar="TEXT", help="An open question for the packet.")
def command(
    revisions: tuple[str, ...],
    staged: bool,
    format: str,
    unfolded: bool,
    allow: tuple[str, ...],
    task: str | None,
    policy: Path | None,
    org_policy: Path | None,
    evidence: Path | None,
    packet: Path | None,
    decision: tuple[str, ...],
) -> int:
    """Judge what merging CANDIDATE into BASELINE would change, under BASELINE's policy.

    With no candidate, the work tree is judged. With no baseline, it is the started task's,
    else the git setting scopeguard.baseline, else the first that exists of origin/HEAD, main,
    master, origin/main and origin/master.
    """
    if decision and not packet:
        raise click.UsageError("--decision is recorded in a packet. Add --packet FILE.")
    baseline, candidate = split_range(revisions)
    with Repository() as repo:
        reader = Reader(repo)
        use_started = is_checked_out(repo, candidate)
        terms = terms_for(reader, baseline, task, allow, policy, use_started, org_policy)
        patch = patch_for(reader, terms, candidate, staged)
        if evidence or packet:
            from scopeguard.packets.packet import Claims, hand_off  # most runs never need it

            starts = terms.started.starts if terms.started else ()
            claims = Claims(task, allow, starts, policy is not None, decision)
            report = hand_off(reader, patch, terms.policy, claims, evidence, packet)
        else:
            report = judge(patch, terms.policy)
        view = View(folded=not unfolded, columns=terminal_columns())
        if format == "text":
            view = with_undo_commands(view, report, reader, patch)
        show(render(report, format, view))
    return int(report.verdict != "ready")
