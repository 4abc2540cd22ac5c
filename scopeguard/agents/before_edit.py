"""Before an edit: judge the files as the edit would leave them."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from scopeguard.agents import wording
from scopeguard.agents.baseline import session_terms
from scopeguard.agents.blame import failing, worsened
from scopeguard.agents.event import Event
from scopeguard.agents.outcome import UNKNOWN, Outcome, on_disk, outcome_of
from scopeguard.agents.places import checkout_of, in_git_directory, real
from scopeguard.agents.replies import PASS, Answer
from scopeguard.agents.session import Memory, Session
from scopeguard.agents.starting_state import record_start
from scopeguard.agents.tools import changes_of
from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Patch, Reader
from scopeguard.git.proposal import Proposal
from scopeguard.git.repository import Repository
from scopeguard.git.trees import NOTHING, Entry
from scopeguard.model import Finding
from scopeguard.policy.protection import protection
from scopeguard.policy.terms import Policy

# These are often ignored, so no patch shows them, yet each can switch the hooks off.
_HOOK_SETTINGS = re.compile(
    r"(?i)\.(claude|codex|cursor|gemini|github/(copilot|hooks))/[^/]+\.(json|toml)"
)


def answer(event: Event) -> Answer:
    cwd = real(event.directories[0])
    home = checkout_of(cwd)
    findings = []
    # The agent's own checkout is always opened, as this may be the first we see of the session.
    by_checkout: dict[Path, Outcome] = defaultdict(dict, {home: {}} if home else {})
    for file, content in outcome_of(changes_of(event), cwd).items():
        if in_git_directory(file):
            findings.append(_git_file(file, cwd))
        elif root := checkout_of(file.parent, home):
            by_checkout[root][file] = content
    for root, outcome in by_checkout.items():
        with Repository(str(root)) as repo:
            reader = Reader(repo)
            memory = _memory(reader, Session(repo, event))
            if outcome:
                terms = session_terms(reader, memory)
                proposal = Proposal(reader, root, terms.baseline)
                findings += _Edit(reader, proposal, terms.policy, outcome).findings()
    if not findings:
        return PASS
    blocked = any(finding.level == "block" for finding in findings)
    return Answer("refuse" if blocked else "ask", wording.edit_held(findings, blocked))


def _memory(reader: Reader, session: Session) -> Memory | None:
    memory = session.recall()
    if memory is None:  # no session-start hook ran, so this is the earliest state we can know
        with suppress(CannotJudge, OSError):
            return record_start(reader, session, late=True)
    return memory


def _git_file(file: Path, cwd: Path) -> Finding:
    """No patch holds these files, yet they decide what git shows and which task applies."""
    name = (file.relative_to(cwd) if file.is_relative_to(cwd) else file).as_posix()
    if file.match("scopeguard/task.json") or file.match("scopeguard/sessions/*/*"):
        return Finding(
            "policy", "changed", "block", name, "This is scopeguard's record of the task.", ""
        )
    return Finding(
        "unsafe-path", "dangerous", "review", name, "This file is in git's own directory.", ""
    )


class _Edit:
    """One tool call's changes to one checkout."""

    def __init__(
        self, reader: Reader, proposal: Proposal, policy: Policy, outcome: Outcome
    ) -> None:
        self._reader, self._proposal, self._policy = reader, proposal, policy
        self._files = {proposal.name(file): file for file in outcome}
        self._contents = {path: outcome[file] for path, file in self._files.items()}
        self._unknown = {path for path, content in self._contents.items() if content is UNKNOWN}
        self._ignored: dict[str, bool] = {}
        # For a file that we know nothing of, only its path and its being new or not can count.
        for path in self._unknown:
            if proposal.old.entry(path) == NOTHING:
                self._contents[path] = b""

    def findings(self) -> list[Finding]:
        after = self._patch(self._contents)
        found = failing(after, self._policy) if after.touches else []
        if found:  # only now are the ignore rules worth reading
            protects = protection(self._policy).reaches_into
            self._ignored = self._proposal.ignored(list(self._files), protects)
            self._ignored |= dict.fromkeys(filter(_HOOK_SETTINGS.fullmatch, self._ignored), True)
        if self._ignored:
            after = self._patch(self._contents)
            found = failing(after, self._policy) if after.touches else []
        known = [finding for finding in found if self._is_known(finding)]
        by_path = _by_path([finding for finding in found if not self._is_known(finding)])
        if known:
            known = worsened(self._reader, self._policy, self._before(), after, known)
        return known + by_path

    def _is_known(self, finding: Finding) -> bool:
        return self._unknown.isdisjoint(cause.path for cause in finding.causes)

    def _before(self) -> Patch:
        """A directory or a link is taken to be as the baseline has it."""
        files = {
            path: on_disk(file)
            for path, file in self._files.items()
            if not (file.is_dir() or file.is_symlink())
        }
        return self._patch(files)

    def _patch(self, contents: dict[str, bytes | None]) -> Patch:
        visible: dict[str, Entry] = {}
        hidden: dict[str, Entry] = {}
        for path, content in contents.items():
            if path not in self._ignored:
                visible |= self._proposal.entries(path, content)
            elif self._ignored[path]:
                hidden |= self._proposal.entries(path, content)
        return self._proposal.patch(visible, hidden)


def _by_path(findings: list[Finding]) -> list[Finding]:
    """One for each rule and file, less what only the stand-in for unknown content caused."""
    kept = {
        (f.rule, f.path): f
        if f.rule == "scope"
        else f._replace(message=wording.BY_PATH, old=None, new=None)
        for f in findings
        if f.path and (f.rule, f.level) != ("policy", "block")
    }
    return list(kept.values())
