"""A session's baseline and policy: those of `scopeguard diff`, less the agent's own commits."""

from scopeguard.agents.session import Memory, Session
from scopeguard.commands.local import Terms, terms_for
from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Reader
from scopeguard.git.reflog import before_local_commits
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import Revision, is_ancestor
from scopeguard.policy.parse import defaults
from scopeguard.policy.started import started_file
from scopeguard.rules.registry import RULES


def usable_memory(repo: Repository, session: Session) -> Memory | None:
    """None also if the commits that it names are gone."""
    memory = session.recall()
    commits = filter(None, [memory.baseline, memory.head]) if memory else ()
    return memory if all(map(repo.has, commits)) else None


def session_terms(reader: Reader, memory: Memory | None) -> Terms:
    try:
        terms = terms_for(reader, None)
    except CannotJudge:
        if started_file(reader.repo.git_dir).exists():
            raise
        # With no default branch, the place where the session began serves as well.
        return terms_for(reader, (memory and memory.head) or "HEAD")
    tip = terms.baseline.commit
    if memory is None or tip is None or tip == memory.baseline:
        return terms
    # From an older baseline, the tests written since would look like the agent's own.
    if memory.baseline and not terms.started and is_ancestor(reader.repo, tip, memory.baseline):
        return terms_for(reader, memory.baseline)
    # The baseline moved on. What was fetched stands, but this session's commits cannot vouch
    # for themselves.
    trusted = before_local_commits(reader.repo, tip, memory.head)
    if trusted == tip:
        return terms
    if trusted is None:
        earlier = Terms(Revision("HEAD", None), defaults(RULES), None)
    else:
        earlier = terms_for(reader, trusted)
    keeps_policy = terms.started or earlier.policy.broken
    return terms._replace(baseline=earlier.baseline) if keeps_policy else earlier
