"""`scope`: a touch outside an `allow` list."""

from collections.abc import Iterator
from functools import lru_cache

from scopeguard.model import Finding, Touch
from scopeguard.patterns import Matcher
from scopeguard.policy.protection import DIRECTORY_LIKE
from scopeguard.policy.terms import Policy, Scope
from scopeguard.rules.case import Case

_SHOWN_PATTERNS = 6


def check(case: Case) -> Iterator[Finding]:
    targets = [touch for touch in case.patch.indirect if touch.reach == "target"]
    touches = case.patch.direct + targets
    refused: set[Touch] = set()
    for scope in case.policy.scopes:
        for touch in _doubtful(scope, touches):
            directory = touch.modes <= DIRECTORY_LIKE and bool(touch.modes)
            why = None if touch in refused else refusal(case.policy, scope, touch.path, directory)
            if why:
                refused.add(touch)
                remedy = f"Revert {touch.via}" if touch.via else "Revert it"
                yield case.finding("scope", touch, why[0], remedy, basis=why[1])


def refusal(policy: Policy, scope: Scope, path: str, directory: bool) -> tuple[str, str] | None:
    """If the scope does not allow the path: a message, and where that is decided."""
    pattern = matcher(scope).match(path, directory).get("allow")
    if pattern is None:
        texts = [each.text for each in scope.patterns[:_SHOWN_PATTERNS]]
        more = ", ..." if len(scope.patterns) > _SHOWN_PATTERNS else ""
        listed = ", ".join(texts) + more or "none"
        return f"Outside the allowed paths: {listed}", f"Set by allow ({scope.place})"
    if pattern.negated:
        return (
            "Excluded from the allowed paths.",
            f"Set by {policy.cite(pattern, path)}",
        )
    return None


@lru_cache(maxsize=16)
def matcher(scope: Scope) -> Matcher[str]:
    return Matcher({"allow": scope.patterns})


def _doubtful(scope: Scope, touches: list[Touch]) -> list[Touch]:
    """All but the touches that are plainly allowed, which in a large patch are nearly all."""
    if any(pattern.negated for pattern in scope.patterns):
        excluded = matcher(scope).restricted([touch[0] + "/" for touch in touches])
    else:
        excluded = [False] * len(touches)
    allowed = matcher(scope).permitted([touch[0] for touch in touches])
    return [
        touch for touch, no, yes in zip(touches, excluded, allowed, strict=True) if no or not yes
    ]
