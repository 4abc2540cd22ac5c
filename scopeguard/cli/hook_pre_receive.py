"""`scopeguard hook pre-receive`."""

import re
import sys

import click

from scopeguard.cli.output import say, show
from scopeguard.gates.pre_receive import Server, parse_updates
from scopeguard.git.command import decode
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.report import render


@click.command("pre-receive")
@click.option(
    "--branch",
    "branches",
    multiple=True,
    metavar="PATTERN",
    help="Guard these branches, not the default one; * is a wildcard. Repeatable.",
)
def command(branches: tuple[str, ...]) -> int:
    """Judge a push to a guarded branch, under the policy of that branch's old tip."""
    for pattern in branches:
        if not pattern or re.search(r"[\s{},]|^origin/", pattern):
            raise click.UsageError("Give each --branch one name or pattern, as the server has it.")
    updates = parse_updates(decode(sys.stdin.buffer.read()))
    refused = False
    with Repository() as repo:
        for branch, accepted, remark, report in Server(Reader(repo), branches).guard(updates):
            refused |= not accepted
            say([f"scopeguard: {'accepted' if accepted else 'refused'} the push to {branch}"])
            if report and report.findings:
                show("\n" + render(report, "text"))
            say([remark] if remark else [])
    return int(refused)
