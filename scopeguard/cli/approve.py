"""`scopeguard approve`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from scopeguard.approvals.coverage import grants_for, owns
from scopeguard.approvals.signatures import bare_key, public_key, signed_trailer
from scopeguard.cli.output import say, show
from scopeguard.commands.local import terms_for
from scopeguard.errors import CannotJudge
from scopeguard.git.command import git
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import reference, resolve, split_range
from scopeguard.judge import judge
from scopeguard.model import Approval, Finding
from scopeguard.policy.terms import Policy
from scopeguard.report import render
from scopeguard.report.escape import printable
from scopeguard.report.words import count

_LISTED_IN_COMMIT = 20


@click.command("approve")
@click.argument("revisions", nargs=-1, metavar="[BASELINE[..HEAD]]")
@click.option("--key", required=True, type=click.Path(path_type=Path), help="Your SSH key.")
@click.option("--task", metavar="NAME", help="Judge under one of the baseline's tasks.")
@click.option("--force-push", is_flag=True, help="HEAD will replace BASELINE, not merge into it.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before signing.")
def command(
    revisions: tuple[str, ...], key: Path, task: str | None, force_push: bool, yes: bool
) -> int:
    """Sign the open findings that you own, in an empty commit on the current branch.

    Exits 0 if that leaves the range ready, and 1 if findings stay open.
    """
    baseline, candidate = split_range(revisions)
    with Repository() as repo:
        reader, head = Reader(repo), resolve(repo, candidate or "HEAD")
        repo.require_work_tree()
        if head != reference(repo, "HEAD"):
            raise CannotJudge(f"The approval is committed on HEAD. First check out {candidate}.")
        terms = terms_for(reader, baseline, task, use_started=False)  # as a gate will judge it
        patch = (reader.replacing if force_push else reader.merging)(terms.baseline, head)
        report = judge(patch, terms.policy)
        show(render(report, "text") + "\n")
        failing = [finding for finding in report.findings if finding.fails]
        if not failing:
            say(["There is nothing to approve."])
            return 0
        owned = {
            name: [f for f in failing if f.level == "review" and owns(name, f)]
            for name in _signers(terms.policy, key)
        }
        signer, mine = max(owned.items(), key=lambda item: len(item[1]))
        if mine and report.baseline:
            if sys.stdin.isatty() and not yes:
                question = f"Sign {count(len(mine), 'finding')} as {signer}?"
                if not click.confirm(question):
                    say(["Nothing was signed."])
                    return 1
            trailer = signed_trailer(Approval(signer, report.baseline, grants_for(mine)), key)
            _commit(repo, mine, signer, trailer)
            say([f"Signed {count(len(mine), 'finding')} as {signer}. Push this branch as usual."])
    blocked = sum(finding.level == "block" for finding in failing)
    if blocked:
        say([f"{count(blocked, 'finding')} at level block cannot be approved: change the patch."])
    if others := len(failing) - len(mine) - blocked:
        say([f"{signer} does not own {count(others, 'finding')}; ask the owners named above."])
    return int(len(mine) < len(failing))


def _signers(policy: Policy, key: Path) -> list[str]:
    public = public_key(key)
    if names := [name for name, enrolled in policy.signers.items() if bare_key(enrolled) == public]:
        return names
    raise CannotJudge(
        f"{key} is not among the [signers] of the baseline's policy ({policy.origin}).",
        "Enrol it with `scopeguard init --signer KEY`, and get that change merged first.",
    )


def _commit(repo: Repository, findings: Sequence[Finding], signer: str, trailer: str) -> None:
    lines = list(dict.fromkeys(printable(f"{f.rule}: {f.path or f.message}") for f in findings))
    if len(lines) > _LISTED_IN_COMMIT:
        lines[_LISTED_IN_COMMIT:] = [f"and {len(lines) - _LISTED_IN_COMMIT:,} more"]
    subject = f"Approve {count(len(findings), 'finding')} as {signer}"
    git(
        # --only leaves what is staged out of the commit.
        *("commit", "--quiet", "--allow-empty", "--only", "--cleanup=verbatim", "--file=-"),
        cwd=repo.directory,
        stdin="\n".join([subject, "", *lines, "", trailer, ""]).encode(),
        config={"core.hooksPath": os.devnull},  # hooks may be the candidate's code
    )
