"""`scopeguard init`."""

import click

from scopeguard.cli.hook import AGENTS
from scopeguard.cli.output import say
from scopeguard.commands.init import Signer, write_policy, write_tasks, write_workflows
from scopeguard.git.repository import Repository


@click.command("init")
@click.option("--github", is_flag=True, help="Write the workflows of the merge gate.")
@click.option("--action", metavar="OWNER/REPO@SHA", help="Where those workflows get scopeguard.")
@click.option(
    "--agent",
    "agents",
    multiple=True,
    type=click.Choice(list(AGENTS)),
    help="Add hooks to this agent's settings. Repeatable.",
)
@click.option("--signer", metavar="KEY", help="Enrol an SSH key, or key file, for `approve`.")
@click.option("--signer-name", metavar="@LOGIN", help="Whose key that is.")
def command(
    github: bool,
    action: str | None,
    agents: tuple[str, ...],
    signer: str | None,
    signer_name: str | None,
) -> None:
    """Write a policy, with the project's test command. What is there is kept."""
    if (action and not github) or (signer_name and not signer):
        raise click.UsageError("--action goes with --github, and --signer-name with --signer.")
    if github:
        from scopeguard.gates.github.origin import find_origin

        find_origin(action)  # if it refuses, nothing has been written
    with Repository() as repo:
        root = repo.require_work_tree()
        say(write_policy(repo, Signer(signer, signer_name) if signer else None, needs_check=github))
        say(write_tasks(repo))
    for agent in agents:
        from scopeguard.agents.install import install

        say(install(root, agent))
    if github:
        say(write_workflows(root, action))
