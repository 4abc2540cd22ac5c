"""`scope`: a touch outside an `allow` list."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress

from scopeguard.model import Finding, Kind, Observation, Rule, Touch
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
                seen = Observation("outside", why[0])
                yield case.finding("scope", touch, seen, remedy, why[1], revertible=True)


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
    paths, texts = [touch.path for touch in touches], [pattern.text for pattern in scope.patterns]
    directories = tuple(text for text in texts if re.fullmatch(r"(\w[\w.-]*/)+", text))
    others = [path for path in paths if not path.startswith(directories)]
    doubtful = set(others).difference(compress(others, matcher(scope).permitted(others)))
    if any(pattern.negated for pattern in scope.patterns):
        doubtful.update(compress(paths, matcher(scope).restricted(paths)))
    return [touch for touch in touches if touch.path in doubtful] if doubtful else []


RULE = Rule(
    name="scope",
    description="The policy or the task says which paths a patch may touch.",
    level="review",
    kinds={
        "outside": Kind("A path that is not allowed was touched."),
    },
    check=check,
)
