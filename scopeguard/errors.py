"""The one error that users see."""


class CannotJudge(Exception):
    """No verdict can be given (exit 2). Its arguments are lines that name the cause and remedy."""

    def __str__(self) -> str:
        return " ".join(self.args)
