"""One tool call's changes to one checkout, judged before they are made."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from scopeguard.agents import wording
from scopeguard.agents.compare import Findings, approved_by_user
from scopeguard.agents.edits.outcome import INEXACT, STAND_INS, Outcome, on_disk
from scopeguard.agents.session import Session
from scopeguard.git.patch import Patch
from scopeguard.git.proposal import Proposal
from scopeguard.git.trees import NOTHING, Entry
from scopeguard.model import Excerpt, Finding
from scopeguard.policy.protection import protection
from scopeguard.policy.terms import Policy

# These are often ignored, so no patch shows them, yet each can switch the hooks off.
_HOOK_SETTINGS = re.compile(
    r"(?i)\.(claude|codex|cursor|gemini|opencode|github/(copilot|hooks))/[^/]+\.(jsonc?|toml)"
    r"|\.opencode/plugins?/[^/]+|opencode\.jsonc?"
)

Contents = dict[str, bytes | None]


class Objections(NamedTuple):
    findings: list[Finding]
    fingerprints: list[str]  # what the user approves by letting the edit through
    inexact: list[str]  # protected files that the edit does not fit

    def extend(self, other: "Objections") -> None:
        self.findings.extend(other.findings)
        self.fingerprints.extend(other.fingerprints)
        self.inexact.extend(other.inexact)


class ProposedEdit:
    def __init__(self, proposal: Proposal, policy: Policy, outcome: Outcome) -> None:
        self._proposal, self._policy = proposal, policy
        self._files = {proposal.name(file): file for file in outcome}
        self._contents = {path: outcome[file] for path, file in self._files.items()}
        self._unknown = {path: c for path, c in self._contents.items() if c in STAND_INS}
        self._ignored: dict[str, bool] = {}
        # For a file that we know nothing of, only its being new or not can count.
        for path in self._unknown:
            if proposal.old.entry(path) == NOTHING:
                self._contents[path] = b""

    def judge(self, session: Session) -> Objections:
        found = self._findings(self._contents)
        if found:  # only now are the ignore rules worth reading
            self._ignored = self._ignored_paths()
        if self._ignored:
            found = self._findings(self._contents)
        known = found.where(self._is_known)
        new = self._new(known, session) if known else known
        unseen = _without_content([f for f in found.values if not self._is_known(f)])
        inexact = list(filter(self._is_inexact, unseen))
        asked = set(new.fingerprints)
        return Objections(
            new.values + [finding for finding in unseen if finding not in inexact],
            [mark for mark in known.fingerprints if mark in asked],
            sorted({cause.path for finding in inexact for cause in finding.causes}),
        )

    def _new(self, after: Findings, session: Session) -> Findings:
        """Less what the files have now, had when the session began, or the user has approved."""
        now = {path: on_disk(file) for path, file in self._files.items() if _is_plain(file)}
        # `after` was judged, so under a broken policy it is a repair, which `now` need not be.
        before = Findings.of(self._patch(now), self._policy._replace(broken=()))
        settled = Counter(session.found_at_start()) | approved_by_user(session)
        new = after.without(Counter(before.fingerprints) | settled)
        undone = {
            path
            for path, content in now.items()
            if before and self._proposal.only_undoes(path, content, self._contents[path])
        }
        subjects = {_subject(finding) for finding in before.values if finding.path in undone}
        return self._not_moved(new.where(lambda finding: _subject(finding) not in subjects))

    def _not_moved(self, new: Findings) -> Findings:
        """What this edit removes may stand in another file by now, as when tests are moved."""
        if not any(finding.kind == "removed" for finding in new.values):
            return new
        tree = self._proposal.work_tree(protection(self._policy).reaches_into)
        whole = Findings.of(self._patch(self._contents, tree), self._policy._replace(broken=()))
        still_open = {(finding.rule, finding.path) for finding in whole.values}
        return new.where(lambda f: f.kind != "removed" or (f.rule, f.path) in still_open)

    def _is_known(self, finding: Finding) -> bool:
        return self._unknown.keys().isdisjoint(cause.path for cause in finding.causes)

    def _is_inexact(self, finding: Finding) -> bool:
        """Whether an edit that fits the file might be free of this finding."""
        stand_ins = {self._unknown.get(cause.path) for cause in finding.causes}
        return INEXACT in stand_ins and finding.rule != "scope"

    def _ignored_paths(self) -> dict[str, bool]:
        ignored = self._proposal.ignored(list(self._files), protection(self._policy).reaches_into)
        return ignored | dict.fromkeys(filter(_HOOK_SETTINGS.fullmatch, ignored), True)

    def _findings(self, contents: Contents) -> Findings:
        patch = self._patch(contents)
        return Findings() if patch.is_empty else Findings.of(patch, self._policy)

    def _patch(self, contents: Contents, tree: str | None = None) -> Patch:
        visible: dict[str, Entry] = {}
        hidden: dict[str, Entry] = {}
        for path, content in contents.items():
            if path not in self._ignored:
                visible |= self._proposal.entries(path, content)
            elif self._ignored[path]:
                hidden |= self._proposal.entries(path, content)
        return self._proposal.patch(visible, hidden, tree)


def _is_plain(file: Path) -> bool:
    """A directory or a link is taken to be as the baseline has it."""
    return not (file.is_dir() or file.is_symlink())


def _subject(finding: Finding) -> tuple[str | None, ...]:
    return finding.rule, finding.kind, finding.path, finding.subject


def _without_content(findings: list[Finding]) -> list[Finding]:
    """One for each rule and file, less what only the stand-in for unknown content caused."""
    kept = {}
    for finding in findings:
        if finding.path and finding.label != "policy.broken":
            message = finding.message if finding.rule == "scope" else wording.UNKNOWN_RESULT
            bare = finding._replace(message=message, old=None, new=None, excerpt=Excerpt())
            kept[finding.rule, finding.path] = bare
    return list(kept.values())
