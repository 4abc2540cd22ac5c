"""`scopeguard hook pre-receive`."""

import sys

import click

from scopeguard.cli.output import say, show
from scopeguard.gates.pre_receive import guard, parse_updates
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
    if not all(pattern.strip() for pattern in branches):
        raise click.UsageError("--branch needs a name or a pattern.")
    updates = parse_updates(decode(sys.stdin.buffer.read()))
    refused = False
    with Repository() as repo:
        for branch, accepted, detail in guard(Reader(repo), updates, branches):
            refused |= not accepted
            say([f"scopeguard: {'accepted' if accepted else 'refused'} the push to {branch}"])
            if isinstance(detail, str):
                say([detail])
            elif detail.findings:
                show("\n" + render(detail, "text"))
                if detail.verdict == "needs-approval":
                    words = f"{detail.baseline_name}..HEAD --key FILE"
                    say([f"An enrolled signer can approve it: scopeguard approve {words}"])
    return int(refused)
