"""Where a workflow gets the Action from. Only the user can say which copy of it they trust."""

import json
import re
from importlib import metadata
from typing import NamedTuple
from urllib.parse import urlsplit

from scopeguard.errors import CannotJudge

_REPOSITORY = r"(?P<repository>[\w-]+/[\w.-]+?)"
_COMMIT = r"(?P<commit>[0-9a-f]{40})"
_ARCHIVE = rf"https://github\.com/{_REPOSITORY}/archive/{_COMMIT}\.(zip|tar\.gz)"


class Origin(NamedTuple):
    repository: str  # OWNER/REPO on GitHub, or the URL of a git repository elsewhere
    commit: str

    @property
    def on_github(self) -> bool:
        return "://" not in self.repository


def find_origin(action: str | None) -> Origin:
    if action is None:
        origin = _installed_from()
    elif named := re.fullmatch(f"{_REPOSITORY}@{_COMMIT}", action, re.ASCII):
        origin = Origin(named["repository"], named["commit"])
    else:
        raise CannotJudge(
            f"--action takes OWNER/REPO@SHA with a full commit id, not '{action}'.",
            "A tag or branch could be moved to other code. Find the id with: git rev-parse TAG",
        )
    if origin is None:
        raise CannotJudge(
            "This copy of scopeguard was not installed from a URL that a workflow could fetch.",
            "Name a repository that holds scopeguard, and that you trust: --action OWNER/REPO@SHA",
        )
    return origin


def _installed_from() -> Origin | None:
    """From the record that an installer keeps of a direct URL (PEP 610)."""
    try:
        record = json.loads(
            metadata.distribution("git-scopeguard").read_text("direct_url.json") or ""
        )
        url, vcs = urlsplit(record["url"]), record.get("vcs_info", {})
        host = f"{url.hostname}:{url.port}" if url.port else url.hostname
    except (metadata.PackageNotFoundError, ValueError, KeyError):
        return None
    if record.get("subdirectory") or url.scheme not in ("https", "ssh"):
        return None
    public = f"https://{host}{url.path}"  # without a user, password or query
    if archive := re.fullmatch(_ARCHIVE, public):
        return Origin(archive["repository"], archive["commit"])
    if vcs.get("vcs") != "git" or not re.fullmatch(_COMMIT, vcs.get("commit_id", "")):
        return None
    if named := re.fullmatch(rf"https://github\.com/{_REPOSITORY}(\.git)?/?", public):
        return Origin(named["repository"], vcs["commit_id"])
    # A runner has no SSH key, and the URL must be safe to write into a workflow as it is.
    usable = url.scheme == "https" and re.fullmatch(r"[\w.:/~%+-]+", public, re.ASCII)
    return Origin(public, vcs["commit_id"]) if usable else None
