"""The one error that users see."""


class CannotJudge(Exception):
    """No verdict can be given (exit 2). The message names the cause and the remedy."""
