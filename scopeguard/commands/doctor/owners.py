"""Whether anyone can give the approvals that the policy asks for."""

from collections.abc import Iterator
from itertools import islice

from scopeguard.approvals.codeowners import CodeOwners
from scopeguard.approvals.owners import floor_quorum, stated_quorum
from scopeguard.approvals.tally import identity, is_among, may_sign
from scopeguard.commands.bots import is_bot
from scopeguard.gates.github.requirements import workflow_path
from scopeguard.gates.problem import Problem
from scopeguard.git.patch import Reader
from scopeguard.git.revisions import history, reference
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import Quorum, count
from scopeguard.policy.terms import Policy

_RECENT_COMMITS = 200
_ENROL = "Enrol a key, and merge that first: scopeguard init --signer KEY.pub --signer-name {}"


def owner_problems(reader: Reader, files: Snapshot, policy: Policy) -> Iterator[Problem]:
    has_reviews = reader.repo.work_tree is not None and bool(files.read(workflow_path("gate")))
    rules = [rule for rule in policy.rules if policy.is_on(rule)]
    stated = [stated_quorum(policy, rule) for rule in rules]
    quorums = [quorum for quorum in stated if quorum.owners]
    if unnamed := [quorum for quorum in stated if not quorum.owners]:
        code_owners, needed = CodeOwners(files), max(quorum.needed for quorum in unnamed)
        yield from _doubts(code_owners)
        owned = [line for line in code_owners.lines if line.owners and not line.optional]
        quorums += [Quorum(line.owners, max(line.needed, needed)) for line in owned]
        if not any(line.glob in ("*", "**", "/**") for line in owned):
            quorums.append(Quorum((), needed))
    if floor := policy.floor:
        quorums += filter(None, (floor_quorum(floor, rule) for rule in policy.rules))

    is_alone = len(_recent_authors(reader)) <= 1
    problems = (_shortfall(q, policy, has_reviews, is_alone) for q in dict.fromkeys(quorums))
    yield from dict.fromkeys(filter(None, problems))
    for signer in policy.signers:
        if not any(is_among(signer, quorum.owners) for quorum in quorums):
            message = f"{signer} has a key, but is named as the owner of nothing."
            yield Problem("idle-signer", message, "Name them in owners.", is_note=True)
    teams = sorted({owner for quorum in quorums for owner in quorum.owners if "/" in owner})
    if teams and has_reviews:
        yield Problem(
            "team-owners",
            f"The job's own token cannot see who is in {', '.join(teams)}.",
            "If it is not set, add the secret SCOPEGUARD_READ_TOKEN, with Members: read.",
            is_note=True,
        )


def _doubts(code_owners: CodeOwners) -> Iterator[Problem]:
    for number in dict.fromkeys(code_owners.doubts):
        yield Problem(
            "codeowners-doubt",
            f"{code_owners.path}:{number} cannot be read in full. It keeps its paths, and only "
            "the owners that can be read may approve.",
            "Write each owner as @login, @org/team or an address, and close each [section].",
        )


def _shortfall(quorum: Quorum, policy: Policy, has_reviews: bool, is_alone: bool) -> Problem | None:
    signers = {
        identity(name, policy)
        for name in policy.signers
        if is_among(name, quorum.owners) and may_sign(name, quorum, policy)
    }
    logins = [owner for owner in quorum.owners if owner[0] == "@" and owner[1:2] != "@"]
    has_team = any("/" in owner for owner in logins)
    has_reviewers = has_team or not (quorum.owners or is_alone)
    if len(signers) >= quorum.needed or (has_reviews and has_reviewers):
        return None
    who = ", ".join(quorum.owners)
    among = f" among {who}" if who else ""
    enrol = _ENROL.format(next((name for name in logins if "/" not in name), "@LOGIN"))
    if quorum.owners and not has_team and len(logins) < quorum.needed:
        message = f"{count(quorum.needed, 'approval')} can never come from {who}."
        remedy = "Name more owners by @login, or lower approvals. A role or address cannot approve."
        return Problem("too-few-owners", message, remedy)
    if not has_reviews:
        message = (
            f"With no gate on GitHub, only a signature approves. That takes "
            f"{count(quorum.needed, 'signer')}{among}, and the policy enrols {len(signers)}."
        )
        return Problem("no-signer", message, enrol)
    # Nobody can review their own pull request, so with no owner to spare, its author must sign.
    if len(logins) <= quorum.needed and len(signers) < max(len(logins), 1):
        who = ", ".join(logins) or "A lone maintainer"
        message = f"{who} cannot review their own pull request, and nobody else can approve it."
        return Problem("no-signer", message, enrol)
    return None


def _recent_authors(reader: Reader) -> set[str]:
    head = reference(reader.repo, "HEAD")
    commits = islice(history(reader.repo, head, first_parent=True), _RECENT_COMMITS) if head else ()
    return {commit.author for commit in commits if not is_bot(commit.author)}
