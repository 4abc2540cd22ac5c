"""From the text of a policy or a task to its terms. Every mistake is refused, by line."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from scopeguard.errors import CannotJudge
from scopeguard.git.repository import blob_id
from scopeguard.model import Brief, Rule
from scopeguard.patterns import Pattern, permitting, restricting
from scopeguard.patterns.spelling import PatternError
from scopeguard.policy.levels import every_level, label_problem, stated_levels
from scopeguard.policy.source import Source
from scopeguard.policy.terms import (
    BUILT_IN_GROUPS,
    GROUP_KINDS,
    Check,
    Group,
    Limit,
    Policy,
    Scope,
    Task,
)
from scopeguard.schema import nearest

_OWN_GROUP = "The policy protects these paths."
# Rules that are newer than format version 1, so a stored policy may have a group of that name.
_LATER_RULES = ("tampering",)


def defaults(rules: Mapping[str, Rule]) -> Policy:
    """The policy of a repository that has none."""
    groups, sources = _built_in_groups()
    return Policy(groups, rules, every_level(rules, {}), sources)


@cache
def _built_in_groups() -> tuple[dict[str, Group], dict[str, Source]]:
    sources = [Source.built_in(name) for name in BUILT_IN_GROUPS]
    groups = {
        name: _extend(Group(), name, table, source)
        for source in sources
        for name, table in source.document["protect"].items()
    }
    sources.append(samples := Source.built_in("samples"))
    for name in samples.document["groups"]:
        groups[name] = _extend(groups[name], name, samples.document, samples)
    for source in sources:
        source.raise_mistakes()
    return groups, {source.name: source for source in sources}


def parse_policy(name: str, data: bytes, origin: str, rules: Mapping[str, Rule]) -> Policy:
    source = Source(name, data)
    source.validate("policy")
    document, built_in = source.document, defaults(rules)
    groups = dict(built_in.groups)
    for group, table in document.get("protect", {}).items():
        _check_group(group, table, source, rules)
        groups[group] = _extend(groups.get(group, Group()), group, table, source)
    own = {
        name: _own_rule(name, group, rules)
        for name, group in groups.items()
        if name not in BUILT_IN_GROUPS
    }
    rules = {**rules, **own}
    policy = Policy(
        groups=groups,
        rules=rules,
        levels=every_level(rules, stated_levels(source, rules)),
        sources={**built_in.sources, name: source},
        origin=origin,
        id=blob_id(data),
        scopes=_scopes(source),
        owners=tuple(document.get("owners", ())),
        approvals=document.get("approvals", 1),
        enforce=document.get("enforce"),
        limits=_limits(source),
        signers=document.get("signers", {}),
        checks={n: _check(n, table, source) for n, table in document.get("check", {}).items()},
    )
    source.raise_mistakes()
    return policy


def parse_task(task: str | None, name: str, data: bytes, policy: Policy) -> Task:
    source = Source(name, data)
    source.validate("task")
    document = source.document
    exclusions = document.get("exclusions", [])
    exclusions = [exclusions] if isinstance(exclusions, str) else exclusions
    parsed = Task(
        brief=Brief(task, document["intent"], tuple(exclusions)),
        source=source,
        scopes=_scopes(source),
        unprotect=source.patterns(permitting, ("unprotect",), document.get("unprotect", ())),
        waive=_waive(source, policy.rules),
        levels=stated_levels(source, policy.rules),
        limits=_limits(source),
        branches=tuple(document.get("branches", ())),
        authors=tuple(document.get("authors", ())),
    )
    source.raise_mistakes()
    return parsed


def narrow(policy: Policy, allow: Sequence[str], place: str = "--allow") -> Policy:
    """The policy with one more `allow` list, given on the command line."""
    if not allow:
        return policy
    patterns: list[Pattern] = []
    for text in allow:
        try:
            if text.startswith("!") and not patterns:
                raise PatternError("there is nothing before it to subtract from")
            patterns.append(permitting(text, place))
        except PatternError as error:
            raise CannotJudge(f"{place} cannot use '{text}': {error}.") from error
    return policy._replace(scopes=(*policy.scopes, Scope(tuple(patterns), place)))


def _own_rule(name: str, group: Group, rules: Mapping[str, Rule]) -> Rule:
    """A group that is named like a later rule shares it, since approvals bind to the name."""
    own = Rule(name, group.reason or _OWN_GROUP, "review", GROUP_KINDS, built_in=False)
    if later := rules.get(name):
        return own._replace(
            description=f"{own.description} {later.description}",
            kinds={**later.kinds, **GROUP_KINDS},
            check=later.check,
        )
    return own


def _check_group(
    name: str, table: dict[str, Any], source: Source, rules: Mapping[str, Rule]
) -> None:
    key = ("protect", name)
    if name in rules and name not in (*BUILT_IN_GROUPS, *_LATER_RULES):
        source.complain(key, "has the name of a rule that is not a group. Give it another name.")
    elif name == "policy" and (fixed := set(table) - {"owners", "approvals", "reason"}):
        fault = "is fixed. This group takes only owners, approvals and reason."
        source.complain((*key, min(fixed)), fault)
    elif name not in BUILT_IN_GROUPS and not any(map(table.get, ("paths", "always", "keys"))):
        hint = nearest(name, BUILT_IN_GROUPS)
        source.complain(key, f"has no paths, always or keys, and is no built-in group. {hint}")
    for file, keys in table.get("keys", {}).items():
        from scopeguard.settings.keys import key_problem

        if not keys or file.startswith("!"):
            source.complain((*key, "keys", file), "must be a file pattern with at least one key.")
        for inner in keys:
            if problem := key_problem(file, inner):
                source.complain((*key, "keys", file), f"cannot use '{inner}': {problem}.", inner)


def _extend(group: Group, name: str, table: dict[str, Any], source: Source) -> Group:
    key = ("protect", name)
    keys = tuple(
        (pattern, tuple(inner))
        for file, inner in table.get("keys", {}).items()
        for pattern in source.patterns(restricting, (*key, "keys"), [file])
    )
    return Group(
        paths=source.patterns(restricting, (*key, "paths"), table.get("paths", ()), group.paths),
        always=source.patterns(
            restricting, (*key, "always"), table.get("always", ()), group.always
        ),
        keys=group.keys + keys,
        permit=frozenset(table.get("permit", group.permit)),
        owners=tuple(table.get("owners", group.owners)),
        reason=table.get("reason", group.reason),
        approvals=table.get("approvals", group.approvals),
    )


def _scopes(source: Source) -> tuple[Scope, ...]:
    if "allow" not in source.document:
        return ()
    patterns = source.patterns(permitting, ("allow",), source.document["allow"])
    return (Scope(patterns, source.place(("allow",))),)


def _waive(source: Source, rules: Mapping[str, Rule]) -> tuple[str, ...]:
    labels: list[str] = source.document.get("waive", [])
    for label in labels:
        whole = f"is a whole rule. Name its kinds, as in {label}.KIND." if label in rules else None
        if problem := label_problem(label, rules) or whole:
            source.complain(("waive",), f"cannot use '{label}', which {problem}", label)
    return tuple(labels)


def _limits(source: Source) -> dict[str, Limit]:
    limits = source.document.get("limits", {})
    return {name: Limit(value, source.place(("limits", name))) for name, value in limits.items()}


def _check(name: str, table: dict[str, Any], source: Source) -> Check:
    check = Check(**table)
    if check.require and not check.writes_report:
        source.complain(("check", name, "run"), "must write a report to {report}, for `require`.")
    return check._replace(
        require=tuple(check.require), env=tuple(check.env), borrow=tuple(check.borrow)
    )
