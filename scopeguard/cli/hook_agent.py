"""`scopeguard hook claude`, and the other coding agents."""

import sys

import click

from scopeguard.agents.event import MAX_PAYLOAD_BYTES
from scopeguard.agents.respond import respond


@click.command("agent")
@click.option("--event", metavar="NAME", help="The agent's name for the event, if it sends none.")
@click.option(
    "--in-subdirectory", is_flag=True, help="Answer only if the session began below the root."
)
@click.pass_context
def command(context: click.Context, event: str | None, in_subdirectory: bool) -> int:
    """Answer one hook event, read as JSON from standard input, in the agent's own protocol.

    `scopeguard init --agent NAME` installs the hooks that call this.
    """
    stdin = sys.stdin.buffer
    if stdin.isatty():
        raise click.UsageError("An agent calls this, with an event on standard input.")
    payload = stdin.read(MAX_PAYLOAD_BYTES + 1)
    stdout, stderr, code = respond(str(context.info_name), payload, event, in_subdirectory)
    if stdout:
        click.echo(stdout)
    if stderr:
        click.echo(stderr, err=True)
    return code
