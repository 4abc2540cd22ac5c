"""`scopeguard hook pre-receive`."""

import re
import sys
from pathlib import Path

import click

from scopeguard.cli.options import org_policy_option
from scopeguard.cli.output import say, show
from scopeguard.gates.pre_receive import PushGate, parse_updates
from scopeguard.git.command import decode
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.policy.floor import read_floor
from scopeguard.report import render
from scopeguard.rules.registry import RULES


@click.command("pre-receive")
@click.option(
    "--branch",
    "branches",
    multiple=True,
    metavar="PATTERN",
    help="Guard these branches, not the default one; * is a wildcard. Repeatable.",
)
@org_policy_option
def command(branches: tuple[str, ...], org_policy: Path | None) -> int:
    """Judge a push to a guarded branch, under the policy of that branch's old tip."""
    for pattern in branches:
        if not pattern or re.search(r"[\s{},]|^origin/", pattern):
            raise click.UsageError("Give each --branch one name or pattern, as the server has it.")
    updates = parse_updates(decode(sys.stdin.buffer.read()))
    floor = read_floor(org_policy, RULES)
    refused = False
    with Repository() as repo:
        gate = PushGate(Reader(repo), branches, floor)
        for branch, accepted, remark, report in gate.guard(updates):
            refused |= not accepted
            say([f"scopeguard: {'accepted' if accepted else 'refused'} the push to {branch}"])
            if report and report.findings:
                show("\n" + render(report, "text"))
            say([remark] if remark else [])
    return int(refused)
