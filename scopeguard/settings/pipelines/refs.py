"""How far an action or a hook moves when its ref changes. Nothing is fetched: refs are text."""

import re
from typing import Literal, NamedTuple

Move = Literal["minor", "upgrade", "changed"]

# A fork's commit can be fetched by its id from the repository itself; a fork's tag cannot.
COMMIT_ID = re.compile(r"[0-9a-f]{40}|(?:sha256:)?[0-9a-f]{64}")
# At most six digits, since seven could be the start of a commit id.
TAG = re.compile(
    r"(?P<prefix>(?:[a-z]+[-_])*v?)(?P<numbers>[0-9]{1,6}(?:\.[0-9]{1,6}){0,3})"
    r"(?P<suffix>[-.]?(?:a|alpha|b|beta|rc|pre|post|dev)[-.]?[0-9]{0,6}|-[0-9]{1,6})?"
)


class Tag(NamedTuple):
    prefix: str
    numbers: tuple[int, ...]
    suffix: str


def move(old: str, new: str) -> Move:
    if COMMIT_ID.fullmatch(new):
        return "upgrade"
    was, now = _tag(old), _tag(new)
    if was is None or now is None or was.prefix != now.prefix:
        return "changed"
    # `v4` follows every 4.x, so only the numbers that both give can be compared.
    length = min(len(was.numbers), len(now.numbers))
    before, after = was.numbers[:length], now.numbers[:length]
    if after < before:
        return "changed"
    if after[0] > before[0]:
        return "upgrade"
    if after > before:
        return "upgrade" if now.suffix else "minor"
    if len(was.numbers) != len(now.numbers) and not now.suffix:
        return "upgrade"
    leaves_prerelease = re.search("a|b|rc|pre|dev", was.suffix) and not now.suffix
    return "minor" if leaves_prerelease else "changed"


def _tag(ref: str) -> Tag | None:
    match = TAG.fullmatch(ref)
    if match is None:
        return None
    numbers = tuple(int(number) for number in match["numbers"].split("."))
    return Tag(match["prefix"], numbers, match["suffix"] or "")
