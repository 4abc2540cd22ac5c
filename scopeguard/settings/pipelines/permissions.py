"""Whether a workflow's `permissions` only get narrower."""

from typing import Any

from scopeguard.formats.tree import ABSENT

LEVELS = ("none", "read", "write")
# A scope or a level that GitHub does not know makes it refuse the whole workflow.
SCOPES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("actions", "artifact-metadata", "attestations", "checks", "contents"), LEVELS),
    **dict.fromkeys(("deployments", "discussions", "issues", "packages", "pages"), LEVELS),
    **dict.fromkeys(("pull-requests", "repository-projects", "security-events"), LEVELS),
    "statuses": LEVELS,
    "id-token": ("none", "write"),
    "models": ("none", "read"),
    "vulnerability-alerts": ("none", "read"),
}
# With no block, a repository's own setting decides. It grants at least this.
LEAST_DEFAULT = {"contents": "read", "packages": "read"}


def narrows(old: Any, new: Any) -> bool:
    """Each side is the block that is in force, or ABSENT for the repository's default."""
    before = LEAST_DEFAULT if old is ABSENT else _levels(old)
    after = _levels(new)
    if before is None or after is None:
        return False
    return all(
        level == before.get(scope)
        or (level in SCOPES.get(scope, ()) and _rank(level) <= _rank(before.get(scope, "none")))
        for scope, level in after.items()
    )


def _levels(block: Any) -> dict[str, str] | None:
    if block == "read-all":
        return {scope: "read" for scope, levels in SCOPES.items() if "read" in levels}
    if block == "write-all":
        return {scope: levels[-1] for scope, levels in SCOPES.items()}
    if isinstance(block, dict) and all(level in LEVELS for level in block.values()):
        return block
    return None


def _rank(level: str) -> int:
    return LEVELS.index(level)
