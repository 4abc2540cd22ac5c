"""GitHub's rate limits: how many requests are left, and how long to wait for more."""

import time
from email.message import Message

MAX_WAIT_SECONDS = 300  # longer than that, an error serves better than silence
RESERVE = 20  # of the hour's requests, kept so that this run and the next can withdraw a pass


class Allowance:
    """What is left of the hour's requests, which every workflow of the repository shares."""

    def __init__(self) -> None:
        self.used = 0
        self.left: int | None = None  # None if the host has not said
        self.owed = 0  # statuses that this run has yet to post
        self._renewal = 0

    def count(self, headers: Message) -> None:
        self.used += 1
        left, renewal = (headers.get(f"x-ratelimit-{name}", "") for name in ("remaining", "reset"))
        if left.isdecimal() and renewal.isdecimal():
            self.left, self._renewal = int(left), int(renewal)

    def spare(self) -> bool:
        """Whether a request can be spent on reading. A short wait for the next hour is made."""
        if self.left is None or self.left > RESERVE + self.owed:
            return True
        wait = self._renewal - time.time() + 1
        if wait > MAX_WAIT_SECONDS:
            return False
        time.sleep(max(wait, 0))
        self.left = None
        return True
