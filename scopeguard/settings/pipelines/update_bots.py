"""Dependabot and Renovate: when they run is harmless, and what they update or merge is not."""

import re
from typing import Any

from scopeguard.formats.tree import ABSENT
from scopeguard.settings.changes import Change
from scopeguard.settings.pipelines.baseline import Baseline

INTERVALS = ("daily", "weekly", "monthly", "quarterly", "semiannually", "yearly", "cron")
SCHEDULE_KEYS = {"interval", "day", "time", "timezone", "cronjob"}
UPDATE_TYPES = ("major", "minor", "patch")
COOLDOWNS = {"default-days", *(f"semver-{step}-days" for step in UPDATE_TYPES)}
GROUP_CHOICES = {
    "applies-to": ("version-updates", "security-updates"),
    "dependency-type": ("development", "production"),
}
# Renovate's tables that take a schedule. `vulnerabilityAlerts` is left out on purpose.
SCHEDULED = ("lockFileMaintenance", "major", "minor", "patch", "pin", "digest")


def is_dependabot_timing(baseline: Baseline, change: Change) -> bool:
    """When updates come, and which come together. Dependabot stops at a value it cannot read."""
    match change.key:
        case ("updates", int(), "schedule") | ("multi-ecosystem-groups", str(), "schedule"):
            return (
                isinstance(change.new, dict)
                and change.new.get("interval") in INTERVALS
                and change.new.keys() <= SCHEDULE_KEYS
                and _is_text(list(change.new.values()))
            )
        case ("updates", int(), "cooldown"):
            return _waits_longer(change.old, change.new)
        case ("updates", int(), "groups"):
            return _are_groups(change.new) and not baseline.acts_on_update_groups()
    return False


def _waits_longer(old: Any, new: Any) -> bool:
    """A cooldown keeps out releases that nobody has vetted yet. Security updates ignore it."""
    before, after = _cooldown_days(old), _cooldown_days(new)
    if before is None or not after:
        return False
    old_default, new_default = (days.get("default-days", 0) for days in (before, after))
    return all(after.get(key, new_default) >= before.get(key, old_default) for key in COOLDOWNS)


def _cooldown_days(cooldown: Any) -> dict[str, int] | None:
    if cooldown is ABSENT:
        return {}
    if not isinstance(cooldown, dict) or not cooldown.keys() <= COOLDOWNS:
        return None
    is_valid = all(re.fullmatch(r"[1-9]|[1-8][0-9]|90", str(days)) for days in cooldown.values())
    return {key: int(days) for key, days in cooldown.items()} if is_valid else None


def _are_groups(groups: Any) -> bool:
    if not isinstance(groups, dict) or not groups:
        return groups is ABSENT
    return all(
        isinstance(group, dict) and group and all(map(_is_group_option, group, group.values()))
        for group in groups.values()
    )


def _is_group_option(name: str, value: Any) -> bool:
    if name in ("patterns", "exclude-patterns"):
        return isinstance(value, list) and bool(value) and _is_text(value)
    if name == "update-types":
        return isinstance(value, list) and bool(value) and all(v in UPDATE_TYPES for v in value)
    return value in GROUP_CHOICES.get(name, ())


def is_renovate_schedule(change: Change) -> bool:
    key = change.key
    if key[:1] == ("packageRules",):
        key = key[2:]
    if key and key[0] in SCHEDULED:
        key = key[1:]
    if key in (("schedule",), ("timezone",), ("description",), ("$schema",)):
        return change.new is ABSENT or _is_text(change.new)
    return key == ("extends",) and _presets(change.old) == _presets(change.new)


def _is_text(value: Any) -> bool:
    return all(isinstance(item, str) for item in (value if isinstance(value, list) else [value]))


def _presets(extends: Any) -> Any:
    """Without Renovate's own schedules, such as `schedule:weekly`."""
    if not isinstance(extends, list):
        return [] if extends is ABSENT else extends
    return [
        preset
        for preset in extends
        if not str(preset).startswith("schedule:") or "automerge" in str(preset)
    ]
