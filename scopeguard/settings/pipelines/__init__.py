"""What an edit does to a pipeline, to the configuration of hooks, or to an update bot's."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document
from scopeguard.formats.text import file_name
from scopeguard.model import Observation
from scopeguard.settings.changes import within_limit
from scopeguard.settings.files import changed_data, document_pairs, is_data, only_comments_differ
from scopeguard.settings.pipelines import hooks, update_bots, workflow
from scopeguard.settings.pipelines.baseline import Baseline

WORKFLOW = r"(?:^|/)(?:\.(?:github|gitea|forgejo)/workflows/[^/]*|action)\.ya?ml$"
HOOKS = (".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml")
MAX_WORKFLOW_BYTES = 500_000  # comments must not pad one to the size that GitHub refuses
MERGE_KEY = rb"<<\s*:"  # GitHub refuses a workflow with one, and then runs nothing

Reader = Callable[[Document, Document], Iterable[Observation]]


def review(path: str, old: bytes, new: bytes, baseline: Baseline) -> list[Observation] | None:
    """None if the file changed in a way that cannot be put into keys."""
    if not is_data(path):
        return [] if only_comments_differ(path, old, new) else None
    if re.search(WORKFLOW, path):
        if len(new) > MAX_WORKFLOW_BYTES:
            raise Unreadable(f"It is larger than the size limit of {MAX_WORKFLOW_BYTES:,} bytes.")
        if re.search(MERGE_KEY, new) and not re.search(MERGE_KEY, old):
            raise Unreadable("It gains a YAML merge key, which GitHub does not accept.")
    read = _reader(path, baseline)
    pairs = document_pairs(path, old, new)
    found = within_limit(
        seen for pair in pairs for seen in (read(*pair) if read else changed_data(path, *pair))
    )
    # A tool that we do not know may give a comment a meaning.
    return found if found or read else None


def _reader(path: str, baseline: Baseline) -> Reader | None:
    name = file_name(path)
    if re.search(WORKFLOW, path):
        return partial(workflow.review, baseline=baseline)
    if name in HOOKS:
        return partial(hooks.review, baseline=baseline)
    if name.startswith("dependabot."):
        is_timing = partial(update_bots.is_dependabot_timing, baseline)
        return partial(changed_data, path, harmless=is_timing)
    if name.startswith(("renovate.", ".renovaterc")):
        return partial(changed_data, path, harmless=update_bots.is_renovate_schedule)
    return None
