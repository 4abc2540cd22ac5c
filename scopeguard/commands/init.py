"""`init`: writes the policy, and whatever else was asked for. What is already there is kept."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from scopeguard.approvals.signatures import bare_key, public_key
from scopeguard.commands.bots import write_bot_task
from scopeguard.files import write_atomically
from scopeguard.git.command import git, records
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import history, reference
from scopeguard.policy.enrol import with_signer
from scopeguard.policy.load import work_tree_policy
from scopeguard.policy.source import shipped
from scopeguard.policy.terms import POLICY_PATH, Policy
from scopeguard.rules.registry import RULES
from scopeguard.verify.toolchains import suggestions
from scopeguard.verify.toolchains.project import ProjectLayout, SuggestedCheck

_COMMITS_SEARCHED = 300  # for update bots


class Signer(NamedTuple):
    key: str  # the key itself, or its file
    name: str | None


def write_policy(repo: Repository, signer: Signer | None, needs_check: bool) -> Iterator[str]:
    """Gives lines for the user. A policy that is there gains a check only if `needs_check`."""
    root = repo.require_work_tree()
    file, policy = root / POLICY_PATH, work_tree_policy(root, RULES)
    old = file.read_bytes().decode() if file.exists() else None
    new = shipped("starter.toml").decode() if old is None else old
    found = [] if policy.checks else suggestions(_project(root))
    adds_checks = bool(found) and (old is None or needs_check)
    if adds_checks:
        new = _appended(new, _tables(found))
    unsigned = new
    if signer:
        name = f"@{signer.name.lstrip('@')}" if signer.name else _likely_name(repo, policy)
        is_literal = re.match(r"\S+ AAAA", signer.key)
        key = bare_key(signer.key) if is_literal else public_key(Path(signer.key).expanduser())
        new = with_signer(new, name, key, RULES)
    if new != old:
        file.parent.mkdir(exist_ok=True)
        write_atomically(file, new)

    yield f"{'Wrote' if old is None else 'Kept' if new == old else 'Updated'} {POLICY_PATH}."
    if adds_checks:
        yield f"`scopeguard verify` will run: {', '.join(each.runner for each in found)}."
    elif found:
        yield "It has no check for `scopeguard verify` to run. Add this:"
        yield from textwrap.indent(_tables(found), "  ").splitlines()
    elif not policy.checks:
        yield "Found no test command. To use `scopeguard verify`, add a [check.unit] to it."
    if new != unsigned:
        yield f"Enrolled {name}. The key must be one no agent can use: a passphrase, or hardware."
    if new != old:
        yield "The policy takes effect once it is merged. Try it on history: scopeguard audit"


def write_tasks(repo: Repository) -> list[str]:
    head = reference(repo, "HEAD")
    commits = islice(history(repo, head), _COMMITS_SEARCHED) if head else ()
    return write_bot_task(repo.require_work_tree(), {commit.author for commit in commits})


def write_workflows(root: Path, action: str | None) -> list[str]:
    from scopeguard.gates.github.setup import install  # most runs never need it

    steps = "".join(each.steps for each in suggestions(_project(root)))
    return install(root, work_tree_policy(root, RULES), action, textwrap.indent(steps, " " * 6))


def _project(root: Path) -> ProjectLayout:
    listed = git("ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=str(root))
    return ProjectLayout(root, records(listed))


def _tables(found: Sequence[SuggestedCheck]) -> str:
    lines = ["# What `scopeguard verify` runs, on a copy of each patch."]
    for runner, check, _ in found:
        lines.append(f"[check.{runner if len(found) > 1 else 'unit'}]")
        keys = {"borrow": check.borrow, "env": check.env, "setup": check.setup, "run": check.run}
        lines += [*(f"{key} = {_toml(value)}" for key, value in keys.items() if value), ""]
    return "\n".join(lines)


def _toml(value: str | Sequence[str]) -> str:
    lines = value.splitlines() if isinstance(value, str) else []
    if len(lines) > 1 and "'''" not in value and all(map(str.isprintable, lines)):
        return "\n".join(["'''", *lines, "'''"])
    return json.dumps(value, ensure_ascii=False)


def _appended(text: str, tables: str) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    ended = text if text.endswith("\n") or not text else text + newline
    return ended + f"\n{tables}".replace("\n", newline)


def _likely_name(repo: Repository, policy: Policy) -> str:
    """A signer approves only what they own, so an owner with no key yet comes first."""
    for owner in policy.owners:
        if re.fullmatch(r"@[^/]+", owner) and owner not in policy.signers:
            return owner
    settings = repo.settings(r"^(github\.user|user\.email)$")
    email = settings.get("user.email", "")
    login = settings.get("github.user") or email.split("@")[0].split("+")[-1]
    return f"@{login}" if re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]*", login) else "@maintainer"
