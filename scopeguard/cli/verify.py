"""`scopeguard verify`."""

import os
import signal
from pathlib import Path

import click

from scopeguard.cli.output import say
from scopeguard.commands.local import Terms, committed_range, patch_for
from scopeguard.errors import CannotJudge
from scopeguard.files import write_atomically
from scopeguard.git.patch import Patch, Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import reference
from scopeguard.judge import judge
from scopeguard.model import Report
from scopeguard.policy.terms import Policy
from scopeguard.verify.documents import as_text
from scopeguard.verify.plan import Plan
from scopeguard.verify.verify import conclusion, gather, require_checks, require_unprivileged
from scopeguard.verify.weigh import faults


@click.command("verify")
@click.argument("revisions", nargs=-1, metavar="[BASELINE[..CANDIDATE]]")
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write the evidence here."
)
@click.option(
    "--logs", type=click.Path(file_okay=False, path_type=Path), help="Keep each run's log here."
)
@click.option("--regression", is_flag=True, help="Also try the new tests on the baseline's code.")
@click.option("--task", metavar="NAME", help="Verify under one of the baseline's tasks.")
def command(
    revisions: tuple[str, ...],
    output: Path | None,
    logs: Path | None,
    regression: bool,
    task: str | None,
) -> int:
    """Run BASELINE's checks and tests on a temporary copy of CANDIDATE (by default HEAD).

    This runs the candidate's code with your rights. It is not a sandbox.
    """
    require_unprivileged()
    signal.signal(signal.SIGHUP, signal.default_int_handler)  # a closed terminal ends the checks
    if output and not output.resolve().parent.is_dir():
        raise CannotJudge(f"Cannot write {output}: its directory does not exist. Make it first.")
    with Repository() as repo:
        reader = Reader(repo)
        terms, patch = committed_range(reader, revisions, task)
        require_checks(terms.policy)
        plan = Plan(patch, terms.policy, _judged(reader, patch, terms.policy))
        if _leaves_work_out(reader, terms, patch):
            say(["The work tree has uncommitted changes. Only what is committed is verified."])
        if logs:
            logs.mkdir(parents=True, exist_ok=True)
        evidence = gather(plan, regression, logs, say)
        found = faults(evidence, plan)
    if output:
        write_atomically(output, as_text(evidence.as_document()))
    say(["", *(fault.sentence for fault in found), conclusion(plan, passed=not found)])
    return int(bool(found))


def _leaves_work_out(reader: Reader, terms: Terms, patch: Patch) -> bool:
    checked_out = reader.repo.work_tree and patch.candidate == reference(reader.repo, "HEAD")
    return bool(checked_out) and patch_for(reader, terms, None).new.tree != patch.new.tree


def _judged(reader: Reader, patch: Patch, policy: Policy) -> Report:
    """On GitHub, a change that a review has approved is not put back."""
    if not (os.environ.get("GITHUB_TOKEN") and os.environ.get("GITHUB_EVENT_PATH")):
        return judge(patch, policy)
    from scopeguard.gates.github.workflow import judge_with_reviews

    return judge_with_reviews(reader, patch, policy)
