"""`scopeguard approve`."""

import os
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click

from scopeguard.approvals.coverage import grants_for
from scopeguard.approvals.signatures import bare_key, public_key, signed_trailer
from scopeguard.approvals.tally import awaits
from scopeguard.cli.options import org_policy_option
from scopeguard.cli.output import say, show, terminal_columns
from scopeguard.commands.local import terms_for
from scopeguard.errors import CannotJudge
from scopeguard.git.command import git
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import reference, resolve, split_range
from scopeguard.judge import judge
from scopeguard.model import Approval, Finding, Report, count
from scopeguard.policy.terms import Policy
from scopeguard.report import render
from scopeguard.report.escape import printable
from scopeguard.report.view import View
from scopeguard.verify.recorded import with_missing_tests

MAX_REASON = 500
_LISTED_IN_COMMIT = 20


@click.command("approve")
@click.argument("revisions", nargs=-1, metavar="[BASELINE[..HEAD]]")
@click.option("--key", required=True, type=click.Path(path_type=Path), help="Your SSH key.")
@click.option("--reason", default="", metavar="TEXT", help="Why. It is signed, and shown.")
@click.option("--task", metavar="NAME", help="Judge under one of the baseline's tasks.")
@click.option(
    "--evidence",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also sign the tests that this record misses. Default: the last `verify` of the patch.",
)
@org_policy_option
@click.option("--force-push", is_flag=True, help="HEAD will replace BASELINE, not merge into it.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before signing.")
def command(
    revisions: tuple[str, ...],
    key: Path,
    reason: str,
    task: str | None,
    evidence: Path | None,
    org_policy: Path | None,
    force_push: bool,
    yes: bool,
) -> int:
    """Sign the open findings that you own, in an empty commit on the current branch.

    Exits 0 if that leaves the range ready, and 1 if findings stay open.
    """
    reason = " ".join(reason.split())
    if len(reason) > MAX_REASON:
        raise click.UsageError(f"--reason takes at most {MAX_REASON} characters.")
    baseline, candidate = split_range(revisions)
    with Repository() as repo:
        reader, head = Reader(repo), resolve(repo, candidate or "HEAD")
        repo.require_work_tree()
        if head != reference(repo, "HEAD"):
            raise CannotJudge(f"The approval is committed on HEAD. First check out {candidate}.")
        # No gate sees a started task.
        terms = terms_for(reader, baseline, task, use_started=False, org_policy=org_policy)
        patch_to = partial(reader.replacing if force_push else reader.merging, terms.baseline)
        patch = patch_to(head)
        policy = with_missing_tests(patch, terms.policy, evidence)
        report = judge(patch, policy)
        view = View(folded=False, columns=terminal_columns())
        show(render(report, "text", view) + "\n")
        if report.verdict == "ready":
            say(["There is nothing to approve."])
            return 0
        awaited = {
            name: [finding for finding in report.findings if awaits(name, finding, terms.policy)]
            for name in _signers(terms.policy, key)
        }
        signer, mine = max(awaited.items(), key=lambda item: len(item[1]))
        if mine and report.baseline:
            if len(mine) < sum(finding.fails for finding in report.findings):
                say(["Of these, you can sign:", *(f"  {line}" for line in _named(mine))])
            question = f"Sign {count(len(mine), 'finding')} as {signer}?"
            if sys.stdin.isatty() and not yes and not click.confirm(question):
                say(["Nothing was signed."])
                return 1
            approval = Approval(signer, report.baseline, grants_for(mine), reason)
            _commit(repo, mine, approval, signed_trailer(approval, key))
            say([f"Signed {count(len(mine), 'finding')} as {signer}. Push this branch as usual."])
            report = judge(patch_to(resolve(repo, "HEAD")), policy, excerpts=False)
    say(_what_is_left(report, signer))
    return int(report.verdict != "ready")


def _what_is_left(report: Report, signer: str) -> Iterator[str]:
    failing = [finding for finding in report.findings if finding.fails]
    blocked = sum(finding.level == "block" for finding in failing)
    short = sum(any(signer in quorum.given for quorum in f.quorums) for f in failing)
    if blocked:
        yield f"{count(blocked, 'finding')} at level block cannot be approved: change the patch."
    if short:
        yield f"Another owner must also approve {count(short, 'finding')}."
    if others := len(failing) - blocked - short:
        yield f"{signer} does not own {count(others, 'finding')}; ask the owners named above."


def _named(findings: Sequence[Finding]) -> list[str]:
    lines = []
    for finding in findings:
        subject = f" ({finding.subject})" if finding.subject else ""
        lines.append(f"{finding.label}: {finding.path or 'the whole patch'}{subject}")
    return lines


def _signers(policy: Policy, key: Path) -> list[str]:
    public = public_key(key)
    if names := [name for name, enrolled in policy.signers.items() if bare_key(enrolled) == public]:
        return names
    raise CannotJudge(
        f"{key} is not among the [signers] of the baseline's policy ({policy.origin}).",
        "Enrol it with `scopeguard init --signer KEY`, and get that change merged first.",
    )


def _commit(repo: Repository, signed: Sequence[Finding], approval: Approval, trailer: str) -> None:
    lines = list(dict.fromkeys(map(printable, _named(signed))))
    if len(lines) > _LISTED_IN_COMMIT:
        lines[_LISTED_IN_COMMIT:] = [f"and {len(lines) - _LISTED_IN_COMMIT:,} more"]
    if approval.reason:
        lines[:0] = [f"Reason: {printable(approval.reason)}", ""]
    subject = f"Approve {count(len(signed), 'finding')} as {approval.by}"
    git(
        # --only leaves what is staged out of the commit.
        *("commit", "--quiet", "--allow-empty", "--only", "--cleanup=verbatim", "--file=-"),
        cwd=repo.directory,
        stdin="\n".join([subject, "", *lines, "", trailer, ""]).encode(),
        config={"core.hooksPath": os.devnull},  # hooks may be the candidate's code
    )
