"""Which findings a pasted git command can undo."""

from pathlib import Path

from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Patch, Reader
from scopeguard.git.revisions import reference
from scopeguard.git.trees import NOTHING
from scopeguard.model import Report
from scopeguard.report.folding import fold
from scopeguard.report.view import View


def with_undo_commands(view: View, report: Report, reader: Reader, patch: Patch) -> View:
    """Says which paths a pasted command could put back without losing uncommitted work."""
    shown, _ = fold(finding for finding in report.findings if finding.fails)
    causes = [finding.causes[0] for finding in shown if finding.revertible]
    paths = {cause.path for cause in causes}
    if not paths or reader.repo.work_tree is None:
        return view
    view = view._replace(in_subdirectory=reader.repo.work_tree != Path.cwd())
    if patch.head is None or patch.head != reference(reader.repo, "HEAD"):
        return view
    from scopeguard.git.worktree import Checkout

    head = reader.snapshot(patch.head)
    # A merge can land a file under a name that the branch does not have.
    paths -= {cause.path for cause in causes if cause.new and head.entry(cause.path) == NOTHING}
    try:
        return view._replace(restorable=Checkout(head).committed(paths))
    except CannotJudge:  # a damaged index costs the commands, not the verdict
        return view
