"""Names to commits, and the history between commits."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import pygit2
from pygit2.enums import SortMode

from scopeguard.errors import CannotJudge
from scopeguard.git.command import decode
from scopeguard.git.opening import LIBGIT2_ERRORS
from scopeguard.git.repository import EMPTY_TREE, Repository

_DEFAULT_BASELINES = {
    "refs/remotes/origin/HEAD": "origin/HEAD",
    "refs/heads/main": "main",
    "refs/heads/master": "master",
    "refs/remotes/origin/main": "origin/main",
    "refs/remotes/origin/master": "origin/master",
}
UNSHALLOW = "This is a shallow clone; get the rest with: git fetch --unshallow"


class Revision(NamedTuple):
    name: str  # as the caller spelt it
    commit: str | None  # None before the first commit


class Commit(NamedTuple):
    id: str
    tree: str
    parents: tuple[str, ...]
    message: str
    author: str


def split_range(words: tuple[str, ...]) -> tuple[str | None, str | None]:
    """The baseline and candidate in `A..B`, `A...B`, `A B`, `A` or nothing."""
    sides = re.split(r"\.\.\.?", words[0]) if len(words) == 1 else list(words)
    if len(sides) > 2:
        raise CannotJudge(f"Too many revisions in '{' '.join(words)}'. Give a range: main..HEAD")
    if "" in sides:
        # Git would fill in HEAD, so an unset variable could yield an empty diff and a pass.
        raise CannotJudge(f"One side of '{' '.join(words)}' is empty. Name both: main..HEAD")
    baseline, candidate = [*sides, None, None][:2]
    return baseline, candidate


def reference(repo: Repository, name: str) -> str | None:
    """The commit at exactly this ref, if there is such a ref."""
    try:
        target = repo.libgit2.references[name].resolve().target
    except (KeyError, ValueError):
        return None
    return _peel(repo, str(target), name)


def resolve(repo: Repository, text: str) -> str:
    """The commit that `text` names. A name that could mean two commits is refused."""
    name, steps = re.split(r"(?=[~^]|@\{|\Z)", text, maxsplit=1)
    if re.fullmatch(r"[0-9a-fA-F]{40}", name):
        return _peel(repo, text, text)
    meanings = _meanings(repo, "HEAD" if name in ("@", "") else name)
    if len(set(meanings.values())) > 1:
        choices = " and ".join(meanings)
        raise CannotJudge(f"'{name}' is ambiguous: it matches {choices}. Use one of those names.")
    if meanings and not steps.startswith("@"):
        return _peel(repo, next(iter(meanings.values())) + steps, text)
    if not meanings and name.startswith("refs/"):  # git would let a tag of that name answer
        raise _unknown(repo, text)
    # Rarer spellings, such as FETCH_HEAD, @{upstream} and `git describe` names.
    answer = repo.git("rev-parse", "-q", "--verify", "--end-of-options", text, accept=(0, 1, 128))
    return _peel(repo, answer.decode().strip(), text)


def _meanings(repo: Repository, name: str) -> dict[str, str]:
    if name == "HEAD" or name.startswith("refs/"):
        refs = [name]
    else:
        places = ("refs", "refs/heads", "refs/tags", "refs/remotes")
        refs = [*(f"{place}/{name}" for place in places), f"refs/remotes/{name}/HEAD"]
    found = {ref: commit for ref in refs if (commit := reference(repo, ref))}
    # A CI checkout often has no local branch, and a pushed tag must not answer for it.
    remote = f"refs/remotes/origin/{name}"
    if list(found) == [f"refs/tags/{name}"] and (commit := reference(repo, remote)):
        found[remote] = commit
    if re.fullmatch(r"[0-9a-fA-F]{4,39}", name):
        try:
            commit = str(repo.libgit2[name].peel(pygit2.Commit).id)
        except LIBGIT2_ERRORS:
            return found
        found[commit] = commit
    return found


def _peel(repo: Repository, spec: str, text: str) -> str:
    try:
        return str(repo.libgit2.revparse_single(spec).peel(pygit2.Commit).id)
    except LIBGIT2_ERRORS as error:
        raise _unknown(repo, text) from error


def _unknown(repo: Repository, text: str) -> CannotJudge:
    lines = [f"Unknown revision '{text}': it names no readable commit here."]
    if reference(repo, f"refs/remotes/origin/{text}"):
        return CannotJudge(*lines, f"Did you mean origin/{text}?")
    lines.append("Check the spelling, or get it with: git fetch origin BRANCH:BRANCH")
    return CannotJudge(*lines, *([UNSHALLOW] if repo.shallow else []))


def default_baseline(repo: Repository) -> Revision:
    for ref, name in _DEFAULT_BASELINES.items():
        if commit := reference(repo, ref):
            return Revision(name, commit)
    if reference(repo, "HEAD") is None:
        return Revision("HEAD", None)
    raise CannotJudge(
        "There is no origin/HEAD, main or master to use as the baseline.",
        "Name one (scopeguard diff BRANCH), or run: git remote set-head origin --auto",
    )


def read_commit(repo: Repository, oid: str) -> Commit:
    with _reading_history():
        return _as_commit(repo.libgit2[oid].peel(pygit2.Commit))


def _as_commit(commit: pygit2.Commit) -> Commit:
    message = commit.raw_message.decode(errors="replace")
    parents = tuple(map(str, commit.parent_ids))
    author = commit.author.raw_name.decode(errors="replace")
    return Commit(str(commit.id), str(commit.tree_id), parents, message, author)


def tree_of(repo: Repository, commit: str | None) -> str:
    return read_commit(repo, commit).tree if commit else EMPTY_TREE


def is_ancestor(repo: Repository, ancestor: str, commit: str) -> bool:
    with _reading_history():
        return ancestor == commit or repo.libgit2.descendant_of(commit, ancestor)


def merge_base(repo: Repository, one: str, other: str) -> str | None:
    with _reading_history():
        base = repo.libgit2.merge_base(one, other)
    return str(base) if base else None


def history(
    repo: Repository, tip: str, since: str | None = None, first_parent: bool = False
) -> Iterator[Commit]:
    """The commits of `since..tip`, children before their parents."""
    with _reading_history():
        # One line of parents needs no sorting, so it can be read lazily.
        order = SortMode.NONE if first_parent else SortMode.TOPOLOGICAL
        walker = repo.libgit2.walk(tip, order)
        if first_parent:
            walker.simplify_first_parent()
        if since:
            walker.hide(since)
        yield from map(_as_commit, walker)


@contextmanager
def _reading_history() -> Iterator[None]:
    try:
        yield
    except LIBGIT2_ERRORS as error:
        cause = f"A commit is missing or corrupt ({error})."
        raise CannotJudge(f"{cause} Find it with: git fsck") from error


def current_branch(repo: Repository) -> str | None:
    """The full name of the branch that HEAD is on, born or not; None if it is detached."""
    return decode(repo.git("symbolic-ref", "--quiet", "HEAD", accept=(0, 1))).strip() or None


def final_name(repo: Repository, ref: str) -> str:
    """The ref at the end of a chain of symbolic refs."""
    if not ref.startswith("refs/heads/"):
        return ref
    return decode(repo.git("symbolic-ref", "--quiet", ref, accept=(0, 1))).strip() or ref
