"""The merge queue: a chain of commits on the base, with a temporary branch at each entry."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.gates.github.pulls import Pull
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import history


class QueuePlace(NamedTuple):
    """What the name of a queue branch says."""

    base_branch: str
    number: int


class QueueEntry(NamedTuple):
    number: int
    before: str
    after: str


def place_in_queue(branch: str) -> QueuePlace | None:
    found = re.fullmatch(r"(?:refs/heads/)?gh-readonly-queue/(.+)/pr-(\d+)-[0-9a-f]+", branch)
    return QueuePlace(found[1], int(found[2])) if found else None


def queued(tips: Mapping[str, str]) -> list[tuple[str, QueuePlace]]:
    """The commit and place of every entry of every queue."""
    return [(commit, place) for name, commit in tips.items() if (place := place_in_queue(name))]


def entries(
    repo: Repository, tips: Mapping[str, str], pulls: Sequence[Pull], base_branch: str, head: str
) -> list[QueueEntry]:
    """Every entry from the base's tip to `head`, since they all merge if `head` passes."""
    before = tips[base_branch]
    chain = list(history(repo, head, before, first_parent=True))[::-1]
    if not chain or chain[0].parents[:1] != (before,):
        raise CannotJudge(f"This merge group is no longer ahead of {base_branch}. Queue it again.")
    places = [(commit, p.number) for commit, p in queued(tips) if p.base_branch == base_branch]
    heads = [(pull.head, pull.number) for pull in pulls if pull.trunk == base_branch]
    found = []
    for commit in chain:  # an entry that is merged by rebasing spans several
        named = [number for tip, number in places if tip == commit.id]
        # Where an entry's branch is gone, its merge commit still shows whose it is.
        if numbers := named or [number for tip, number in heads if tip in commit.parents[1:]]:
            found += [QueueEntry(number, before, commit.id) for number in numbers]
            before = commit.id
    return found
