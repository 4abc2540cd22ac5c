"""What the baseline's other files say about a change to a pipeline."""

import re

from scopeguard.git.snapshot import Snapshot

GITHUBS_OWN = ("actions/", "github/")
WORKFLOWS = ".github/workflows"


class Baseline:
    """A commit does not know its repository's name, so what looks like its own counts as such."""

    def __init__(self, snapshot: Snapshot | None) -> None:
        self.snapshot = snapshot

    def may_hold_action(self, name: str, path: str) -> bool:
        """For `uses: name@ref`, where `path` is what follows the repository in that name."""
        if path.endswith((".yml", ".yaml")):
            return b"workflow_call" in self._read(path)
        if not path and name.lower().startswith(GITHUBS_OWN):
            return False
        return not {"action.yml", "action.yaml"}.isdisjoint(self._names_in(path))

    def may_hold_hook(self, hook: str) -> bool:
        entry = rf"""\bid["']?:\s*["']?{re.escape(hook)}(?![\w.-])"""
        return bool(re.search(entry.encode(errors="replace"), self._read(".pre-commit-hooks.yaml")))

    def acts_on_update_groups(self) -> bool:
        """A workflow may merge Dependabot's updates unreviewed, by the name of their group."""
        workflows = (self._read(f"{WORKFLOWS}/{name}") for name in self._names_in(WORKFLOWS))
        return any(b"dependabot" in text.lower() and _names_group(text) for text in workflows)

    def _read(self, path: str) -> bytes:
        return (self.snapshot and self.snapshot.read(path)) or b""

    def _names_in(self, path: str) -> list[str]:
        return self.snapshot.names_in(path) if self.snapshot else []


def _names_group(workflow: bytes) -> bool:
    """It stands in an output of fetch-metadata, and in a pull request's title and branch."""
    return bool(re.search(rb"dependency-group|pull_request\.title|head[._]ref", workflow))
