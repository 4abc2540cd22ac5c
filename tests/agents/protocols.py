"""Each agent's payloads, and how it reads a reply, written from its vendor's documentation."""

import json
from typing import NamedTuple

AGENTS = ("claude", "codex", "cursor", "gemini", "copilot", "opencode")
EVENTS = {
    "claude": ("SessionStart", "PreToolUse", "Stop"),
    "codex": ("SessionStart", "PreToolUse", "Stop"),
    "cursor": ("sessionStart", "preToolUse", "stop"),
    "gemini": ("SessionStart", "BeforeTool", "AfterAgent"),
    "copilot": ("sessionStart", "preToolUse", "agentStop"),
    "opencode": ("SessionStart", "PreToolUse", "Stop"),
}

TEST = "tests/test_date.py"
ASSERTION = '    assert parse("2025-03-09") == (2025, 3, 9)'
LAST_LINE = '        parse("2025-04-31")'
NEW_TEST = '\n\ndef test_leap_day():\n    assert parse("2024-02-29") == (2024, 2, 29)\n'


class Heard(NamedTuple):
    """What the agent makes of a reply: "pass", "ask" or "refuse", with the text that it shows."""

    action: str
    text: str = ""
    briefing: str = ""


QUIET = Heard("pass")


def hear(name, moment, code, stdout, stderr=""):
    """Strict, since a reply that an agent does not know lets the action through."""
    if code == 2:
        assert stderr.strip() and not stdout and name != "copilot"
        return Heard("refuse", stderr)
    assert code == 0, stderr
    body = json.loads(stdout) if stdout or name in ("cursor", "gemini") else {}
    if name == "opencode":
        assert body["action"] in ("pass", "refuse")
        return Heard(**body)
    if moment == "start" and (briefing := _briefing(name, body)):
        return Heard("pass", "", briefing)
    if name == "cursor" and moment == "edit":
        if body == {"permission": "allow"}:
            return QUIET
        assert body["permission"] == "deny"
        return Heard("refuse", body["agent_message"])
    if name == "cursor":
        assert set(body) <= {"followup_message"}
        return Heard("refuse", body["followup_message"]) if body else Heard("pass", stderr.strip())
    if body.get("type") == "progress" and name == "copilot":
        return Heard("pass", body["message"])
    if set(body) <= {"systemMessage"}:
        return Heard("pass", body.get("systemMessage", ""))
    if name == "gemini" or moment != "edit":
        assert body["decision"] == ("deny" if name == "gemini" else "block")
        return Heard("refuse", body["reason"])
    if name != "copilot":
        assert list(body) == ["hookSpecificOutput"]
        body = body["hookSpecificOutput"]
        assert body["hookEventName"] == "PreToolUse"
    actions = {"deny": "refuse"} if name == "codex" else {"deny": "refuse", "ask": "ask"}
    return Heard(actions[body["permissionDecision"]], body["permissionDecisionReason"])


def _briefing(name, body):
    if name in ("cursor", "copilot"):
        return body.get("additional_context" if name == "cursor" else "additionalContext")
    nested = body.get("hookSpecificOutput", {})
    assert not nested or nested["hookEventName"] in ("SessionStart", "SubagentStart")
    return nested.get("additionalContext")


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


def marked(sign, text):
    return [sign + line for line in text.splitlines()]


class Agent:
    """One session of one agent in a repository."""

    def __init__(self, repo, name="claude", session="one", cwd="."):
        self.repo, self.name, self.session = repo, name, session
        self.cwd = repo.path / cwd
        self.on_review = "ask" if name in ("claude", "copilot") else "refuse"

    def payload(self, moment, **fields):
        event = EVENTS[self.name][("start", "edit", "stop").index(moment)]
        if self.name == "copilot":
            return {"sessionId": self.session, "timestamp": 1, "cwd": str(self.cwd), **fields}
        if self.name == "cursor":
            where = {"conversation_id": self.session, "workspace_roots": [str(self.cwd)]}
        else:
            where = {"session_id": self.session, "cwd": str(self.cwd)}
        return {"hook_event_name": event, **where, **fields}

    def send(self, moment, payload, hook=None, **options):
        text = payload if isinstance(payload, str) else json.dumps(payload)
        done = self.repo.run("hook", hook or self.name, input=text, **options)
        heard = hear(self.name, moment, done.returncode, done.stdout, done.stderr)
        assert "Unexpected error" not in heard.text
        return heard

    def start(self, source="startup"):
        return self.send("start", self.payload("start", source=source))

    def made(self, payload, result="success"):
        """Tells the hook that the tool call of this payload has run."""
        if self.name == "copilot":
            more, options = {"toolResult": {"resultType": result}}, ["--event", "postToolUse"]
        else:
            more, options = {"hook_event_name": "PostToolUse"}, []
        done = self.repo.run("hook", self.name, *options, input=json.dumps(payload | more))
        assert (done.returncode, done.stdout) == (0, "")

    def stopping(self, again=False):
        if self.name == "cursor":
            return self.payload("stop", status="completed", loop_count=int(again))
        return self.payload("stop", stop_hook_active=again)

    def stop(self, again=False):
        return self.send("stop", self.stopping(again))

    def calling(self, tool, arguments):
        if self.name == "copilot":
            return self.payload("edit", toolName=tool, toolArgs=arguments)
        return self.payload("edit", tool_name=tool, tool_input=arguments)

    def call(self, tool, arguments):
        return self.send("edit", self.calling(tool, arguments))

    def apply(self, *lines):
        text = patch(*lines)
        key = {"codex": "command", "opencode": "patchText"}.get(self.name)
        return self.call("apply_patch", {key: text} if key else text)

    def writing(self, path, text):
        if self.name == "codex":
            command = patch(f"*** Add File: {path}", *marked("+", text))
            return self.calling("apply_patch", {"command": command})
        if self.name == "copilot":
            return self.calling("create", json.dumps({"path": str(path), "file_text": text}))
        if self.name == "opencode":
            return self.calling("write", {"filePath": str(path), "content": text})
        tool = "write_file" if self.name == "gemini" else "Write"
        return self.calling(tool, {"file_path": str(path), "content": text})

    def write(self, path, text):
        return self.send("edit", self.writing(path, text))

    def replace(self, path, old, new, **more):
        if self.name == "codex":
            return self.apply(
                f"*** Update File: {path}", "@@", *marked("-", old), *marked("+", new)
            )
        if self.name == "copilot":
            return self.call("edit", {"path": path, "old_str": old, "new_str": new})
        if self.name == "opencode":
            return self.call("edit", {"filePath": path, "oldString": old, "newString": new})
        tool = {"claude": "Edit", "cursor": "Write", "gemini": "replace"}[self.name]
        return self.call(tool, {"file_path": path, "old_string": old, "new_string": new, **more})
