"""`scopeguard hook`."""

import click

from scopeguard.cli.lazy import LazyGroup

AGENTS = {
    "claude": "Claude Code",
    "codex": "Codex CLI",
    "cursor": "Cursor",
    "gemini": "Gemini CLI",
    "copilot": "GitHub Copilot",
    "opencode": "OpenCode",
}
_HOOKS = {
    "pre-receive": "Guard branches on a git server.",
    **{name: f"Answer a hook of {title}." for name, title in AGENTS.items()},
}


def _load(name: str) -> click.Command:
    if name in AGENTS:
        from scopeguard.cli.hook_agent import command
    else:
        from scopeguard.cli.hook_pre_receive import command
    return command


@click.group("hook", cls=LazyGroup, summaries=_HOOKS, load=_load)
def command() -> None:
    """Run as a git server's or a coding agent's hook. Each reads standard input."""
