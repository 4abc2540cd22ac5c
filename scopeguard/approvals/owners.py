"""Who owns a finding: its group's owners, else the policy's, else CODEOWNERS, else anyone."""

import re
from functools import cached_property

from scopeguard.git.snapshot import Snapshot
from scopeguard.model import Finding
from scopeguard.patterns import Matcher, Pattern, codeowners_pattern
from scopeguard.policy.terms import Policy
from scopeguard.spelling import PatternError

_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_GITLAB_SECTION = r"\^?\[[^]]+\](?:\[\d+\])?((?:\s+@\S+)*)\s*"
_OWNER = r"@[\w.-]+(/[\w.-]+)*|[^@\s]+@[^@\s]+"


class Owners:
    def __init__(self, policy: Policy, baseline: Snapshot) -> None:
        self._policy = policy
        self._baseline = baseline

    def of(self, finding: Finding) -> tuple[str, ...]:
        group = self._policy.groups.get(finding.rule)
        if named := (group and group.owners) or self._policy.owners:
            return named
        if not self._code_owners:
            return ()
        paths = [finding.path] if finding.path else [cause.path for cause in finding.causes]
        lines = dict.fromkeys(self._matcher.match(path).get("owners") for path in paths)
        return tuple(dict.fromkeys(o for line in lines if line for o in self._code_owners[line]))

    @cached_property
    def _matcher(self) -> Matcher[str]:
        return Matcher({"owners": list(self._code_owners)})

    @cached_property
    def _code_owners(self) -> dict[Pattern, tuple[str, ...]]:
        """In the file's order. Lines that GitHub would skip are skipped."""
        data = next((d for d in map(self._baseline.read, _PLACES) if d is not None), b"")
        lines: dict[Pattern, tuple[str, ...]] = {}
        inherited: tuple[str, ...] = ()
        for line in data.decode("utf-8-sig", "replace").splitlines():
            if section := re.fullmatch(_GITLAB_SECTION, line):
                inherited = tuple(section[1].split())
                continue
            words = re.findall(r"(?:\\.|\S)+", re.split(r"(?:^|\s)#", line)[0])
            if not words or words[0].startswith("!"):
                continue
            if all(re.fullmatch(_OWNER, owner) for owner in words[1:]):
                try:
                    pattern = codeowners_pattern(words[0])
                except PatternError:
                    continue
                lines.pop(pattern, None)
                lines[pattern] = tuple(words[1:]) or inherited
        return lines
