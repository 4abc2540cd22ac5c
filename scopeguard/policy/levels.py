"""The level of each rule, and of each of its kinds."""

from collections.abc import Mapping
from typing import Any

from scopeguard.model import LEVELS, Level, Rule
from scopeguard.policy.source import Source
from scopeguard.schema import nearest

# By "rule" and by "rule.kind".
Levels = Mapping[str, Level]


def worse(one: Level, other: Level) -> Level:
    return max(one, other, key=LEVELS.index)


def every_level(rules: Mapping[str, Rule], stated: Levels) -> dict[str, Level]:
    """A kind has the level stated for it, else its own, else its rule's. `off` reaches all."""
    levels: dict[str, Level] = {}
    for rule in rules.values():
        level = levels[rule.name] = stated.get(rule.name, rule.level)
        for name, kind in rule.kinds.items():
            label = f"{rule.name}.{name}"
            levels[label] = stated.get(label, "off" if level == "off" else kind.level or level)
        # A file that cannot be read may hide any kind, so it follows the worst that is named.
        unread = f"{rule.name}.unread"
        if unread in levels and unread not in stated:
            for name in rule.kinds:
                levels[unread] = worse(levels[unread], stated.get(f"{rule.name}.{name}", "off"))
    return levels


def tightened(levels: Levels, rules: Mapping[str, Rule], stated: Levels) -> dict[str, Level]:
    """`levels`, raised wherever `stated` asks for more."""
    floor = every_level(rules, {**dict.fromkeys(rules, "off"), **stated})
    return {label: worse(level, floor[label]) for label, level in levels.items()}


def stated_levels(source: Source, rules: Mapping[str, Rule]) -> dict[str, Level]:
    """The table `[levels]`. TOML reads an unquoted `tests.removed` as a table in a table."""
    stated: dict[str, Level] = {}
    for name, value in source.document.get("levels", {}).items():
        rows: dict[tuple[str, ...], Any] = {(name,): value}
        if isinstance(value, dict):
            rows = {(name, kind): level for kind, level in value.items()}
        for key, level in rows.items():
            label = ".".join(key)
            if problem := label_problem(label, rules):
                source.complain(("levels", *key), problem)
            elif label in stated:
                source.complain(("levels", *key), "is given twice. Remove one.")
            else:
                stated[label] = level
    return stated


def label_problem(label: str, rules: Mapping[str, Rule]) -> str | None:
    """Why a policy or a task cannot name this rule or kind, if it cannot."""
    if label in rules and label != "policy":
        return None
    rule, _, kind = label.rpartition(".")
    if "policy" in (label, rule):
        return "is fixed at review. Remove the line."
    if rule not in rules:
        return f"is not a rule. {nearest(rule or label, rules)}"
    if kind not in rules[rule].kinds:
        return f"is not a kind. {nearest(label, [f'{rule}.{each}' for each in rules[rule].kinds])}"
    return None
