"""OpenCode, which has plugins in place of hooks. Ours is opencode.js, so the protocol is ours."""

from collections.abc import Iterable
from pathlib import Path

from scopeguard.agents.answer import Answer, Reply
from scopeguard.agents.clients.client import Client, HookProblem
from scopeguard.agents.event import Event
from scopeguard.errors import CannotJudge
from scopeguard.report.escape import json_text

_PLUGIN = ".opencode/plugins/scopeguard.js"
_SOURCE = Path(__file__).with_suffix(".js")


class OpenCode(Client):
    name, title = "opencode", "OpenCode"
    # OpenCode writes these as it starts, wherever it finds a .opencode directory.
    personal_files = tuple(
        f".opencode/{name}"
        for name in (".gitignore", "node_modules", "package.json", "package-lock.json", "bun.lock")
    )

    def reply(self, event: Event, answer: Answer) -> Reply:
        action = "pass" if answer.action == "pass" else "refuse"  # a plugin cannot ask
        return Reply(json_text(answer._asdict() | {"action": action}))

    def install(self, root: Path) -> list[str]:
        from scopeguard.files import write_atomically  # no hook needs it

        file = root / _PLUGIN
        present, wanted = _text(file), _text(_SOURCE)
        if present == wanted:
            return [f"{_PLUGIN} already has the hooks."]
        if present and not _is_ours(present):
            raise CannotJudge(f"{_PLUGIN} is not as scopeguard wrote it, and was left as it is.")
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, wanted)
        return [f"{'Upgraded' if present else 'Wrote'} {_PLUGIN}."]

    def is_installed(self, root: Path) -> bool:
        return _is_ours(_text(root / _PLUGIN))

    def needs_path(self, root: Path) -> bool:
        return True

    def file_problems(self, root: Path) -> Iterable[HookProblem]:
        if _text(root / _PLUGIN) != _text(_SOURCE):
            yield self.problem(f"{_PLUGIN} is old, or was edited.", self.run_init)


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""


def _is_ours(text: str) -> bool:
    return text.partition("\n")[0] == _text(_SOURCE).partition("\n")[0]
