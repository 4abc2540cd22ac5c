"""What a hook decides, and the form in which an agent receives it."""

from typing import Literal, NamedTuple


class Answer(NamedTuple):
    """`refuse` holds an edit or a stop. `ask` leaves an edit to the user, if the agent can ask."""

    action: Literal["pass", "ask", "refuse"]
    text: str = ""  # the reason; with a pass, what the user should know
    briefing: str = ""  # for the model, when a session starts


PASS = Answer("pass")


class Reply(NamedTuple):
    stdout: str
    stderr: str = ""
    code: int = 0
