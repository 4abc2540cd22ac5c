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
@click.option(
    "--install", is_flag=True, help="Write the hook, with these options. Never overwrites."
)
def command(branches: tuple[str, ...], org_policy: Path | None, install: bool) -> int:
    """Judge a push to a guarded branch, under the policy of that branch's old tip."""
    for pattern in branches:
        if not pattern or re.search(r"[\s{},]|^origin/", pattern):
            raise click.UsageError("Give each --branch one name or pattern, as the server has it.")
    floor = read_floor(org_policy, RULES)
    if install:
        _install(branches, org_policy)
        return 0
    updates = parse_updates(decode(sys.stdin.buffer.read()))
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


def _install(branches: tuple[str, ...], org_policy: Path | None) -> None:
    from scopeguard.gates.server_hook import install_hook  # no push needs it

    options = [f"--branch={pattern}" for pattern in branches]
    options += [f"--org-policy={org_policy.absolute()}"] if org_policy else []
    with Repository() as repo:
        say([install_hook(repo, options)])
