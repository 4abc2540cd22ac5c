"""One file for each agent: its settings, its replies, and what keeps its hooks from running."""

from scopeguard.agents.clients.claude import Claude
from scopeguard.agents.clients.client import Client
from scopeguard.agents.clients.codex import Codex
from scopeguard.agents.clients.copilot import Copilot
from scopeguard.agents.clients.cursor import Cursor
from scopeguard.agents.clients.gemini import Gemini
from scopeguard.agents.clients.opencode import OpenCode

CLIENTS: dict[str, Client] = {
    client.name: client for client in (Claude(), Codex(), Cursor(), Gemini(), Copilot(), OpenCode())
}
