"""What every agent's file provides. The defaults suit one whose hooks are listed in JSON."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from scopeguard.agents.answer import Answer, Reply
from scopeguard.agents.clients.hook_file import HookFile, handlers
from scopeguard.agents.event import Event
from scopeguard.report.escape import json_text

Body = dict[str, Any] | None


class HookProblem(NamedTuple):
    agent: str
    problem: str
    remedy: str


class Client:
    name: str
    title: str
    hook_file: HookFile
    afterwards = ""  # what the user has to know once the hooks are written
    personal_files: tuple[str, ...] = ()  # in the checkout, but never to be committed

    def reply(self, event: Event, answer: Answer) -> Reply:
        """Replies are not portable: one that an agent does not know reads as a pass."""
        if event.moment == "unknown":
            return self.refusal_of_any_event(event, answer)
        body = self.body(event, answer)
        # Standard error reaches a log at least, where the protocol has no word for the user.
        return Reply(json_text(body) if body is not None else "", _for_user(answer))

    def body(self, event: Event, answer: Answer) -> Body:
        raise NotImplementedError

    def refusal_of_any_event(self, event: Event, answer: Answer) -> Reply:
        """For a payload that cannot be read. It must hold an edit, and not trap a stop."""
        return Reply("", answer.text, 2)

    def is_first_stop(self, event: Event) -> bool:
        """Whether the agent's word shows that this stop follows no refused one."""
        return not event.continued

    def install(self, root: Path) -> list[str]:
        said = self.hook_file.install(root)
        if said is None:
            return [f"{self.hook_file.path} already has the hooks."]
        return [said, *filter(None, [self.afterwards])]

    def is_installed(self, root: Path) -> bool:
        return self.hook_file.mentions_us(root)

    def needs_path(self, root: Path) -> bool:
        """False if the user has given the program's own place."""
        ours = handlers(self.hook_file.read(root) or {}, self.name)
        return any(handler.command.startswith("scopeguard ") for handler in ours)

    @property
    def home(self) -> Path:
        return Path.home() / f".{self.name}"

    def file_problems(self, root: Path) -> Iterable[HookProblem]:
        path, document = self.hook_file.path, self.hook_file.read(root)
        if document is None:
            yield self.problem(f"{path} is not valid JSON, so its hooks may not run.", "Mend it.")
        elif not self.hook_file.is_current(document):
            yield self.problem(f"The hooks in {path} are incomplete or old.", self.run_init)

    def switched_off(self, root: Path) -> Iterable[HookProblem]:
        """Settings that keep the hooks from running."""
        return ()

    def personal_problems(self, root: Path) -> Iterable[HookProblem]:
        """What each person has still to do in their own checkout, such as trusting it."""
        return ()

    def problem(self, problem: str, remedy: str) -> HookProblem:
        return HookProblem(self.name, problem, remedy)

    @property
    def run_init(self) -> str:
        return f"Run: scopeguard init --agent {self.name}"


def _for_user(answer: Answer) -> str:
    return answer.text if answer.action == "pass" else ""
