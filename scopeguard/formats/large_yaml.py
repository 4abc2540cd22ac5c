"""Large YAML that a program wrote, such as a lock file. Every number is read as its text.

rapidyaml turns it into JSON, which is five times as quick as building it from PyYAML's events.
"""

import json
import re
from contextlib import suppress
from functools import cache
from typing import Any

from scopeguard.formats.json_file import without_repeats
from scopeguard.formats.text import decode

MAX_RESERVED = 500_000  # lines
NOT_PLAIN = (
    # An anchor, a tag, a directive or a merge, which JSON cannot hold.
    *(r"&(?<![\w&]&)\S", r"!(?<![\w!]!)", r"%(?<![^\n]%)", "<<"),
    # Characters on which parsers disagree.
    *"\t\r\0\x1b\x85\u2028\u2029",
)


def load_all(data: bytes) -> list[Any]:
    text = decode(data)
    if not any(sign[0] in text and re.search(sign, text) for sign in NOT_PLAIN):
        import ryml

        # What rapidyaml refuses goes to the general reader too, which says what is wrong with it.
        with suppress(ryml.ExceptionBasic, ValueError):
            tree = _shared_tree()
            tree.clear()
            tree.clear_arena()
            tree.reserve(2 * min(text.count("\n"), MAX_RESERVED) + 16)
            ryml.parse_in_arena(text.encode(), tree)
            root = tree.root_id()
            documents = ryml.children(tree, root) if tree.is_stream(root) else [root]
            return [_from_json(ryml.emit_json(tree, each) or "null") for each in documents]
    from scopeguard.formats import yaml_file

    return yaml_file.load_all(data)


@cache
def _shared_tree() -> Any:
    """Memory that is reserved once and used for both sides saves a tenth of a large file's time."""
    import ryml

    return ryml.Tree()


def _from_json(text: str) -> Any:
    return json.loads(text, object_pairs_hook=without_repeats, parse_int=str, parse_float=str)
