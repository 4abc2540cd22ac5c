"""Dependabot and Renovate: when they run is harmless, and what they update or merge is not."""

from typing import Any

from scopeguard.formats.tree import ABSENT
from scopeguard.settings.changes import Change

INTERVALS = ("daily", "weekly", "monthly", "quarterly", "semiannually", "yearly", "cron")
SCHEDULE_KEYS = {"interval", "day", "time", "timezone", "cronjob"}
# Renovate's tables that take a schedule. `vulnerabilityAlerts` is left out on purpose.
SCHEDULED = ("lockFileMaintenance", "major", "minor", "patch", "pin", "digest")


def is_dependabot_schedule(change: Change) -> bool:
    match change.key:
        case ("updates", int(), "schedule") | ("multi-ecosystem-groups", str(), "schedule"):
            # Dependabot stops altogether at a schedule that it cannot read.
            return (
                isinstance(change.new, dict)
                and change.new.get("interval") in INTERVALS
                and change.new.keys() <= SCHEDULE_KEYS
                and _is_text(list(change.new.values()))
            )
    return False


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
