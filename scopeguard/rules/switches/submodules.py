"""A submodule that moves above a protected path. What it holds there changes unseen."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from scopeguard.model import SUBMODULE, Observation, Touch
from scopeguard.patterns import fold
from scopeguard.patterns.spelling import readings
from scopeguard.rules.case import Case
from scopeguard.rules.switches.shared import Switch


def suspects(touches: Sequence[Touch]) -> list[Touch]:
    return [t for t in touches if t.old_mode == SUBMODULE or t.new_mode == SUBMODULE]


def switches(case: Case, touch: Touch) -> Iterator[Switch]:
    decided = case.protection.covers(touch.path, directory=True)
    for rule, group in case.policy.groups.items():
        if rule in decided or touch.ops <= group.permit:
            continue
        patterns = (*group.paths, *group.always, *(file for file, _ in group.keys))
        globs = (glob for each in patterns if each.restricts for glob in readings(each.text, True))
        if glob := next((each for each in globs if _leads_into(each, touch.path)), None):
            message = f"The submodule changed, and {glob} protects paths inside it."
            yield rule, Observation("hidden", message, glob)


def _leads_into(glob: str, directory: str) -> bool:
    """Whether a pattern that starts at the root goes on inside a directory.

    One that matches at any depth could match in any submodule, and says nothing of this one.
    """
    if "/" not in glob.rstrip("/") or glob.startswith("**/"):
        return False
    wanted, names = fold(glob).strip("/").split("/"), fold(directory).split("/")
    for pattern, name in zip(wanted, names, strict=False):
        if pattern == "**":
            return True
        if not fnmatchcase(name, pattern.replace("\\[", "[[]").replace("\\", "")):
            return False
    return len(wanted) > len(names)
