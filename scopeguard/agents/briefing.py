"""The few lines that tell an agent its task, its scope and what is protected."""

from collections.abc import Iterator, Sequence

from scopeguard.agents.wording import as_text
from scopeguard.commands.local import Terms
from scopeguard.patterns import Pattern
from scopeguard.policy.terms import Policy

MAX_PATTERNS = 12

_GROUPS = {
    "tests": "existing tests and their data",
    "ci": "CI and git hooks",
    "checks": "the settings of linters and test runners",
    "dependencies": "dependencies",
    "agent-config": "agents' instructions and settings",
    "policy": ".scopeguard/",
}


def briefing(terms: Terms) -> str:
    policy = terms.policy
    return as_text(
        f"scopeguard checks your edits, and your whole change against {terms.baseline.name}.",
        *_task(policy),
        *_scope(policy),
        *_protected(policy),
        *_limits(policy),
        "If the task needs more than that, tell your user and do not work around it. "
        "`scopeguard explain PATH` gives the rules for a path; `scopeguard diff` judges.",
    )


def _task(policy: Policy) -> Iterator[str]:
    if policy.task and policy.task.intent:
        yield f"Task: {policy.task.intent}"
    if policy.task and policy.task.exclusions:
        yield f"Excluded: {'; '.join(policy.task.exclusions)}"


def _scope(policy: Policy) -> Iterator[str]:
    if policy.scopes and _holds(policy, "scope"):
        lists = " and also ".join(_listed(scope.patterns) for scope in policy.scopes)
        yield f"Change only paths that match {lists}"


def _protected(policy: Policy) -> Iterator[str]:
    held = [name for name in policy.groups if _holds(policy, name)]
    named = [_GROUPS[name] for name in _GROUPS if name in held]
    if "ci" in held or "checks" in held:
        named.append("the scripts that checks run")
    if named:
        adding = "tests" in held and "add" in policy.groups["tests"].permit
        yield f"Protected: {'; '.join(named)}.{' New tests are welcome.' if adding else ''}"
    for name in held:
        group = policy.groups[name]
        patterns = [*group.paths, *group.always, *(file for file, _ in group.keys)]
        if own := [each for each in patterns if not each.source.startswith("built-in")]:
            yield f"Protected as {name}: {_listed(own)}"
    if policy.unprotect:
        yield f"This task lifts protection from {_listed(policy.unprotect)}"


def _limits(policy: Policy) -> Iterator[str]:
    limits = [(name, policy.limits.get(name)) for name in ("files", "lines", "commits")]
    stated = [f"{name} {limit.value:,}" for name, limit in limits if limit]
    if stated and _holds(policy, "size"):
        yield f"Limits on the whole change: {', '.join(stated)}."


def _holds(policy: Policy, rule: str) -> bool:
    """Whether the rule can stop a patch at all."""
    levels = (policy.levels[f"{rule}.{kind}"] for kind in policy.rules[rule].kinds)
    return any(level in ("review", "block") for level in levels)


def _listed(patterns: Sequence[Pattern]) -> str:
    texts = [pattern.text for pattern in patterns[:MAX_PATTERNS]]
    more = f" and {len(patterns) - MAX_PATTERNS} more" if patterns[MAX_PATTERNS:] else ""
    return ", ".join(texts) + more or "nothing"
