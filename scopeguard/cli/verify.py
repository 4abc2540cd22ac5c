"""`scopeguard verify`."""

import os
import signal
from functools import partial
from pathlib import Path

import click

from scopeguard.cli.options import org_policy_option
from scopeguard.cli.output import say
from scopeguard.commands.local import Terms, is_checked_out, patch_for, terms_for
from scopeguard.errors import CannotJudge
from scopeguard.files import write_atomically
from scopeguard.git.patch import Patch, Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import reference, split_range
from scopeguard.judge import judge
from scopeguard.model import Report
from scopeguard.policy.terms import Policy
from scopeguard.verify import refusals, wording
from scopeguard.verify.documents import as_text
from scopeguard.verify.gather import Options, gather
from scopeguard.verify.plan import Plan
from scopeguard.verify.recorded import assess
from scopeguard.verify.regression import SHOWS_A_CHANGE, new_tests
from scopeguard.verify.saved import save_evidence


@click.command("verify")
@click.argument("revisions", nargs=-1, metavar="[BASELINE[..CANDIDATE]]")
@click.option("--staged", "--cached", is_flag=True, help="Verify the index, not the work tree.")
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write the evidence here."
)
@click.option(
    "--logs", type=click.Path(file_okay=False, path_type=Path), help="Keep each run's log here."
)
@click.option("--regression", is_flag=True, help="Also try the new tests on the baseline's code.")
@click.option("--require-regression", is_flag=True, help="Fail unless one of them fails there.")
@click.option("--fresh", is_flag=True, help="Run the baseline even if its run is saved.")
@click.option("--task", metavar="NAME", help="Verify under one of the baseline's tasks.")
@org_policy_option
def command(
    revisions: tuple[str, ...],
    staged: bool,
    output: Path | None,
    logs: Path | None,
    regression: bool,
    require_regression: bool,
    fresh: bool,
    task: str | None,
    org_policy: Path | None,
) -> int:
    """Run BASELINE's checks and tests on a temporary copy of CANDIDATE.

    With no candidate, the work tree is verified, as `diff` judges it. This runs the candidate's
    code with your rights. It is not a sandbox.
    """
    refusals.require_unprivileged()
    signal.signal(signal.SIGHUP, signal.default_int_handler)  # a closed terminal ends the checks
    if output and not output.resolve().parent.is_dir():
        raise CannotJudge(f"Cannot write {output}: its directory does not exist. Make it first.")
    options = Options(regression or require_regression, fresh, logs)
    baseline, candidate = split_range(revisions)
    with Repository() as repo:
        reader, own = Reader(repo), is_checked_out(repo, candidate)
        terms = terms_for(reader, baseline, task, use_started=own, org_policy=org_policy)
        refusals.require_checks(terms.policy, with_reports=require_regression)
        patch = _patch(reader, terms, candidate, staged)
        refusals.require_whole(patch)
        plan = Plan(patch, terms.policy, _judged(reader, patch, terms.policy))
        if logs:
            logs.mkdir(parents=True, exist_ok=True)
        say(wording.opening(plan))
        evidence = gather(plan, options, say)
        if output:
            write_atomically(output, as_text(evidence.as_document()))
        assessment = assess(evidence, plan, partial(_judged, reader))
        if any(fault.kind == "missing" for fault in assessment.open):
            save_evidence(repo, evidence)
        passed = not assessment.open
        if options.regression:
            tests = new_tests(evidence, plan)
            say(wording.regression(tests))
        say(["", *wording.result(assessment)])
        if require_regression and not any(each in SHOWS_A_CHANGE for each in tests.values()):
            say(["No new test fails on the baseline's code, and --require-regression needs one."])
            passed = False
        say([wording.conclusion(plan, passed)])
    return int(not passed)


def _patch(reader: Reader, terms: Terms, candidate: str | None, staged: bool) -> Patch:
    """Work that is all committed is verified as its commit."""
    patch, head = patch_for(reader, terms, candidate, staged), reference(reader.repo, "HEAD")
    if patch.candidate is None and head:
        at_head = patch_for(reader, terms, head)
        return at_head if at_head.new.tree == patch.new.tree and not patch.unreadable else patch
    is_head = reader.repo.work_tree and head and patch.candidate == head
    if is_head and patch_for(reader, terms, None).new.tree != patch.new.tree:
        say(["The work tree has uncommitted changes. Only what is committed is verified."])
    return patch


def _judged(reader: Reader, patch: Patch, policy: Policy) -> Report:
    """On GitHub, the pull request's reviews count as approvals."""
    if not (os.environ.get("GITHUB_TOKEN") and os.environ.get("GITHUB_EVENT_PATH")):
        return judge(patch, policy)
    from scopeguard.gates.github.workflow import judge_with_reviews

    return judge_with_reviews(reader, patch, policy)
