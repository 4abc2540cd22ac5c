"""Whether a variable holds what some shared thing held before it was changed."""

import re

from scopeguard.suites.names import Names
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import chain, last_word, spelt, unwrapped
from scopeguard.suites.syntax.words import words_in

_COPIES = r"(?i)(deep)?copy|get\w*|dict|list|set|map|slice|assign|from|bind|pop|\w*clone|load"


def saves_of(variables: list[Code], changed: Code, names: Names) -> list[Code]:
    """The values of these variables, if all of them were read from the thing that is changed."""
    values = [value for each in variables for value in names.values_of(_holder(each))]
    return values if all(_is_reading(value, changed) for value in values) else []


def _holder(value: Code) -> Code:
    """The `saved` of `saved["a"]` or `...saved`."""
    value = unwrapped(value)
    inner = value.part("object") if value.role == "index" else value.part("inner")
    return _holder(inner) if inner and value.role in ("index", "copy") else value


def _is_reading(value: Code, changed: Code) -> bool:
    value = unwrapped(value)
    if value.kind in value.tree.grammar.patterns:
        return any(_is_reading(each, changed) for each in value.children)
    if value.role == "call":
        is_plain = bool(re.fullmatch(_COPIES, last_word(spelt(value))))
    else:
        is_plain = value.role in ("name", "member", "index", "copy", "list", "map")
    return is_plain and {anchor(changed), chain(changed)[0].text} <= words_in(value.raw)


def anchor(changed: Code) -> str:
    """The last name in `a.b["c"]`."""
    while changed.role == "index" and (inner := changed.part("object")):
        changed = inner
    return last_word(spelt(changed))
