"""Versions, and the ranges that admit them. One reading serves every ecosystem."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from scopeguard.dependencies.model import UNBOUNDED, Major, Span

MAX_LENGTH = 256
CLAUSE = r"([<>=!~^]*+)\s*+v?(?:(\d{1,18})!)?(\d{1,18}(?:\.\d{1,18})*+)([\w.*+-]*+)"
RELEASE = r"v?(\d{1,18}(?:\.\d{1,18})*+)([\w.+-]*+)"
# The stages before a release, in their order. A single letter is one only before a number.
STAGES = (r"dev|snapshot|ea|eap|pre|preview", r"alpha|a\d", r"beta|b\d", r"milestone|m\d", "rc|cr")

# Ranges differ in what a bare `1.2` means, and in whether `~1.2` admits 1.3.
Dialect = Literal["npm", "cargo", "python", "composer", "ruby"]
Clause = tuple[str, str, str, str]  # the operator, the epoch, the numbers, and what follows them


class Release(NamedTuple):
    """An exact version. These sort in the order of their release."""

    numbers: tuple[int, ...]
    stage: int  # its place in STAGES; a final release comes after them all
    build: tuple[int, ...]  # the numbers that follow, as in `rc2`
    flavour: str  # the words that follow a final release, as in `jre`


@lru_cache(maxsize=4096)
def span(requirement: str, *, semver: bool = False, bare: str = "=") -> Span:
    """With `semver`, 0.2 to 0.3 is a major step. `bare` is the operator that `1.2` stands for."""
    spans = [_span(choice, semver, bare) for choice in re.split(r"\|\|?", requirement)]
    lowest = [each.lowest for each in spans if each.lowest]
    return Span(
        min(lowest) if len(lowest) == len(spans) else None,
        max(each.highest for each in spans),
    )


def is_major(new: Span, old: list[Span]) -> bool:
    """Whether a requirement admits a later major version than before, or insists on one."""
    if not old or new.highest > max(each.highest for each in old):
        return True
    floors = [each.lowest for each in old if each.lowest]
    return bool(new.lowest and floors and new.lowest > max(floors))


def is_earlier_major(new: Span, old: list[Span]) -> bool:
    """Whether all that it admits lies before every major version that was admitted."""
    return bool(old) and all(each.lowest and new.highest < each.lowest for each in old)


def exact(version: str) -> Release | None:
    """None for a range, a variable or a tag."""
    match = re.fullmatch(RELEASE, version)
    if not match or version.endswith("+"):
        return None
    suffix = match[2].lower()
    named = (re.search(rf"(?<![a-z])(?:{words})(?![a-z])", suffix) for words in STAGES)
    stage = next((place for place, found in enumerate(named) if found), len(STAGES))
    build = tuple(map(int, re.findall(r"\d{1,18}", suffix)))
    flavour = re.sub(r"[^a-z]|final|release|ga", "", suffix) if stage == len(STAGES) else ""
    return Release(_padded(_numbers(match[1])), stage, build, flavour)


def is_outside(version: str, requirement: str, dialect: Dialect) -> bool:
    """False also where either is no version, such as a tag or a URL: those have a source."""
    release = re.fullmatch(RELEASE, version)
    if not release or len(requirement) > MAX_LENGTH:
        return False
    numbers = _padded(_numbers(release[1]))
    return not any(
        all(_admits(clause, numbers, bool(release[2]), dialect) for clause in _clauses(choice))
        for choice in re.split(r"\|\|?", requirement)
    )


def _admits(clause: Clause, version: tuple[int, ...], suffixed: bool, dialect: Dialect) -> bool:
    operator, epoch, release, suffix = clause
    given = _numbers(release)
    bound = _padded(given)
    is_wildcard = suffix.lower().startswith((".*", ".x"))
    if epoch or (version == bound and (suffixed or suffix) and not is_wildcard):
        return True  # only the numbers are ordered here
    if dialect == "cargo" and not operator and not is_wildcard:
        operator = "^"
    fixed = len(given)  # how many leading numbers must agree
    if operator == "^":
        fixed = next((place for place, number in enumerate(given, 1) if number), fixed)
    elif operator in ("~=", "~>") or (operator == "~" and dialect == "composer"):
        fixed = max(1, fixed - 1)
    elif operator == "~":
        fixed = min(2, fixed)
    elif not is_wildcard and dialect not in ("npm", "cargo"):
        fixed = len(bound)
    agrees = version[:fixed] == bound[:fixed]
    return {
        "!=": not agrees,
        "<": version < bound,
        "<=": version <= bound or agrees,
        ">": version > bound,
        ">=": version >= bound,
    }.get(operator, agrees and version >= bound)


def _clauses(text: str) -> list[Clause]:
    """There are none in `*`, or in a tag such as `latest`."""
    if " - " in text:
        text = ">=" + text.replace(" - ", " <=")
    if len(text) > MAX_LENGTH or re.sub(CLAUSE, "", text).strip(" ,()"):
        return []
    return re.findall(CLAUSE, text)


def _numbers(release: str) -> list[int]:
    return [int(number) for number in release.split(".")]


def _padded(numbers: list[int]) -> tuple[int, ...]:
    return (*numbers, *[0] * (6 - len(numbers)))


def _span(text: str, semver: bool, bare: str) -> Span:
    lowest, highest = [], [UNBOUNDED]
    for operator, epoch, release, suffix in _clauses(text):
        operator = operator or bare
        numbers = _numbers(release)
        if epoch:  # any later epoch outranks every version of an earlier one
            numbers[0] += int(epoch) * 10**18
        if operator == "!=":
            continue
        if not operator.startswith("<"):
            lowest.append(_major([*numbers, 0], semver))
        if operator == "<" and suffix in ("", "-0", "a0", ".dev0"):
            highest.append(_major(_just_below(numbers), semver))
        elif not operator.startswith(">"):
            highest.append(_major([*numbers, UNBOUNDED[0]], semver))
    return Span(max(lowest, default=None), min(highest))


def _major(numbers: list[float] | list[int], semver: bool) -> Major:
    return numbers[0], numbers[1] if semver and numbers[0] == 0 else 0


def _just_below(numbers: list[int]) -> list[float]:
    last = max((place for place, number in enumerate(numbers) if number), default=0)
    return [*numbers[:last], numbers[last] - 1, UNBOUNDED[0]]
