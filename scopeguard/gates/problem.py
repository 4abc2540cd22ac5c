"""What `doctor` reports."""

from typing import NamedTuple


class Problem(NamedTuple):
    name: str  # such as "no-signer"; it stays the same when the words change
    message: str
    remedy: str
    is_note: bool = False  # worth knowing, though the gate holds and opens
