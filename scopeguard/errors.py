"""What can go wrong: with a whole run, or with one file."""


class CannotJudge(Exception):
    """No verdict can be given (exit 2). Its arguments are lines that name the cause and remedy."""

    def __str__(self) -> str:
        return " ".join(self.args)


class Unreadable(Exception):
    """A file is malformed or past a limit, so its edit needs review. The message says why."""
