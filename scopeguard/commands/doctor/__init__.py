"""What keeps a repository's gate from holding, or from opening."""

from collections.abc import Iterator
from pathlib import Path

from scopeguard.commands.doctor.gates import gate_problems
from scopeguard.commands.doctor.owners import owner_problems
from scopeguard.commands.doctor.policy import policy_problems
from scopeguard.gates.problem import Problem
from scopeguard.git.patch import Reader
from scopeguard.git.revisions import Revision, reference
from scopeguard.policy.floor import read_floor, with_floor
from scopeguard.policy.load import stored_policy, stored_task, task_names
from scopeguard.policy.source import InvalidPolicy
from scopeguard.rules.registry import RULES


def diagnose(reader: Reader, org_policy: Path | None) -> Iterator[Problem]:
    """Of the work tree, where a gate is set up; on a server, of the default branch."""
    head = Revision("HEAD", reference(reader.repo, "HEAD"))
    if reader.repo.work_tree:
        files = reader.work_tree(head, lambda _: False).new
    else:
        files = reader.snapshot(head.commit)
    try:
        policy = stored_policy(files, head.name, RULES)
        for name in task_names(files):
            stored_task(files, name, policy)
    except InvalidPolicy as error:
        yield Problem(
            "broken-policy", str(error), "Mend it: until then, the gate stops everything."
        )
        return
    policy = with_floor(policy, read_floor(org_policy, RULES))
    yield from policy_problems(reader, files, policy)
    yield from owner_problems(reader, files, policy)
    yield from gate_problems(reader.repo, files, policy)
