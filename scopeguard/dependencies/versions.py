"""Which major versions a requirement admits. One reading serves pip, Poetry, npm, Cargo and Go."""

import re
from functools import lru_cache

from scopeguard.dependencies.model import UNBOUNDED, Major, Span

MAX_LENGTH = 256
CLAUSE = r"([<>=!~^]*+)\s*+v?(?:(\d{1,18})!)?(\d{1,18}(?:\.\d{1,18})*+)([\w.*+-]*+)"


@lru_cache(maxsize=4096)
def span(requirement: str, *, semver: bool = False, bare: str = "=") -> Span:
    """With `semver`, 0.2 to 0.3 is a major step. `bare` is the operator that `1.2` stands for."""
    spans = [_span(choice, semver, bare) for choice in re.split(r"\|\|?", requirement)]
    lowest = [each.lowest for each in spans if each.lowest]
    return Span(
        min(lowest) if len(lowest) == len(spans) else None,
        max(each.highest for each in spans),
    )


def _span(text: str, semver: bool, bare: str) -> Span:
    if " - " in text:
        text = ">=" + text.replace(" - ", " <=")
    if len(text) > MAX_LENGTH or re.sub(CLAUSE, "", text).strip(" ,()"):
        return Span()  # `*`, or a tag such as `latest`
    lowest, highest = [], [UNBOUNDED]
    for operator, epoch, release, suffix in re.findall(CLAUSE, text):
        operator = operator or bare
        numbers = [int(number) for number in release.split(".")]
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
