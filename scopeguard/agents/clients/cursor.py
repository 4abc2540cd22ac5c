"""Cursor."""

from scopeguard.agents.answer import Answer
from scopeguard.agents.clients.client import Body, Client
from scopeguard.agents.clients.hook_file import Hook, HookFile
from scopeguard.agents.event import Event


class Cursor(Client):
    name, title = "cursor", "Cursor"
    hook_file = HookFile(
        "cursor",
        ".cursor/hooks.json",
        (
            Hook("sessionStart"),
            Hook("preToolUse", "Write|Delete", options={"failClosed": True}),
            Hook("stop"),
        ),
        nested=False,
        common={},
    )

    def body(self, event: Event, answer: Answer) -> Body:
        """Silence would count as a failure, and "ask" is not enforced."""
        if event.moment == "edit" and answer.action == "pass":
            return {"permission": "allow"}
        if event.moment == "edit":
            return {"permission": "deny", "user_message": answer.text, "agent_message": answer.text}
        if answer.action == "pass":
            return {"additional_context": answer.briefing} if answer.briefing else {}
        return {"followup_message": answer.text}
