"""The work tree as the agent found it, kept as a patch on the baseline of that time."""

from contextlib import suppress

from scopeguard.agents.baseline import session_terms
from scopeguard.agents.blame import hidden_entries
from scopeguard.agents.session import Memory, Session, fingerprint
from scopeguard.commands.local import patch_for
from scopeguard.git.patch import Patch, Reader
from scopeguard.git.repository import TooLarge
from scopeguard.git.revisions import Revision
from scopeguard.git.trees import Entry
from scopeguard.model import ABSENT, SUBMODULE

MAX_KEPT_BYTES = 8 << 20


def record_start(reader: Reader, session: Session, late: bool) -> Memory:
    terms = session_terms(reader, None)
    patch = patch_for(reader, terms, None)
    files = {touch.path: Entry(touch.new_mode, touch.new or "") for touch in patch.direct}
    hidden = hidden_entries(patch)
    contents = _uncommitted_contents(reader, patch, [*hidden.items(), *files.items()])
    session.write("start", {"files": files, "hidden": hidden, "contents": contents})
    task = fingerprint(terms.started) if terms.started else None
    memory = Memory(terms.baseline.commit, patch.head, task, late)
    session.remember(memory)
    return memory


def _uncommitted_contents(
    reader: Reader, patch: Patch, entries: list[tuple[str, Entry]]
) -> list[str]:
    """Git does not have these, and they show later what the agent did to the same files."""
    head, room, contents = reader.snapshot(patch.head), MAX_KEPT_BYTES, []
    for path, entry in entries:
        if entry.mode in (ABSENT, SUBMODULE) or entry == head.entry(path):
            continue
        with suppress(TooLarge):
            content = reader.repo.blob(entry.id)
            if len(content) <= room:
                room -= len(content)
                contents.append(content.decode("latin-1"))  # any bytes, as JSON can hold them
    return contents


def starting_patch(reader: Reader, session: Session, memory: Memory) -> Patch | None:
    """None if the start is not on record. A file whose content is lost counts as unedited."""
    record, repo = session.read("start"), reader.repo
    try:
        for content in record["contents"]:
            repo.write_blob(content.encode("latin-1"))
        files, hidden = (
            {
                path: Entry(int(mode), oid)
                for path, (mode, oid) in record[part].items()
                if mode in (ABSENT, SUBMODULE) or repo.has(oid)
            }
            for part in ("files", "hidden")
        )
    except (TypeError, KeyError, ValueError, AttributeError):
        return None
    tree = reader.trees.overlay(reader.snapshot(memory.baseline).tree, files)
    baseline = Revision("the start", memory.baseline)
    return Patch(reader, baseline, tree, memory.head, committed=False, hidden=hidden)
