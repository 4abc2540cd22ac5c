"""What a policy seems to say, and does not do."""

from collections.abc import Iterator, Sequence

from scopeguard.commands.local import usual_baseline
from scopeguard.errors import CannotJudge
from scopeguard.gates.problem import Problem
from scopeguard.git.patch import Reader
from scopeguard.git.snapshot import Snapshot
from scopeguard.patterns import Matcher
from scopeguard.policy.floor import enforced_part
from scopeguard.policy.protection import protection
from scopeguard.policy.terms import DIRECTORY, POLICY_PATH, Policy


def policy_problems(reader: Reader, files: Snapshot, policy: Policy) -> Iterator[Problem]:
    paths = sorted(path for path, _ in files.trees.files(files.tree))
    for path in paths:
        if path.endswith(f"/{POLICY_PATH}"):
            directory = path.removesuffix(POLICY_PATH)
            yield Problem(
                "nested-policy",
                f"{path} is ignored: only the policy at the root is read.",
                f"Move its terms into {POLICY_PATH}, as a group with paths under {directory}.",
            )
    yield from _cancelled_keys(policy, paths)
    if not policy.checks:
        yield Problem(
            "no-check",
            "The policy has no check, so nothing runs the baseline's tests on a patch's code.",
            f"Add a [check.NAME] to {POLICY_PATH}, for `scopeguard verify`.",
        )
    if enforced_part(policy):
        message = "This is a trial: a gate says what it would have stopped, and lets it in."
        yield Problem("trial", message, "To end it, remove enforce = false.", is_note=True)
    if reader.repo.work_tree:
        yield from _unmerged(reader, files)


def _cancelled_keys(policy: Policy, paths: Sequence[str]) -> Iterator[Problem]:
    """Only the policy's own keys: an exception is the way to give up built-in ones."""
    for name, group in policy.groups.items():
        own = [pattern for pattern, _ in group.keys if pattern.source == POLICY_PATH]
        keyed = Matcher({name: own}).restricted(paths) if own else []
        for path in (path for path, has_keys in zip(paths, keyed, strict=False) if has_keys):
            cover = protection(policy).covers(path).get(name)
            if cover and cover.excepted:
                yield Problem(
                    "cancelled-keys",
                    f"No key of {path} is protected by {name}: "
                    f"{policy.cite(cover.pattern, path)} excepts the whole file.",
                    "Remove the exception, or move the keys to a group of their own.",
                )


def _unmerged(reader: Reader, files: Snapshot) -> Iterator[Problem]:
    try:
        baseline = usual_baseline(reader.repo)
    except CannotJudge as error:
        yield Problem("no-baseline", str(error), "Run: git config scopeguard.baseline BRANCH")
        return
    if reader.snapshot(baseline.commit).entry(DIRECTORY) != files.entry(DIRECTORY):
        message = f"{DIRECTORY}/ here differs from that of {baseline.name}, which is what judges."
        yield Problem("unmerged-policy", message, "Merge the change.", is_note=True)
