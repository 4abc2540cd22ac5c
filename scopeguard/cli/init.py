"""`scopeguard init`."""

import re
from pathlib import Path

import click

from scopeguard.approvals.signatures import bare_key, public_key
from scopeguard.cli.hook import AGENTS
from scopeguard.cli.output import say
from scopeguard.files import write_atomically
from scopeguard.git.repository import Repository
from scopeguard.policy.enrol import with_signer
from scopeguard.policy.load import work_tree_policy
from scopeguard.policy.source import shipped
from scopeguard.policy.terms import POLICY_PATH, Policy
from scopeguard.rules.registry import RULES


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
    """Write a short, commented policy. Whatever is already there is kept."""
    if (action and not github) or (signer_name and not signer):
        raise click.UsageError("--action goes with --github, and --signer-name with --signer.")
    if github:
        from scopeguard.gates.github.origin import find_origin

        find_origin(action)  # if it refuses, nothing has been written
    with Repository() as repo:
        root = repo.require_work_tree()
        file, policy = root / POLICY_PATH, work_tree_policy(root, RULES)
        old = file.read_bytes().decode() if file.exists() else None
        new = shipped("starter.toml").decode() if old is None else old
        if signer:
            name = f"@{signer_name.lstrip('@')}" if signer_name else _likely_name(repo, policy)
            is_literal = re.match(r"\S+ AAAA", signer)
            key = bare_key(signer) if is_literal else public_key(Path(signer).expanduser())
            new = with_signer(new, name, key, RULES)

    if new != old:
        file.parent.mkdir(exist_ok=True)
        write_atomically(file, new)
    say([f"{'Wrote' if old is None else 'Kept' if new == old else 'Updated'} {POLICY_PATH}."])
    if signer and new != old:
        say([f"Enrolled {name}. The key must be one no agent can use: a passphrase, or hardware."])
    for agent in agents:
        from scopeguard.agents.install import install as install_hooks

        say(install_hooks(root, agent))
    if github:
        from scopeguard.gates.github.setup import install as install_workflows

        say(install_workflows(root, policy, action))
    if new != old:
        say(["The policy takes effect once it is merged. Try it on history: scopeguard audit"])


def _likely_name(repo: Repository, policy: Policy) -> str:
    """A signer approves only what they own, so an owner with no key yet comes first."""
    for owner in policy.owners:
        if re.fullmatch(r"@[^/]+", owner) and owner not in policy.signers:
            return owner
    git = repo.settings(r"^(github\.user|user\.email)$")
    login = git.get("github.user") or git.get("user.email", "").split("@")[0].split("+")[-1]
    return f"@{login}" if re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]*", login) else "@maintainer"
