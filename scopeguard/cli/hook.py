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
    "pre-receive": ("hook_pre_receive", "Guard branches on a git server."),
    **{name: ("hook_agent", f"Answer a hook of {title}.") for name, title in AGENTS.items()},
}


@click.group("hook", cls=LazyGroup, table=_HOOKS)
def command() -> None:
    """Run as a git server's or a coding agent's hook. Each reads standard input."""
