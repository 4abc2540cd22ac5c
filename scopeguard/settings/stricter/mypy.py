"""Two things that only mypy has: overrides by module, and files that it skips with a warning."""

import codecs
import tomllib
from collections.abc import Callable
from typing import Any

from scopeguard.formats.text import file_name
from scopeguard.formats.tree import ABSENT, value_at
from scopeguard.settings.changes import Change
from scopeguard.settings.stricter.values import holds_all

FILES = ("pyproject.toml", "setup.cfg", "mypy.ini", ".mypy.ini")
OVERRIDES = ("tool", "mypy", "overrides")


def is_stricter_override(change: Change, is_stricter: Callable[[Change], bool]) -> bool:
    """Lax settings may reach fewer modules, and strict ones more."""
    if change.key == OVERRIDES and ABSENT in (change.old, change.new):
        old = [] if change.old is ABSENT else change.old
        new = [] if change.new is ABSENT else change.new
        if not (isinstance(old, list) and isinstance(new, list)):
            return False
        key = (*OVERRIDES, 0)
        items = [Change(key, key, item, ABSENT) for item in old]
        items += [Change(key, key, ABSENT, item) for item in new]
        return all(is_stricter_override(item, is_stricter) for item in items)
    if change.key[:-1] != OVERRIDES or not isinstance(change.key[-1], int):
        return False
    before, after = _modules(change.old), _modules(change.new)
    if before is None or after is None:
        return False
    names = {name for side in (change.old, change.new) if side is not ABSENT for name in side}
    settings = [change.inside(name) for name in names - {"module"}]
    # What each setting does for the modules that stay, for those that leave, and for new ones.
    effects = settings if set(before) & set(after) else []
    if not holds_all(after, before):
        effects = effects + [each._replace(new=ABSENT) for each in settings]
    if not holds_all(before, after):
        effects = effects + [each._replace(old=ABSENT) for each in settings]
    return all(repr(each.old) == repr(each.new) or is_stricter(each) for each in effects)


def _modules(override: Any) -> list[str] | None:
    if override is ABSENT:
        return []
    modules = value_at(override, ("module",))
    modules = [modules] if isinstance(modules, str) else modules
    is_valid = isinstance(modules, list) and all(isinstance(name, str) for name in modules)
    return modules if is_valid else None


def why_skipped(path: str, data: bytes, tree: Any) -> str | None:
    """Why mypy would ignore the settings in this file, and pass with its defaults."""
    is_toml = path.endswith(".toml")
    settings = value_at(tree, ("tool", "mypy") if is_toml else ("mypy",))
    if file_name(path) not in FILES or settings is ABSENT:
        return None
    if data.startswith(codecs.BOM_UTF8):
        return "it starts with a byte order mark"
    if is_toml:
        return _toml_problem(data, value_at(tree, OVERRIDES))
    for name, section in tree.items():
        if not isinstance(section, dict):
            return f"{name} stands before the first section"
        if len({option.lower() for option in section}) < len(section):
            return f"[{name}] gives an option twice"
    return None


def _toml_problem(data: bytes, overrides: Any) -> str | None:
    try:
        tomllib.loads(data.decode())
    except tomllib.TOMLDecodeError:
        return "it is not TOML 1.0"
    values: dict[tuple[str, str], Any] = {}
    for override in overrides if isinstance(overrides, list) else []:
        for module in _modules(override) or []:
            for name, value in override.items():
                if name != "module" and values.setdefault((module, name), value) != value:
                    return f"two overrides give {module} different values for {name}"
    return None
