"""Whether one value is at least as strict as another. A value of the wrong type never is."""

import re
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from scopeguard.formats.tree import ABSENT
from scopeguard.settings.changes import same
from scopeguard.settings.stricter.table import Ordered

TRUTH = {"true": True, "yes": True, "on": True, "1": True}
TRUTH |= {"false": False, "no": False, "off": False, "0": False}


def switches_to(strict: bool, old: Any, new: Any) -> bool:
    """Whatever the default is, it lies between the two values."""
    was, now = (TRUTH.get(str(side).lower()) for side in (old, new))
    if old is ABSENT:
        return now is strict
    return was is (not strict) and (new is ABSENT or now is strict)


def is_higher(old: Any, new: Any) -> bool:
    was, now = number(old), number(new)
    return was is not None and now is not None and was <= now


def number(value: Any) -> float | None:
    """None for a negative one too, which has a meaning of its own to several tools."""
    return float(value) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})?", str(value)) else None


def is_more_severe(
    old: Any, new: Any, scale: Sequence[str], failing: str, synonyms: Mapping[str, str]
) -> bool:
    (was, old_options), (now, new_options) = (_severity(side, synonyms) for side in (old, new))
    if not same(old_options, new_options):
        return False
    if new is ABSENT:
        return was == scale[0]
    least = failing if old is ABSENT else was
    return least in scale and now in scale[scale.index(least) :]


def _severity(value: Any, synonyms: Mapping[str, str]) -> tuple[str, Any]:
    """The word and the options of `"warn"`, `["warn", options]` or `{level: "warn", ...}`."""
    options: Any = None
    if isinstance(value, list) and value:
        value, options = value[0], value[1:]
    elif isinstance(value, dict) and "level" in value:
        value, options = value["level"], {k: v for k, v in value.items() if k != "level"}
    word = str(value).lower() if isinstance(value, bool) else str(value)
    return synonyms.get(word, word), options or None


def holds_all(longer: list[Any], shorter: list[Any]) -> bool:
    """An item that starts with `!` takes from those before it, so then order counts too."""
    if not any(str(item).startswith("!") for item in longer + shorter):
        return not Counter(map(repr, shorter)) - Counter(map(repr, longer))
    extra = _left_over(longer, shorter)
    return extra is not None and not any(str(item).startswith("!") for item in extra)


def keeps_order(old: Any, new: Any, rule: Ordered) -> bool:
    """Whether the list only gains and loses the items that it may, and moves no other."""
    before, after = (_ordered_items(side, rule.one_a_line) for side in (old, new))
    if before is None or after is None:
        return False
    kept = Counter(before) & Counter(after)
    lost, gained = Counter(before) - kept, Counter(after) - kept
    return (
        all(re.fullmatch(rule.loses, item) for item in lost)
        and all(re.fullmatch(rule.gains, item) for item in gained)
        and [item for item in before if item not in lost]
        == [item for item in after if item not in gained]
        and not any(item in kept for item in lost + gained)
    )


def _ordered_items(value: Any, one_a_line: bool) -> list[str] | None:
    if value is ABSENT:
        return []
    if isinstance(value, list):
        return value if all(isinstance(item, str) for item in value) else None
    if not isinstance(value, str):
        return None
    if one_a_line:
        return [line.strip() for line in value.split("\n") if line.strip()]
    try:
        return shlex.split(value)
    except ValueError:
        return None


def _left_over(longer: list[Any], shorter: list[Any]) -> list[Any] | None:
    """What `longer` has besides `shorter`'s items in their order; None if it lacks one."""
    extra, position = [], 0
    for item in longer:
        if position < len(shorter) and item == shorter[position]:
            position += 1
        else:
            extra.append(item)
    return extra if position == len(shorter) else None
