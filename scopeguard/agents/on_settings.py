"""When Claude Code's settings change: keep the hooks that the session began with.

Claude Code reloads its settings at once, so a shell command could otherwise switch them off.
"""

from pathlib import Path

from scopeguard.agents import wording
from scopeguard.agents.answer import PASS, Answer
from scopeguard.agents.clients.claude import Claude
from scopeguard.agents.clients.hook_file import JsonObject, handlers, read_settings, table
from scopeguard.agents.event import Event
from scopeguard.agents.places import checkout_of, real
from scopeguard.agents.session import Session, fingerprint

# In the settings' `env`, these decide what a hook's command starts, or what that sees.
_STEERING = ("PATH", "BASH_ENV", "CLAUDE_CODE_SHELL", "PYTHON", "GIT_")


def record_settings(event: Event) -> None:
    """Only for a new process: after a compaction, the files may hold a change that we refused."""
    session = Session.around(event.project, event)
    if session and event.protocol == "claude" and not event.subagent:
        source = event.fields.get("source")
        if source == "resume" or (source != "compact" and session.read("settings") is None):
            session.write("settings", _fingerprints(_documents(event.project)))


def answer(event: Event) -> Answer:
    """Every file counts, whichever one changed: a reload takes in changes refused earlier."""
    session, documents = Session.around(event.project, event), _documents(event.project)
    began, now = session and session.read("settings"), _fingerprints(documents)
    if isinstance(began, list) and began:
        holds = all(hook in now for hook in began)
    else:  # with no record, we can only ask that the hooks are there
        shared = Claude.hook_file
        has_shared = (event.project / shared.path).exists()
        holds = bool(now) and (not has_shared or shared.mentions_us(event.project))
    return PASS if holds else Answer("refuse", wording.SETTINGS_KEPT)


def _documents(project: Path) -> dict[Path, JsonObject]:
    files = Claude().settings_files(checkout_of(real(project)) or project, project)
    return {file: read_settings(file) or {} for file in files}


def _fingerprints(documents: dict[Path, JsonObject]) -> list[str]:
    """One for each hook of ours that is in force."""
    if Claude().disabled_by(documents):
        return []
    variables = [item for each in documents.values() for item in table(each, "env").items()]
    steering = sorted(str(item) for item in variables if item[0].upper().startswith(_STEERING))
    return [
        fingerprint((str(file), hook.event, hook.matcher, sorted(hook.fields.items()), steering))
        for file, document in documents.items()
        for hook in handlers(document, "claude")
    ]
