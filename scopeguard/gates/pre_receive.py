"""The gate on a git server: which pushed refs are guarded, and what judges each."""

import glob
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from scopeguard.errors import CannotJudge
from scopeguard.git.patch import Patch, Reader
from scopeguard.git.revisions import Revision, current_branch, final_name, is_ancestor, reference
from scopeguard.judge import judge
from scopeguard.model import Report
from scopeguard.patterns import fold
from scopeguard.policy.assemble import branch_policy
from scopeguard.policy.floor import TRIAL, enforced_part, with_floor
from scopeguard.policy.terms import DIRECTORY, POLICY_PATH, Policy, is_policy_path
from scopeguard.rules.registry import RULES

_HEADS = "refs/heads/"
_NO_DELETION = "A guarded branch cannot be deleted."
_SET_HEAD = "On the server, name the default branch: git symbolic-ref HEAD refs/heads/NAME"


class Update(NamedTuple):
    old: str | None  # None creates the ref
    new: str | None  # None deletes it
    ref: str


class Decision(NamedTuple):
    branch: str
    accepted: bool
    remark: str = ""
    report: Report | None = None


def parse_updates(text: str) -> list[Update]:
    updates = []
    for line in filter(None, text.split("\n")):
        fields = re.fullmatch(r"([0-9a-f]{40,64}) ([0-9a-f]{40,64}) ([^ ]+)", line)
        if not fields:
            raise CannotJudge(f"Expected 'OLD NEW REF', as git gives a hook, not '{line[:200]}'.")
        old, new = (oid if oid.strip("0") else None for oid in fields.group(1, 2))
        updates.append(Update(old, new, fields[3]))
    return updates


class PushGate:
    """Holds each update against the repository as it was before the push."""

    def __init__(self, reader: Reader, patterns: Sequence[str], floor: Policy | None) -> None:
        self._floor = floor
        self._reader, repo = reader, reader.repo
        head = (current_branch(repo) or "").removeprefix(_HEADS)
        # A new bare repository's HEAD often names a branch that nobody ever pushes.
        self._usual = [head] if reference(repo, _HEADS + head) else [head, "main", "master"]
        tips = (Revision(name, reference(repo, _HEADS + name)) for name in self._usual)
        self._default = next((tip for tip in tips if tip.commit), None)
        self._patterns = [pattern.removeprefix(_HEADS) for pattern in patterns]

    def guard(self, updates: Sequence[Update]) -> Iterator[Decision]:
        repo = self._reader.repo
        patterns = self._patterns or list(map(glob.escape, self._usual))
        lost = self._default is None and bool(repo.git("for-each-ref", "--count=1", _HEADS))
        for update in updates:
            ref = final_name(repo, update.ref)  # a push to a symbolic ref moves what it points at
            branch = ref.removeprefix(_HEADS)
            guarded = any(fnmatchcase(fold(branch), fold(pattern)) for pattern in patterns)
            needs_default = not self._patterns or (guarded and not update.old)
            if ref == branch:
                continue
            if lost and needs_default and branch != self._usual[0]:
                raise CannotJudge(
                    "The server's HEAD names no branch, so none is guarded.", _SET_HEAD
                )
            if guarded:
                yield self._judge(branch, update)

    def _judge(self, branch: str, update: Update) -> Decision:
        tip = Revision(branch, update.old) if update.old else self._default
        if tip is None or tip.commit is None:
            if update.new is None:
                return Decision(branch, False, _NO_DELETION)
            remark = "This first push sets the baseline; later ones are judged."
            return Decision(branch, True, remark)
        own, _ = branch_policy(self._reader, tip, lambda: self._default, RULES)
        policy = with_floor(own, self._floor)
        decision = self._under(policy, branch, tip, update)
        enforced = enforced_part(policy)
        if decision.accepted or enforced is None:
            return decision
        # What the trial does not cover decides, and is all that a refusal shows.
        decisive = self._under(enforced, branch, tip, update)
        if not decisive.accepted:
            return decisive
        remark = f"{TRIAL} {decision.remark if decision.report is None else ''}".strip()
        return decision._replace(accepted=True, remark=remark)

    def _under(self, policy: Policy, branch: str, tip: Revision, update: Update) -> Decision:
        assert tip.commit is not None
        if update.new is None:
            guarded = policy.floor is not None or policy.levels["policy"] != "off"
            return Decision(branch, not guarded, _NO_DELETION)
        if not update.old and not self._patterns and branch in self._usual[:1]:
            return Decision(branch, False, f"Creating it would unguard {tip.name}. {_SET_HEAD}")

        # The pusher may have no branch of that name, so commands in the report use the commit id.
        baseline = Revision(tip.commit[:12], tip.commit)
        if update.old:
            patch = self._reader.replacing(baseline, update.new)
        else:
            patch = self._creating(baseline, update.new)
        report = judge(patch, policy)
        if report.verdict != "needs-approval":
            return Decision(branch, report.verdict == "ready", report=report)
        if not policy.signers:
            remark = "Nobody can approve: the policy has no [signers]."
            return Decision(branch, False, remark, report)
        forced = "" if is_ancestor(patch.repo, tip.commit, update.new) else " --force-push"
        floor = " --org-policy FILE" if policy.floor else ""
        command = f"scopeguard approve {baseline.name}..HEAD{forced}{floor} --key FILE"
        return Decision(branch, False, f"An enrolled signer can approve it: {command}", report)

    def _creating(self, default: Revision, commit: str) -> Patch:
        """A merge into the default branch, but with the policy that the new branch will obey."""
        merged, own = self._reader.merging(default, commit), self._reader.snapshot(commit)
        if own.read(POLICY_PATH) is None:
            return merged
        end = own.resolve(POLICY_PATH)  # it may lie elsewhere, behind links
        elsewhere = (path for path in (*end.links, end.path) if not is_policy_path(path))
        entries = {path: own.entry(path) for path in (DIRECTORY, *elsewhere)}
        return Patch(self._reader, default, own.trees.overlay(merged.new.tree, entries), commit)
