"""The baseline's tasks that apply to a pull request, and whether they may widen its scope."""

from fnmatch import fnmatchcase
from itertools import pairwise

from scopeguard.gates.github.history import History, NoRecords
from scopeguard.gates.github.pulls import Pull
from scopeguard.git.merge import landing_tree
from scopeguard.git.patch import Patch
from scopeguard.git.snapshot import Snapshot
from scopeguard.policy.load import stored_task, task_names
from scopeguard.policy.source import InvalidPolicy
from scopeguard.policy.terms import Policy


def under_tasks(
    policy: Policy, home: Snapshot, named: str | None, pull: Pull, history: History, patch: Patch
) -> tuple[Policy, list[str]]:
    """The policy under every task that applies, with notices. `home` is where the policy lives."""
    if policy.broken:
        return policy, []
    try:
        names = dict.fromkeys([*task_names(home), *([named] if named else [])])
        tasks = [stored_task(home, name, policy) for name in names]
    except InvalidPolicy as error:
        # A task that cannot be read might apply, so only its repair can be judged.
        return policy._replace(broken=error.args), []

    applied, notices = [], []
    for name, task in zip(names, tasks, strict=True):
        by_author = pull.author in (f"@{each.lstrip('@').lower()}" for each in task.authors)
        by_branch = any(fnmatchcase(pull.head_branch, pattern) for pattern in task.branches)
        if not (name == named or by_author or by_branch):
            continue
        widens = bool(task.unprotect or task.waive)
        may_widen = name == named or (
            by_author and widens and _only_the_authors_work(pull, history, patch)
        )
        if widens and not may_widen:
            notices.append(
                f"Task {name} does not lift protection here: "
                "GitHub does not vouch that one of its authors made every push, all on this base."
            )
        policy = policy.under(task, may_widen)
        applied.append(name)
    if len(applied) > 1:
        notices.append(f"These tasks all apply: {', '.join(applied)}.")
    return policy, notices


def _only_the_authors_work(pull: Pull, history: History, patch: Patch) -> bool:
    """Whether the log runs unbroken from the branch's creation to its head, all by the author."""
    pushes, baseline = history.pushes, patch.baseline.commit
    if not pushes or not baseline or pushes[0].before or pushes[-1].after != pull.head:
        return False
    return (
        all(push.by == pull.author for push in pushes)
        and all(one.after == following.before for one, following in pairwise(pushes))
        # An entry of the merge queue could hold more than this pull request.
        and patch.new.tree == landing_tree(patch.new.trees, baseline, pull.head)
        and not _had_another_base(history)
    )


def _had_another_base(history: History) -> bool:
    """Asked to rebase, a bot pushes whatever its base holds. With no record, it may have had."""
    try:
        return bool(history.retargets)
    except NoRecords:
        return True
