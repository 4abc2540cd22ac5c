"""An organisation's policy, as a floor under a repository's; and what a trial still enforces.

A patch is judged under each of the two, so nothing that the repository or a task says (an
exception, `permit`, `unprotect`, `waive`) can reach the organisation's terms.
"""

from collections.abc import Mapping
from pathlib import Path

from scopeguard.errors import CannotJudge
from scopeguard.model import Rule
from scopeguard.policy.levels import Levels, every_level, stated_levels, worse
from scopeguard.policy.parse import parse_policy
from scopeguard.policy.terms import Group, Policy

TRIAL = "This is a trial (enforce = false): the gate would have stopped this, and lets it in."
_RULE_OF_KEY = {"allow": "scope", "limits": "size"}


def read_floor(file: Path | None, rules: Mapping[str, Rule]) -> Policy | None:
    """The organisation's policy, with each rule that it does not mention turned off."""
    if file is None:
        return None
    name = f"--org-policy {file.name}"
    try:
        data = file.read_bytes()
    except OSError as error:
        raise CannotJudge(f"Cannot read --org-policy {file}: {error.strerror}.") from error
    policy = parse_policy(name, data, f"the organisation's {file.name}", rules)
    source = policy.sources[name]
    if policy.checks:
        source.complain(("check",), "belongs in a repository's policy, where `verify` reads it.")
    source.raise_mistakes()
    mentioned = {
        "policy",
        *source.document.get("protect", ()),
        *(rule for key, rule in _RULE_OF_KEY.items() if key in source.document),
    }
    stated = stated_levels(source, policy.rules)
    for rule in policy.rules.keys() - mentioned:
        stated.setdefault(rule, "off")
    return policy._replace(levels=every_level(policy.rules, stated))


def with_floor(policy: Policy, floor: Policy | None) -> Policy:
    if floor is None:
        return policy
    new_groups = {name: Group() for name in floor.groups if name not in policy.groups}
    return policy._replace(
        floor=floor._replace(checks=policy.checks),  # the programs that they run are protected
        origin=f"{policy.origin}, with {floor.origin}",
        groups={**policy.groups, **new_groups},
        rules={**floor.rules, **policy.rules},
        levels={**dict.fromkeys(floor.levels, "off"), **policy.levels},
        signers={**policy.signers, **floor.signers},
    )


def layers(policy: Policy) -> list[Policy]:
    """The policies that a patch must satisfy. The repository's is first, at the floor's levels."""
    if policy.floor is None:
        return [policy]
    least = policy.floor.levels
    levels = {name: worse(level, least.get(name, "off")) for name, level in policy.levels.items()}
    # A check takes the scripts that it runs away from `ci`, and the repository chooses its checks.
    without_checks = [policy.floor._replace(checks={})] if policy.floor.checks else []
    return [policy._replace(levels=levels), policy.floor, *without_checks]


def enforced_part(policy: Policy) -> Policy | None:
    """In a trial, the terms that a gate still holds a patch to. None if there is no trial."""
    floor = policy.floor
    own_trial = policy.enforce is False and not (floor and floor.enforce)
    floor_trial = floor is not None and floor.enforce is False
    if not (own_trial or floor_trial):
        return None
    if own_trial:
        # A policy that does not load would end the trial, by stopping every later patch.
        off: Levels = dict.fromkeys(policy.levels, "off")
        policy = policy._replace(levels={**off, "policy.broken": "block"})
    return policy._replace(floor=None) if floor_trial else policy
